"""Commands by which a coach answers for a round, or sets how they are written to."""

from pbem.engine.reading import counted
from pbem.engine.refusal import Refusal
from pbem.league.deadlines import read_zone
from pbem.service.dialogue.registry import Effect, command
from pbem.service.dialogue.talk import Talk
from pbem.service.identity import issue_key, revoke_tokens
from pbem.service.play.attendance import note_orders
from pbem.service.showing import views
from pbem.store.rounds import Attendance

LONGEST_ABSENCE = 12  # rounds


@command("SAME", Effect.CHANGES, r"(?:orders|again|as last week)?", is_play=True)
def same(talk: Talk) -> None:
    """SAME

    Play my standing orders. It counts as sending orders.
    """
    number = _attend(talk).round_number
    talk.say(f"Same orders for round {number}", f"Your standing orders count for round {number}.")
    talk.show("", views.orders_in_force(talk.desk, talk.coach), views.coming_up(talk.coach))


@command(
    "AWAY", Effect.CHANGES, r"(?:(?:for )?(?P<rounds>\d{1,3})(?: rounds?| weeks?)?)?", is_play=True
)
def away(talk: Talk, rounds: str | None) -> None:
    """AWAY [3]

    Play my standing orders for this round, or for that many. Don't remind me, or count me
    absent.
    """
    count = int(rounds or 1)
    if not 1 <= count <= LONGEST_ABSENCE:
        raise Refusal(f"You can be away for 1 to {LONGEST_ABSENCE} rounds at a time.")
    first, *_ = [_attend(talk, ahead).round_number for ahead in range(count)]
    news = f"Your standing orders will be played for {counted(count, 'round')} from round {first}."
    talk.say("Enjoy your break", news)
    talk.show("", views.orders_in_force(talk.desk, talk.coach))


@command("READY", Effect.CHANGES, is_play=True)
def ready(talk: Talk) -> None:
    """READY

    My orders are final. Once everyone has said so, the round is played early.
    """
    attendance = _attend(talk)
    attendance.ready = True
    then = (
        "It will be played once everyone is, or else at its deadline. WAIT takes this back."
        if talk.league.season.options.play_early
        else "This league plays only at the deadline."
    )
    talk.say("You are ready", f"You are ready for round {attendance.round_number}. {then}")


@command("WAIT", Effect.CHANGES, is_play=True)
def wait(talk: Talk) -> None:
    """WAIT

    Takes READY back.
    """
    attendance = _attend(talk)
    attendance.ready = False
    talk.say(
        "We will wait", f"Round {attendance.round_number} won't be played before its deadline."
    )


@command("FORMAT", Effect.CHANGES, r"(?P<form>text|plain|html|both)(?: text)?(?: only| too)?")
def format_(talk: Talk, form: str) -> None:
    """FORMAT TEXT
    FORMAT HTML

    Get mail as text only, or with HTML too.
    """
    talk.person.wants_html = form.lower() in ("html", "both")
    now = "with HTML too" if talk.person.wants_html else "as text only"
    talk.say("Your mail format", f"Your mail will come {now}.")


@command("TIMEZONE", Effect.CHANGES, r"(?P<zone>[\w+-]+/[\w/+ -]+|utc|gmt|league)")
def timezone(talk: Talk, zone: str) -> None:
    """TIMEZONE Europe/Paris
    TIMEZONE LEAGUE

    Show deadlines by my clock, or by the league's again.
    """
    talk.person.timezone = None if zone.lower() == "league" else read_zone(zone).key
    clock = talk.person.timezone or "the league's time zone"
    talk.say("Your time zone", f"Deadlines will be shown in {clock}.")


@command("NEWKEY", Effect.CHANGES)
def new_key(talk: Talk) -> None:
    """NEWKEY

    Sends a new personal key. The old key ends, and replies to earlier mail prove nothing any more.
    """
    revoke_tokens(talk.desk, talk.person)
    issue_key(talk.desk, talk.person, talk.chosen_league)
    news = (
        "Your new key is in a mail of its own. From now on, reply only to this mail or later ones."
    )
    talk.say("Your old key has ended", news)


def _attend(talk: Talk, rounds_ahead: int = 0) -> Attendance:
    season = talk.league.season
    if season.finished:
        raise Refusal("The season is over.")
    number = talk.request.round_in(season) + rounds_ahead
    return talk.desk.session.get_one(Attendance, note_orders(talk.desk, talk.coach, number))
