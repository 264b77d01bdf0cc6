"""Runs work in a forked process that sends itself SIGKILL at a chosen step."""

import gc
import os
import signal
import smtplib
import traceback
import warnings
from collections import Counter
from dataclasses import dataclass

from sqlalchemy import Engine, event
from sqlalchemy.engine.default import DefaultDialect

JUST_TAKEN = "mail just taken"


@dataclass
class Life:
    killed: bool
    said: list[str]


def die():
    os.kill(os.getpid(), signal.SIGKILL)


def in_a_child(work):
    """`work` is given a way to say things. No database may be open, as the child would share it."""
    reading, writing = os.pipe()
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # idle threads
        child = os.fork()
    if not child:
        gc.disable()  # which would touch, and so copy, all the parent's memory
        try:
            work(lambda words: os.write(writing, f"{words}\n".encode()))
        except BaseException:
            os.write(writing, traceback.format_exc().encode())
            os._exit(1)
        os._exit(0)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        said = pipe.read()
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert status in (0, -signal.SIGKILL), said
    return Life(bool(status), said.splitlines())


def live_until(fatal, work):
    """`fatal` is a kind of step and a count, such as ("statement", 7). Each step is said."""

    def doomed(say):
        taken = Counter()

        def step(kind):
            say(kind)
            taken[kind] += 1
            if (kind, taken[kind]) == fatal:
                die()

        _watch_steps(step)
        work(say)

    return in_a_child(doomed)


def fatal_steps(whole_life, most_of_a_kind):
    """Spread evenly over the steps of each kind. With no limit, every step."""
    for kind, count in Counter(whole_life.said).items():
        if kind in ("statement", "before commit", "after commit", "smtp", JUST_TAKEN):
            most = most_of_a_kind or count
            spread = {1 + count * (2 * n + 1) // (2 * most) for n in range(most)}
            yield from ((kind, number) for number in sorted(spread))


def _watch_steps(step):
    commit, send, data = DefaultDialect.do_commit, smtplib.SMTP.send, smtplib.SMTP.data

    def watched_commit(dialect, connection):
        step("before commit")
        commit(dialect, connection)
        step("after commit")

    def watched_send(client, words):
        step("smtp")
        send(client, words)

    def watched_data(client, raw):
        verdict = data(client, raw)
        step(JUST_TAKEN)
        return verdict

    event.listen(Engine, "after_cursor_execute", lambda *_: step("statement"))
    DefaultDialect.do_commit = watched_commit
    smtplib.SMTP.send, smtplib.SMTP.data = watched_send, watched_data
