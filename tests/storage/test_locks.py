"""Two nodes on one PostgreSQL database, each held still at the moment that matters."""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from datetime import timedelta

import pytest
from sqlalchemy import select, text

from pbem.demo.mail_app import new_mail, reply_to
from pbem.inbox import intake, pipeline
from pbem.inbox.intake import take
from pbem.inbox.queue import handle_inbox, handle_next
from pbem.installation.transactions import Installation
from pbem.mail.carriers import MaildirCarrier
from pbem.outbox import sending as delivery
from pbem.outbox.sending import send_outbox
from pbem.seasons import rounds
from pbem.seasons.leagues import find_league
from pbem.server.due_rounds import play_due_rounds
from pbem.store import migrate
from pbem.store.mail import Inbound, Outbound
from pbem.store.marks import set_mark
from tests.operations.rig import wait_for
from tests.world import ANN, BOSS, EVE, FAY, LEAGUE, SPIRAL, WASP, World

pytestmark = pytest.mark.on_postgresql


@pytest.fixture(scope="module")
def two_leagues(tmp_path_factory, started_once):
    with World(tmp_path_factory.mktemp("two") / "home", copy_of=started_once) as world:
        world.open_league("autumn")
        for coach in (EVE, FAY):
            world.join(coach, slug="autumn")
        world.run("league", "start", "autumn")
    return world


@pytest.fixture
def world(two_leagues, tmp_path):
    with World(tmp_path / "home", copy_of=two_leagues) as world:
        yield world


@pytest.fixture
def meanwhile(world):
    """Starts work on a node of its own, and returns its future."""

    def on_a_node(work, *arguments):
        with closing(Installation(world.home, lambda: world.now)) as installation:
            return work(installation, *arguments)

    with ThreadPoolExecutor(4) as threads:
        yield lambda *work: threads.submit(on_a_node, *work)


@pytest.fixture
def held(meanwhile, monkeypatch):
    """Another node begins some work, and stands still after its first call of a function."""

    @contextmanager
    def held(owner, name, *work):
        original, reached, released = getattr(owner, name), threading.Event(), threading.Event()

        def standing_still(*arguments, **named):
            result = original(*arguments, **named)
            if not reached.is_set():
                reached.set()
                assert released.wait(60)
            return result

        monkeypatch.setattr(owner, name, standing_still)
        future = meanwhile(*work)
        try:
            assert reached.wait(60), future.result()
            yield
        finally:
            released.set()
        future.result()

    return held


def until_waiting(world, how_many=1):
    def waiting():
        with world.installation.read_only() as tx:
            return tx.session.scalar(text("SELECT count(*) FROM pg_locks WHERE NOT granted"))

    wait_for(lambda: waiting() == how_many)


def reply_of(world, coach, words):
    return reply_to(world.latest(coach).message, coach, words).as_bytes()


def latest_states(world, count):
    with world.installation.read_only() as tx:
        return tx.session.scalars(select(Inbound.state).order_by(Inbound.id)).all()[-count:]


def rounds_played(world, slug):
    with world.installation.read_only() as tx:
        return len(find_league(tx, slug).season.played_rounds)


def test_another_leagues_mail_goes_ahead_but_not_the_same_senders(world, held, meanwhile):
    for coach, words in ((ANN, WASP), (ANN, SPIRAL), (EVE, WASP)):
        take(world.installation, reply_of(world, coach, words), "pipe")
    with held(pipeline, "answer_request", handle_next):
        assert handle_next(world.installation)
        assert latest_states(world, 3) == ["new", "new", "handled"]
        rest = meanwhile(handle_inbox)
        until_waiting(world)
    rest.result()
    assert (latest_states(world, 3), world.offense()) == (["handled"] * 3, "spiral")


def test_a_commissioner_who_plays_overtakes_no_earlier_orders(world, held, meanwhile):
    world.run("league", "replace", "autumn", "Fen Foxes", BOSS)
    world.run("league", "replace", "spring", "Dock Dogs", BOSS)
    world.ask(BOSS, "RUN ROUND 1")
    for sender, words in ((ANN, SPIRAL), (ANN, WASP), (BOSS, "CONFIRM")):
        take(world.installation, reply_of(world, sender, words), "pipe")
    with held(pipeline, "answer_request", handle_next):
        rest = meanwhile(handle_inbox)
        until_waiting(world)
    rest.result()
    assert world.has_played(WASP, "Ash Vale", 1)


def test_two_nodes_play_two_leagues_at_the_same_time(world, meanwhile, monkeypatch):
    def in_step(owner, name):
        original, both_are_here = getattr(owner, name), threading.Barrier(2, timeout=60)

        def at_first_together(*arguments, **named):
            if threading.get_ident() not in came:
                came.add(threading.get_ident())
                both_are_here.wait()
            return original(*arguments, **named)

        came = set()
        monkeypatch.setattr(owner, name, at_first_together)

    world.now = world.deadline
    in_step(Installation, "with_shared_lock")
    in_step(rounds, "play_matches")
    assert [node.result() for node in [meanwhile(play_due_rounds), meanwhile(play_due_rounds)]] == [
        [],
        [],
    ]
    assert [rounds_played(world, slug) for slug in ("spring", "autumn")] == [1, 1]


