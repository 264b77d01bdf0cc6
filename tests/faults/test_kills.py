"""kill -9 at each kind of step. `--every-step` tries them all, and not a few of each kind."""

import itertools
import smtplib
from collections import Counter
from contextlib import closing
from zipfile import ZipFile

import pytest
from sqlalchemy import inspect, select, text

from pbem.demo.mail_app import reply_to
from pbem.inbox import pipeline, queue
from pbem.inbox.intake import take
from pbem.installation.crash_counts import MOST_CRASHES
from pbem.installation.transactions import Installation
from pbem.mail.listener import listening
from pbem.mail.servers import Server
from pbem.seasons import rounds
from pbem.server.inbox_writer import InboxWriter
from pbem.server.tick import tick
from pbem.store.database import METADATA, connect, create_file, snapshot
from pbem.store.leagues import OrdersVersion
from pbem.store.mail import Inbound, Outbound
from pbem.store.migrate import known_revisions, rebuilding, revision_of, upgrade
from tests.faults.killing import JUST_TAKEN, die, fatal_steps, in_a_child, live_until
from tests.operations.relay import HOST, free_port
from tests.world import ANN, BOB, BOSS, CAT, DAN, LEAGUE, SPIRAL, WASP, World

pytestmark = pytest.mark.on_each_database


@pytest.fixture
def sweep(request):
    """Runs `story` with no kill, and then once for each fatal step. It returns its child's life."""

    def sweep(story):
        whole_life = story(None)
        few = 1 if World.postgres else 2
        most = None if request.config.getoption("every_step") else few
        steps = list(fatal_steps(whole_life, most))
        assert {"statement", "before commit", "after commit"} <= {kind for kind, _ in steps}
        for fatal in steps:
            print("Killed at", fatal)
            assert story(fatal).killed

    return sweep


@pytest.fixture
def fresh_league(tmp_path, started_once):
    numbers = itertools.count()

    def fresh_league():
        if World.postgres:
            World.postgres.drop_all_but_templates()
        return World(tmp_path / str(next(numbers)), copy_of=started_once)

    return fresh_league


def orders_from(world, coach, text):
    return reply_to(world.latest(coach).message, coach, text).as_bytes()


def column(world, wanted):
    with world.installation.read_only() as tx:
        return tx.session.scalars(select(wanted)).all()


def assert_each_came_once(relay, readers, fatal):
    """Or one of them twice, as the very same mail, if the kill fell just after it was taken."""
    copies = Counter((mail["To"], mail["Message-ID"]) for mail in relay.mails)
    assert sorted(reader for reader, _ in copies) == readers
    assert copies.total() - len(copies) == bool(fatal and fatal[0] == JUST_TAKEN)
    relay.mails.clear()


def test_a_kill_while_mail_is_taken_and_answered(relay, fresh_league, sweep):
    def story(fatal):
        with fresh_league() as world:
            raw, door = orders_from(world, ANN, WASP), Server("smtp", HOST, free_port())

            def take_and_answer(say):
                with (
                    InboxWriter(world.installation) as writer,
                    listening(door, LEAGUE, writer.keep),
                    smtplib.SMTP(HOST, door.port, "mta.example") as mta,
                ):
                    mta.sendmail(ANN, [LEAGUE], raw)
                    say("accepted")
                say("answering")
                tick(world.installation)

            world.installation.close()
            life = live_until(fatal, take_and_answer)
            if "accepted" not in life.said:  # so its sender tries again
                take(world.installation, raw, "listener")
            world.tick()
            assert column(world, Inbound.raw).count(raw) == 1
            assert (world.offense(), len(column(world, OrdersVersion.id))) == ("wasp", 1)
            assert_each_came_once(relay, [ANN], fatal if "answering" in life.said else None)
            return life

    sweep(story)


def test_a_kill_while_several_mails_share_their_commits(relay, fresh_league, sweep):
    def story(fatal):
        with fresh_league() as world:
            for coach in (ANN, BOB, CAT):
                take(world.installation, orders_from(world, coach, WASP), "pipe")
            world.installation.close()
            life = live_until(fatal, lambda _: tick(world.installation))
            world.tick()
            assert len(column(world, OrdersVersion.id)) == 3
            assert_each_came_once(relay, [ANN, BOB, CAT], fatal)
            return life

    sweep(story)


def test_a_kill_while_a_round_is_played_and_reported(relay, fresh_league, sweep):
    outcomes = []

    def story(fatal):
        with fresh_league() as world:
            world.now = world.deadline
            before = world.export()
            world.installation.close()
            life = live_until(fatal, lambda _: tick(world.installation))
            left = world.export()
            world.tick()
            outcomes.append(world.export())
            assert left in (before, outcomes[0]) and outcomes[-1] == outcomes[0]
            assert outcomes[0]["round"] == 1 and set(column(world, Outbound.state)) == {"sent"}
            assert_each_came_once(relay, [ANN, BOB, CAT, DAN], fatal)
            return life

    sweep(story)


