"""Asking for a link, opening it, and all that ends it."""

import hmac
import logging
from datetime import timedelta

import pytest

from pbem.letters.link_expiry import LIFETIME
from pbem.letters.links import LINKS_AN_HOUR
from pbem.store.people import person_at
from pbem.web.routes import ASKING_SPAN, ASKS_PER_CLIENT
from pbem.web.throttle import Throttle
from tests.web.visitors import Seen, Visitor, link_in
from tests.world import ANN, BOB, BOSS, MONDAY, WASP, World


def link_by_mail(world, address=ANN):
    link, _answer = world.reply(address, "LINK")
    return link_in(link)


def everything_stored(world):
    with world.installation.read_only() as tx:
        return list(tx.session.connection().connection.iterdump())


def test_a_link_comes_in_a_mail_of_its_own_and_opens_the_order_form(league, visitor):
    link, answer = league.reply(ANN, "LINK\nSTATUS")
    assert "_enter" not in answer.text + answer.html
    assert link_in(link) in Seen(link.html).links
    page = visitor.get(link_in(link))
    assert page.url == "http://localhost/spring/orders"
    assert "Ash Vale Your orders" in page


def test_a_forwarded_mail_gets_its_reader_no_link(league):
    mails = league.reply("thief@example.net", "LINK", to=league.latest(ANN))
    assert {mail.to for mail in mails} == {ANN}


def test_without_a_site_there_is_no_link(tmp_path):
    with World(tmp_path / "plain") as world:
        world.open_league(coaches=1)
        assert "There is no web site here" in world.ask(ANN, "LINK")


def test_opening_a_link_changes_nothing_and_takes_the_token_out_of_the_address(league, visitor):
    url = link_by_mail(league)
    token, before = url.partition("=")[2], everything_stored(league)
    answer = visitor.client.get(url)
    assert (answer.status_code, answer.location) == (303, "spring/orders")
    assert answer.headers["Referrer-Policy"] == "no-referrer"
    assert {"HttpOnly", "SameSite=Lax"} <= set(answer.headers["Set-Cookie"].split("; "))
    assert token not in visitor.get("/spring/orders").html
    assert Visitor(league).get(url).status == 200  # a scanner has not used it up
    assert everything_stored(league) == before


def test_the_answer_is_the_same_whoever_asks_and_comes_before_any_look_up(league):
    errands = []
    visitor, sent = Visitor(league, errands.append), len(league.mails())
    answers = [visitor.ask_for_link(address) for address in (ANN.upper(), "nobody@example.net")]
    assert answers[0].html == answers[1].html
    assert len(league.mails()) == sent
    for errand in errands:
        errand()
    assert [mail.to for mail in league.mails()[sent:]] == [ANN]


def test_a_slip_in_the_address_is_shown_with_the_text_kept(visitor):
    page = visitor.ask_for_link("ann.example.org")
    assert page.status == 422
    assert "is not a mail address" in page
    assert page.forms[0]["fields"]["address"] == "ann.example.org"


def test_an_address_gets_few_links_an_hour_by_either_way(league, visitor):
    sent = len(league.mails())
    answers = {visitor.ask_for_link(ANN).html for _ in range(LINKS_AN_HOUR + 2)}
    assert (len(answers), len(league.mails()) - sent) == (1, LINKS_AN_HOUR)
    assert "Use one of those" in league.ask(ANN, "LINK")
    league.now += timedelta(hours=1)
    assert visitor.enter_as(ANN).status == 200


def test_a_client_that_keeps_asking_must_wait(league, visitor):
    statuses = [visitor.ask_for_link(f"{n}@example.net").status for n in range(ASKS_PER_CLIENT + 1)]
    assert statuses == [200] * ASKS_PER_CLIENT + [429]
    league.now += ASKING_SPAN
    assert visitor.ask_for_link(ANN).status == 200


def test_many_clients_share_one_limit():
    throttle = Throttle(ASKING_SPAN, most_each=1, most_in_all=2)
    assert [throttle.admits(who, MONDAY) for who in "aabc"] == [True, False, True, False]


def expire(world):
    world.now += LIFETIME


def remove_and_bring_back(world):
    world.confirmed(BOSS, "REMOVE Ash Vale")
    world.confirmed(BOSS, f"REPLACE Ash Vale WITH {ANN}")


@pytest.mark.parametrize(
    "end",
    [
        expire,
        lambda world: world.ask(ANN, "NEWKEY"),
        lambda world: world.confirmed(BOSS, "ADDRESS Ash Vale TO anne@example.net"),
        lambda world: world.confirmed(BOSS, "REMOVE Ash Vale"),
        lambda world: world.confirmed(BOSS, f"ERASE {ANN}"),
        remove_and_bring_back,
    ],
)
def test_what_ends_a_link_ends_its_visit_too(league, visitor, end):
    url = link_by_mail(league)
    form = visitor.get(url)
    end(league)
    assert "That link has ended" in Visitor(league).get(url)
    refused = visitor.press(form, "Send orders", orders="Score *-* OFF=Wasp")
    assert refused.status == 403
    assert "Score *-* OFF=Wasp" in refused  # to copy
    assert league.offense() is None


def test_a_link_outlasts_a_round_and_another_coachs_new_key(league, visitor):
    url = link_by_mail(league)
    league.ask(BOB, "NEWKEY")
    league.run("round", "run", "spring")
    league.now += LIFETIME - timedelta(minutes=1)
    assert "Round 2: due by" in visitor.get(url)


