"""Real mail from public test sets, which is kept beside the checkout and not in it."""

from pathlib import Path

import pytest

from pbem.mail.reading import looks_like_mail, read_body, read_bounce, read_heading

PUBLIC = Path(__file__).parents[4] / "shared" / "mail" / "public"

pytestmark = pytest.mark.skipif(not PUBLIC.is_dir(), reason=f"There is no {PUBLIC}.")


def mails(folder):
    found = {path.name: path.read_bytes() for path in sorted((PUBLIC / folder).glob("*.eml"))}
    assert found, f"There is no mail in {PUBLIC / folder}."
    return found


def test_every_automatic_mail_is_a_robots():
    assert [name for name, raw in mails("automatic").items() if not read_heading(raw).robot] == []


def test_every_bounce_gives_a_short_reason():
    for name, raw in mails("automatic").items():
        reason = read_bounce(raw)
        assert reason.isprintable() and 5 < len(reason) <= 200, name


def test_every_human_mail_is_a_persons():
    for name, raw in mails("human").items():
        heading = read_heading(raw)
        assert looks_like_mail(raw) and heading.sender and heading.robot is None, name


@pytest.mark.parametrize("client", ["gmail", "hotmail", "iphone", "yahoo"])
def test_real_replies(client):
    body = read_body(mails("human")[f"talon-{client}.eml"])
    words = [line.text for line in body.lines if line.text and "iPhone" not in line.text]
    assert words == ["Hello"]
    assert "Hi" in body.quoted
