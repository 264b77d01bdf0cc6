"""`pbem login`, and XOAUTH2 with tokens that run out."""

import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from pbem.mail.servers import Unreachable
from pbem.outbox.sending import send_outbox
from pbem.server.tick import tick
from tests.operations.dovecot import PASSWORD
from tests.operations.relay import HOST
from tests.operations.rig import COACH, LEAGUE, mode_of, write_to
from tests.operations.sign_in_service import CLIENT_ID, CLIENT_SECRET


@pytest.fixture
def oauth(service):
    return {
        "oauth_client_id": CLIENT_ID,
        "oauth_token_url": f"{service.url}/token",
        "oauth_device_url": f"{service.url}/device",
        "oauth_scope": "mail offline_access",
    }


@pytest.fixture
def by_link(set_up, oauth, service, pbem, capsys, tmp_path):
    """Logs in as with Gmail. `slip` is what happens to the address on its way to be pasted."""
    oauth |= {"oauth_device_url": "", "oauth_authorize_url": f"{service.url}/authorize"}
    set_up(provider="gmail", **oauth)
    (tmp_path / "client").write_text(CLIENT_SECRET)

    class Person:
        def __init__(self, slip):
            self.slip = slip

        def isatty(self):
            return False

        def readline(self):
            link = re.search(r"http\S+", capsys.readouterr().out)[0]
            return self.slip(service.browse(link)) + "\n"

    return lambda slip: pbem(
        "login", "--client-secret-file", tmp_path / "client", typed=Person(slip)
    )


def test_a_device_code_signs_in_for_imap_and_smtp(
    set_up, oauth, service, pbem, start_relay, tls_for, dovecot, home
):
    relay = start_relay(starttls=tls_for(), password=PASSWORD)
    service.access_token = PASSWORD
    imap_url = f"imaps://bearer@{HOST}:{dovecot.tls_port}"
    installation = set_up(imap_url=imap_url, smtp_url=relay.url(LEAGUE), **oauth)
    write_to(installation, COACH)
    assert tick(installation) == ["pbem is not signed in to the mailbox. Run `pbem login`."] * 2

    ran = pbem("login")
    assert ran.status == 0 and "/enter and enter the code WXYZ-1234" in ran.said
    assert "hush" not in ran.said and service.asked["scope"] == "mail offline_access"
    assert {mode_of(path) for path in (home / "secrets").iterdir()} == {0o600}
    assert (tick(installation), relay.taken, service.grants) == ([], [COACH], 1)
    assert relay.logins == [(f"user={LEAGUE}", f"auth=Bearer {PASSWORD}")]


def test_a_pasted_address_signs_in(by_link, service, pbem):
    assert "--client-secret-file" in pbem("login").said
    assert by_link(lambda address: f" '{address}' ").status == 0
    assert (service.grants, service.asked["access_type"]) == (1, "offline")


@pytest.mark.parametrize(
    ("slip", "complaint"),
    [
        (lambda address: address[:-3], "paste the whole address"),
        (lambda address: "", "paste the whole address"),
        (lambda address: address.replace("code=", "error=access_denied&x="), "access_denied"),
        (lambda address: address.replace("hush", "stale"), "invalid_grant"),
    ],
)
def test_a_wrong_paste_signs_nobody_in(by_link, home, slip, complaint):
    ran = by_link(slip)
    assert ran.status == 1 and complaint in ran.said and "hush" not in ran.said
    assert not (home / "secrets/oauth-tokens").exists()


@pytest.mark.parametrize(
    ("trouble", "complaint"),
    [
        ({"verdicts": ["authorization_pending", "authorization_declined"]}, "declined"),
        ({"outage": (401, {"error": "invalid_client"})}, "Check oauth_client_id"),
        ({"outage": (503, "busy")}, "Service Unavailable"),
        ({"outage": (200, {"device_code": "hush"})}, "doesn't answer as OAuth2 should"),
    ],
)
def test_a_failed_sign_in_is_explained(set_up, oauth, service, pbem, trouble, complaint):
    set_up(**oauth)
    vars(service).update(trouble)
    ran = pbem("login")
    assert ran.status == 1 and complaint in ran.said and "hush" not in ran.said


@pytest.mark.parametrize("rotates", [True, False])
def test_tokens_are_refreshed_even_in_a_race(set_up, oauth, service, pbem, home, rotates):
    service.lifetime, service.rotates = 60, rotates  # too short to be worth keeping
    settings = set_up(**oauth).settings
    pbem("login")
    with ThreadPoolExecutor(4) as pool:
        tokens = set(pool.map(lambda _: settings.tokens(home).token(), range(4)))
    assert tokens == {f"hush-access-{number}" for number in (2, 3, 4, 5)}


def test_a_refused_token_is_replaced_and_a_revoked_one_asks_for_a_login(
    set_up, oauth, service, pbem, start_relay, clock
):
    relay = start_relay(password="hush-access-2")
    installation = set_up(smtp_url=relay.url(LEAGUE), **oauth)
    pbem("login")
    write_to(installation, COACH)
    with pytest.raises(Unreachable, match=r"535.*pbem login"):
        send_outbox(installation)

    service.refresh_token = "revoked"
    clock.advance(minutes=2)
    with pytest.raises(Unreachable, match=r"invalid_grant.*pbem login"):
        send_outbox(installation)

    pbem("login")
    send_outbox(installation)
    assert relay.taken == [COACH]