def test_a_kill_while_migrating(world, tmp_path, sweep, monkeypatch):
    numbers, first, *_ = itertools.count(), *known_revisions()

    def old_database():
        create_file(file := tmp_path / f"{next(numbers)}.db")
        url = World.postgres.empty() if World.postgres else f"sqlite:///{file}"
        with rebuilding(engine := connect(url)) as connection:
            upgrade(connection, first)
            person = "INSERT INTO people (id, address, wants_html) VALUES (1, 'a@b.c', true)"
            connection.execute(text(person))
        engine.dispose()
        monkeypatch.setenv("PBEM_DATABASE_URL", url)
        return engine

    def schema(engine):
        with snapshot(engine) as connection:
            return revision_of(connection), set(inspect(connection).get_table_names())

    def story(fatal):
        old = schema(engine := old_database())
        new = known_revisions()[-1], {"alembic_version", *METADATA.tables}
        engine.dispose()
        life = live_until(fatal, lambda _: Installation(world.home))
        assert schema(engine) in (old, new)
        with closing(Installation(world.home)) as installation, installation.transaction() as tx:
            assert tx.session.scalar(text("SELECT address FROM people")) == "a@b.c"
        assert schema(engine) == new
        engine.dispose()
        with ZipFile(backup := world.home / f"backups/before-upgrade-from-{first}.zip") as archive:
            assert b"a@b.c" in archive.read("tables/people.jsonl")
        backup.unlink()
        return life

    world.installation.close()
    sweep(story)


def lives_until_a_tick_ends(world):
    for lives in range(1, 10):
        world.installation.close()
        if not in_a_child(lambda _: tick(world.installation)).killed:
            return lives
    pytest.fail("It is killed for ever")


def test_a_message_that_kills_the_process_is_set_aside(league, monkeypatch):
    read_body = pipeline.read_body
    for coach, words in ((ANN, f"{WASP}\npoison"), (BOB, SPIRAL)):
        take(league.installation, orders_from(league, coach, words), "pipe")
    with monkeypatch.context() as patch:
        patch.setattr(
            pipeline, "read_body", lambda raw: die() if b"poison" in raw else read_body(raw)
        )
        assert lives_until_a_tick_ends(league) == MOST_CRASHES + 1
    assert (league.offense(), league.offense("Bog Rats")) == (None, "spiral")
    assert "the server died of it" in league.latest(BOSS)
    assert "Nothing in your mail was taken" in league.latest(ANN)
    league.run("retry")
    assert league.offense() == "wasp"


def test_each_deadly_message_kills_only_so_often_and_harms_none_ahead_of_it(league, monkeypatch):
    read_body = pipeline.read_body
    for coach, words in ((ANN, WASP), (BOB, "poison"), (CAT, "poison")):
        take(league.installation, orders_from(league, coach, words), "pipe")
    monkeypatch.setattr(
        pipeline, "read_body", lambda raw: die() if b"poison" in raw else read_body(raw)
    )
    assert lives_until_a_tick_ends(league) == 2 * MOST_CRASHES + 1
    assert column(league, Inbound.state).count("set aside") == 2 and league.offense() == "wasp"


def test_a_message_is_set_aside_even_if_the_apology_kills_too(league, monkeypatch):
    take(league.installation, orders_from(league, ANN, WASP), "pipe")
    for module in (pipeline, queue):
        monkeypatch.setattr(module, "read_heading", lambda _: die())
    assert lives_until_a_tick_ends(league) == MOST_CRASHES + 2
    assert "could not be handled" in league.latest(BOSS)


@pytest.mark.parametrize(("mishap", "lives"), [(die, MOST_CRASHES + 1), (lambda: 1 / 0, 1)])
def test_a_round_that_kills_or_breaks_stops_no_other_league(league, monkeypatch, mishap, lives):
    league.open_league("autumn", coaches=2)
    league.run("league", "start", "autumn")
    league.now, play_matches = league.deadline, rounds.play_matches
    with monkeypatch.context() as patch:
        patch.setattr(
            rounds,
            "play_matches",
            lambda one: mishap() if one.season.league.slug == "spring" else play_matches(one),
        )
        assert [lives_until_a_tick_ends(league) for _ in range(2)] == [lives, 1]
    assert [league.export(slug)["round"] for slug in ("spring", "autumn")] == [0, 1]
    assert sum("spring is stuck" in mail.subject for mail in league.mails(BOSS)) == 1
    assert ("1 stuck round" in league.run("retry")) == (mishap is die)
    league.tick()
    assert league.export()["round"] == 1 and "is stuck" not in league.run("status")
