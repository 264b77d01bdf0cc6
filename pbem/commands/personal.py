"""Commands by which a coach answers for a round, or sets how they are written to."""

from pbem.commands.context import Context
from pbem.commands.registry import Effect, command
from pbem.engine.reading import counted
from pbem.engine.refusal import Refusal
from pbem.inbox.identity import issue_key, revoke_tokens
from pbem.league.deadlines import read_zone
from pbem.letters import views
from pbem.seasons.attendance import note_orders
from pbem.store.rounds import Attendance

LONGEST_ABSENCE = 12  # rounds


@command("SAME", Effect.CHANGES, r"(?:orders|again|as last week)?", is_play=True)
def same(context: Context) -> None:
    """SAME

    Play my standing orders. It counts as sending orders.
    """
    number = _attend(context).round_number
    context.say(
        f"Same orders for round {number}", f"Your standing orders count for round {number}."
    )
    context.show(
        "", views.orders_in_force(context.tx, context.coach), views.coming_up(context.coach)
    )


@command(
    "AWAY", Effect.CHANGES, r"(?:(?:for )?(?P<rounds>\d{1,3})(?: rounds?| weeks?)?)?", is_play=True
)
def away(context: Context, rounds: str | None) -> None:
    """AWAY [3]

    Play my standing orders for this round, or for that many. Don't remind me, or count me
    absent.
    """
    count = int(rounds or 1)
    if not 1 <= count <= LONGEST_ABSENCE:
        raise Refusal(f"You can be away for 1 to {LONGEST_ABSENCE} rounds at a time.")
    first, *_ = [_attend(context, ahead).round_number for ahead in range(count)]
    news = f"Your standing orders will be played for {counted(count, 'round')} from round {first}."
    context.say("Enjoy your break", news)
    context.show("", views.orders_in_force(context.tx, context.coach))


@command("READY", Effect.CHANGES, is_play=True)
def ready(context: Context) -> None:
    """READY

    My orders are final. Once everyone has said so, the round is played early.
    """
    attendance = _attend(context)
    attendance.ready = True
    then = (
        "It will be played once everyone is, or else at its deadline. WAIT takes this back."
        if context.league.season.options.play_early
        else "This league plays only at the deadline."
    )
    context.say("You are ready", f"You are ready for round {attendance.round_number}. {then}")


@command("WAIT", Effect.CHANGES, is_play=True)
def wait(context: Context) -> None:
    """WAIT

    Takes READY back.
    """
    attendance = _attend(context)
    attendance.ready = False
    context.say(
        "We will wait", f"Round {attendance.round_number} won't be played before its deadline."
    )


@command("FORMAT", Effect.CHANGES, r"(?P<form>text|plain|html|both)(?: text)?(?: only| too)?")
def format_(context: Context, form: str) -> None:
    """FORMAT TEXT
    FORMAT HTML

    Get mail as text only, or with HTML too.
    """
    context.person.wants_html = form.lower() in ("html", "both")
    now = "with HTML too" if context.person.wants_html else "as text only"
    context.say("Your mail format", f"Your mail will come {now}.")


@command("TIMEZONE", Effect.CHANGES, r"(?P<zone>[\w+-]+/[\w/+ -]+|utc|gmt|league)")
def timezone(context: Context, zone: str) -> None:
    """TIMEZONE Europe/Paris
    TIMEZONE LEAGUE

    Show deadlines by my clock, or by the league's again.
    """
    context.person.timezone = None if zone.lower() == "league" else read_zone(zone).key
    clock = context.person.timezone or "the league's time zone"
    context.say("Your time zone", f"Deadlines will be shown in {clock}.")


@command("NEWKEY", Effect.CHANGES)
def new_key(context: Context) -> None:
    """NEWKEY

    Sends a new personal key. The old key ends, and replies to earlier mail prove nothing any more.
    """
    revoke_tokens(context.tx, context.person)
    issue_key(context.tx, context.person, context.chosen_league)
    news = (
        "Your new key is in a mail of its own. From now on, reply only to this mail or later ones."
    )
    context.say("Your old key has ended", news)


def _attend(context: Context, rounds_ahead: int = 0) -> Attendance:
    season = context.league.season
    if season.finished:
        raise Refusal("The season is over.")
    number = context.request.round_in(season) + rounds_ahead
    return context.tx.session.get_one(Attendance, note_orders(context.tx, context.coach, number))