def test_a_ruling_and_a_mail_wait_for_the_round_in_hand(world, held, meanwhile):
    def rule(installation):
        with installation.transaction() as tx:
            return len(find_league(tx, "spring").season.played_rounds)

    late = reply_of(world, ANN, WASP)
    world.now = world.deadline
    with held(rounds, "play_matches", play_due_rounds):
        take(world.installation, late, "listener")
        mail = meanwhile(handle_next)
        until_waiting(world)
        ruling = meanwhile(rule)
        until_waiting(world, 2)
    assert (mail.result(), ruling.result()) == (True, 1)
    assert "round 2" in world.latest(ANN).subject


def test_a_round_waits_for_mail_that_another_node_is_storing(world, held, meanwhile):
    raw, deadline = reply_of(world, ANN, WASP), world.deadline
    world.now = deadline - timedelta(seconds=1)
    with held(intake, "add_message", take, raw, "listener"):
        world.now = deadline
        tending = meanwhile(play_due_rounds)
        until_waiting(world)
    assert (tending.result(), rounds_played(world, "spring")) == ([], 0)
    world.tick()
    assert world.has_played(WASP, "Ash Vale", 1)


def test_a_round_waits_for_mail_that_another_node_is_handling(world, held, meanwhile):
    take(world.installation, reply_of(world, ANN, WASP), "pipe")
    world.now = world.deadline
    with held(pipeline, "answer_request", handle_next):
        tending = meanwhile(play_due_rounds)
        until_waiting(world)
    assert tending.result() == []
    world.tick()
    assert world.has_played(WASP, "Ash Vale", 1)


def test_one_mail_at_two_doors_at_once_is_stored_once(world, held, meanwhile):
    raw = reply_of(world, ANN, WASP)
    with held(intake, "add_message", take, raw, "listener"):
        second = meanwhile(take, raw, "pipe")
        until_waiting(world)
    second.result()
    assert latest_states(world, 2) == ["handled", "new"]


def test_a_deadlock_sets_no_message_aside(world, meanwhile, monkeypatch):
    both_have_one, respond, tries = threading.Barrier(2, timeout=60), pipeline.answer_request, []

    def taking_marks_crosswise(request):
        tries.append(request.context.person.address)
        is_first_try, names = len(tries) <= 2, ["one", "other"]
        for name in names if request.context.person.address == ANN else names[::-1]:
            set_mark(request.context.tx.session, name, request.context.tx.now)
            request.context.tx.session.flush()
            if is_first_try:
                both_have_one.wait()
                is_first_try = False
        return respond(request)

    for coach in (ANN, EVE):
        take(world.installation, reply_of(world, coach, WASP), "pipe")
    monkeypatch.setattr(pipeline, "answer_request", taking_marks_crosswise)
    assert all(future.result() for future in [meanwhile(handle_next), meanwhile(handle_next)])
    assert (latest_states(world, 2), len(tries)) == (["handled"] * 2, 3)


@pytest.mark.parametrize(
    ("sender", "words"), [(ANN, "JOIN autumn\nTEAM: Anns\nRACE: Orc"), (BOSS, "STATUS autumn")]
)
def test_mail_about_a_league_that_is_not_the_senders_waits_for_it(
    world, held, meanwhile, sender, words
):
    take(world.installation, reply_of(world, EVE, WASP), "pipe")
    take(world.installation, new_mail(sender, LEAGUE, words, "Hello").as_bytes(), "pipe")
    with held(pipeline, "answer_request", handle_next):
        straying = meanwhile(handle_next)
        until_waiting(world)
    assert (straying.result(), latest_states(world, 2)) == (True, ["handled"] * 2)


def test_one_node_sends_at_a_time_and_holds_up_no_handling(world, held, meanwhile, monkeypatch):
    monkeypatch.setattr(delivery, "_SECONDS_TO_WAIT_FOR_ANOTHER_SENDER", 0.05)
    before = len(list((world.home / "outbox/new").iterdir()))
    take(world.installation, reply_of(world, ANN, WASP), "pipe")
    handle_inbox(world.installation)
    with held(MaildirCarrier, "send", send_outbox):
        world.reply(EVE, WASP)
        assert len(list((world.home / "outbox/new").iterdir())) == before + 1
    with world.installation.read_only() as tx:
        assert set(tx.session.scalars(select(Outbound.state))) == {"sent"}
    assert len(list((world.home / "outbox/new").iterdir())) == before + 2


def test_two_nodes_that_start_at_once_migrate_once(world, held, meanwhile, monkeypatch):
    monkeypatch.setenv("PBEM_DATABASE_URL", world.postgres.empty())
    upgrades, upgrade = [], migrate.upgrade
    monkeypatch.setattr(migrate, "upgrade", lambda *given: upgrades.append(upgrade(*given)))
    with held(migrate, "upgrade", lambda installation: None):
        second = meanwhile(lambda installation: None)
        until_waiting(world)
    second.result()
    assert len(upgrades) == 1