def test_a_link_that_was_altered_opens_nothing(league, visitor):
    start, _, token = link_by_mail(league).partition("=")
    person, expiry, signature = token.split("-")
    for altered in (
        f"{int(person) + 1}-{expiry}-{signature}",
        f"{person}-{int(expiry) + 1}-{signature}",
        f"{'9' * 5000}-{expiry}-{signature}",
        f"{person}-{'9' * 11}-{signature}",
        token[:-1],
        f"{token[:-1]}é",
        "",
    ):
        assert visitor.get(f"{start}={altered}").url == "http://localhost/_link?ended"


def test_signing_out(visitor):
    visitor.press(visitor.enter_as(ANN), "Sign out")
    assert visitor.get("/spring/orders").status == 403


@pytest.mark.parametrize("between", ["STATUS", "NEWKEY"])
def test_a_tab_from_an_earlier_link_still_works(league, visitor, between):
    asking, tab = visitor.get("/_link"), visitor.enter_as(ANN)
    league.ask(ANN, between)
    league.now += LIFETIME
    visitor.enter_as(ANN)
    assert visitor.press(tab, "Send orders", orders=WASP).status == 200
    assert league.offense() == "wasp"
    assert visitor.press(asking, "Mail me a link", address=ANN).status == 200
    assert visitor.press(tab, "Sign out").status == 200
    assert visitor.get("/spring/orders").status == 403


def test_another_persons_tab_can_sign_out_but_not_send_orders(league, visitor):
    tab = visitor.enter_as(ANN)
    visitor.enter_as(BOB)
    assert visitor.press(tab, "Send orders", orders=WASP).status == 400
    assert visitor.press(tab, "Sign out", token="2-" + "0" * 32).status == 400
    assert visitor.press(tab, "Sign out", {"Sec-Fetch-Site": "cross-site"}).status == 400
    assert visitor.press(tab, "Sign out").status == 200
    assert visitor.get("/spring/orders").status == 403


def test_the_commissioners_link_outlasts_their_sign_up_but_not_a_new_key(world):
    world.open_league()
    url = link_by_mail(world, BOSS)
    world.join(BOSS, "TEAM: Top Brass\nRACE: Human")
    visitor = Visitor(world)
    visitor.get(url)
    assert visitor.get("/spring/commissioner").status == visitor.get("/spring/orders").status == 200
    world.confirmed(BOSS, "NEWKEY")
    assert visitor.get("/spring/commissioner").status == 403


def test_a_link_is_signed_as_the_first_release_signed_it(league, visitor):
    expiry = int((league.now + LIFETIME).timestamp())
    with league.installation.read_only() as tx:
        ann = person_at(tx.session, ANN)
        facts = ascii(("link", ann.id, expiry, ANN, ann.key_digest, 0)).encode()
        token = f"{ann.id}-{expiry}-{hmac.new(tx.secret, facts, 'sha256').hexdigest()[:32]}"
    assert visitor.get(f"/_enter?t={token}").url == "http://localhost/spring/orders"


@pytest.mark.parametrize("fast", [timedelta(hours=2), timedelta(days=30)])
@pytest.mark.parametrize("then", ["a visit", "other mail"])
def test_a_link_made_by_a_fast_clock_lasts_a_day_at_most(league, visitor, fast, then):
    right = league.now
    league.now += fast
    url = link_by_mail(league)
    league.now = right
    if then == "a visit":
        visitor.get(url)
    else:
        league.ask(BOB, "STATUS")
    for later in (fast + LIFETIME / 2 + timedelta(hours=11), LIFETIME + timedelta(minutes=1)):
        league.now = right + later
        assert Visitor(league).get(url).url.endswith("?ended")
    assert visitor.enter_as(ANN).url.endswith("/spring/orders")


def test_links_that_have_ended_leave_room_for_another(league, visitor):
    for _ in range(LINKS_AN_HOUR):
        link_by_mail(league)
    league.ask(ANN, "NEWKEY")
    assert visitor.get(link_by_mail(league)).url.endswith("/spring/orders")


def test_behind_a_proxy_links_and_cookies_follow_the_public_address(tmp_path):
    settings = {"web_url": "http://127.0.0.1:8000", "public_url": "https://example.org/league"}
    with World(tmp_path / "proxied", **settings) as world:
        world.open_league(coaches=1)
        url = link_by_mail(world)
        assert url.startswith("https://example.org/league/_enter?t=")
        answer = Visitor(world).client.get(url.removeprefix("https://example.org/league"))
        assert answer.location == "spring/orders"
        assert {"Secure", "Path=/league/"} <= set(answer.headers["Set-Cookie"].split("; "))


def test_a_fault_is_logged_without_the_token_or_the_orders(league, visitor, caplog):
    url = link_by_mail(league)
    form = visitor.get(url)
    with league.installation.transaction() as tx:
        tx.session.connection().exec_driver_sql("ALTER TABLE outbox RENAME TO lost")
    with caplog.at_level(logging.INFO):
        assert visitor.get(url).status == 503
        assert "OFF=Wasp" in visitor.press(form, "Send orders", orders="Score *-* OFF=Wasp")
    assert "failed with a OperationalError" in caplog.text
    assert url.rpartition("-")[2] not in caplog.text
    assert "Wasp" not in caplog.text
