import pytest

from pbem.demo.mail_app import opened
from tests.operations.relay import Relay


@pytest.fixture
def relay(monkeypatch):
    """The SMTP server of every installation opened from now on. `mails` has all that it took."""
    relay = Relay()
    relay.mails = []
    relay.pass_on = lambda raw: relay.mails.append(opened(raw))
    relay.controller.start()
    monkeypatch.setenv("PBEM_SMTP_URL", relay.url())
    yield relay
    relay.controller.stop()
