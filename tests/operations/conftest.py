import io
import secrets
import shutil
import socket
import ssl
import threading
from contextlib import ExitStack, closing, contextmanager
from types import SimpleNamespace
from unittest.mock import patch

import pytest
import tomli_w
import trustme

from pbem.cli import main
from pbem.demo.servers import Provider
from pbem.engine.resources import shipped
from pbem.installation.creating import install
from pbem.installation.transactions import Installation
from pbem.store.migrate import known_revisions
from tests.operations.dovecot import running_dovecot
from tests.operations.mail_app import MailApp
from tests.operations.relay import HOST, Relay
from tests.operations.rig import BOSS, LEAGUE, Clock
from tests.operations.served import Served
from tests.operations.sign_in_service import SignInService
from tests.operations.wire import Wire


@pytest.fixture(autouse=True)
def on_loopback_alone(monkeypatch):
    """Some settings name a provider's hosts, which no test may reach."""
    look_up = socket.getaddrinfo

    def look_up_loopback(host, *more, **named):
        if host != HOST:
            pytest.fail(f"A test was about to reach {host}")
        return look_up(host, *more, **named)

    monkeypatch.setattr(socket, "getaddrinfo", look_up_loopback)


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture(scope="session")
def new_installation(tmp_path_factory):
    home = tmp_path_factory.mktemp("installation")
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PBEM_DATABASE_URL", raising=False)
        install(home, Clock(), LEAGUE, BOSS)
    return home


@pytest.fixture
def set_up(new_installation, home, clock, stack):
    """Opens the installation in `home`, with these settings."""

    def set_up(**settings):
        if not home.exists():
            shutil.copytree(new_installation, home)
        written = {"address": LEAGUE, "commissioner": BOSS} | settings
        (home / "pbem.toml").write_text(tomli_w.dumps(written), "utf-8")
        return stack.enter_context(closing(Installation(home, clock)))

    return set_up


@pytest.fixture
def pbem(home, clock, capsys, monkeypatch):
    """Runs a command with no terminal."""

    def pbem(*arguments, typed=b"", home=home):
        stdin = io.TextIOWrapper(io.BytesIO(typed)) if isinstance(typed, bytes) else typed
        monkeypatch.setattr("sys.stdin", stdin)
        with pytest.raises(SystemExit) as ending:
            main(["--home", str(home), "--now", clock().isoformat(), *map(str, arguments)])
        said = " ".join("".join(capsys.readouterr()).split())
        return SimpleNamespace(status=ending.value.code, said=said)

    return pbem


@pytest.fixture(scope="session")
def authority():
    return trustme.CA()


@pytest.fixture
def trusted(authority, monkeypatch, tmp_path):
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "authority.pem"))


@pytest.fixture
def tls_for(authority):
    def tls_for(name=HOST, issuer=authority, **dates):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        issuer.issue_cert(name, **dates).configure_cert(context)
        return context

    return tls_for


@pytest.fixture
def start_relay(stack, trusted):
    def start_relay(**options):
        relay = Relay(**options)
        relay.controller.start()
        stack.callback(relay.controller.stop)
        return relay

    return start_relay


@pytest.fixture
def provider(clock, trusted):
    with Provider(LEAGUE, clock) as provider:
        yield provider


@pytest.fixture
def wire_to(stack):
    return lambda port: stack.enter_context(Wire(port))


@pytest.fixture
def serve(home, stack, tmp_path):
    def serve(now):
        served = stack.enter_context(Served(home, now, tmp_path / "serve.log"))
        served.wait_to_log("Serving")
        return served

    return serve


@pytest.fixture(scope="session")
def dovecot(authority):
    with running_dovecot(authority.issue_cert(HOST)) as dovecot:
        yield dovecot


@pytest.fixture
def dovecot_app(dovecot, clock, trusted):
    app = MailApp(dovecot.port, f"u{secrets.token_hex(4)}", "Unerwuenscht", clock)
    with app.imap:
        yield app


@pytest.fixture
def pymap_app(provider, clock):
    app = MailApp(provider.imap_port, "league", "Spam", clock)
    with app.imap:
        yield app


@pytest.fixture(params=["pymap_app", "dovecot_app"])
def app(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
def service():
    with SignInService() as service:
        threading.Thread(target=service.serve_forever, args=[0.01]).start()
        yield service
        service.shutdown()


@pytest.fixture
def next_version(tmp_path):
    """Acts in the block as a later pbem, whose one new migration has the body given."""

    @contextmanager
    def next_version(*body):
        scripts = shutil.copytree(shipped("migrations"), tmp_path / "100% later")
        heading = [
            "import sqlalchemy as sa",
            "from alembic import op",
            f"revision, down_revision = '9999', '{known_revisions()[-1]}'",
            "def upgrade():",
        ]
        lines = [*heading, *(f"    {line}" for line in body)]
        (scripts / "versions" / "9999_later.py").write_text("\n".join(lines))
        with patch("pbem.store.migrate.SCRIPTS", scripts):
            yield

    return next_version
