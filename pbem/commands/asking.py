"""Commands that only show something."""

from pbem.commands.context import Context
from pbem.commands.registry import Effect, all_commands, command, commands_for
from pbem.engine.reading import unknown
from pbem.engine.refusal import Refusal
from pbem.letters import table_views, views
from pbem.letters.league_rules import league_rules_table
from pbem.letters.match_views import full_log
from pbem.letters.report import Report
from pbem.letters.status import status_tables
from pbem.seasons.attendance import attendance_of, expected, silent
from pbem.seasons.leagues import find_entrant, find_season, game_of
from pbem.seasons.lifecycle import opening_letter
from pbem.seasons.membership import coach_in
from pbem.store.leagues import Coach
from pbem.templating.letters import Attachment, note, section, tables


@command("HELP", Effect.SHOWS, r"(?P<topic>(?-i:[A-Z]+)|(?!me$|us$)[a-z]+)?")
def help_(context: Context, topic: str | None) -> None:
    """HELP [command]

    Lists the commands, or explains one.
    """
    commands = commands_for(commissioner=context.from_commissioner)
    if not any(league.season.is_federation for league in context.leagues):
        commands = [one for one in commands if not one.in_federation]
    sections = [note("Put each command on a line of its own. A mail can hold several, and orders.")]
    wanted = all_commands().get(topic.upper()) if topic else None
    if topic and wanted in commands:
        context.show(f"Help: {topic.upper()}", section("help", commands=[wanted]))
        return
    if wanted and topic and topic.isupper():
        is_not_theirs = wanted.for_commissioner and not context.from_commissioner
        whose = "the commissioner" if is_not_theirs else "wrestling federations"
        sections.insert(0, note(f"{topic} is only for {whose}."))
    elif topic and topic.isupper():
        sections.insert(0, note(unknown("command", topic, [one.keyword for one in commands])))
    league = context.chosen_league or next(iter(context.leagues), None)
    if league and coach_in(league, context.person):
        sections.insert(0, views.how_to_order(league))
    context.show("Help", *sections, section("help", commands=commands))


@command("RULES", Effect.SHOWS, r"(?P<topic>[a-z]{4,20})?")
def rules(context: Context, topic: str | None) -> None:
    """RULES [table]

    The game's rules and tables, and this league's own; or one table, as in RULES options.
    """
    season = context.league.season
    options = table_views.options_table(season)
    every = [*game_of(season).reference(), options]
    if wanted := [one for one in every if topic and topic.lower() in one.title.lower()]:
        context.show(f"The rules: {topic}", tables(wanted))
    else:
        context.show("The rules", views.rules(context.league), tables([league_rules_table(season)]))


@command("STATUS", Effect.SHOWS)
def status(context: Context) -> None:
    """STATUS

    The deadline, your next matches and your orders in force. The commissioner also sees who has
    sent orders, and any trouble with the mail.
    """
    leagues = (
        [context.league]
        if context.chosen_league or not context.from_commissioner
        else context.leagues
    )
    for league in leagues:
        if coach := coach_in(league, context.person):
            in_force = views.orders_in_force(context.tx, coach)
            context.show(
                "Your status", views.coming_up(coach), note(*_heard(context, coach)), in_force
            )
    if context.from_commissioner:
        context.show("League status", tables(status_tables(context.tx, leagues)))


@command("ROSTER SHEET", Effect.SHOWS)
def roster(context: Context) -> None:
    """ROSTER

    Your roster as it is now.
    """
    context.show("Your roster", tables(views.sheets(context.coach)))


@command("STANDINGS", Effect.SHOWS, r"(?:season (?P<number>\d{1,4}))?")
def standings(context: Context, number: str | None) -> None:
    """STANDINGS [SEASON 1]

    The table, the ratings and the leaders, of this season or a past one.
    """
    season = find_season(context.league, int(number) if number else None)
    shown = [*table_views.standings_tables(season), table_views.leaders_table(season)]
    context.show(f"Standings of season {season.number}", tables(one for one in shown if one.rows))


@command("SCHEDULE", Effect.SHOWS)
def schedule(context: Context) -> None:
    """SCHEDULE

    Your results and coming matches, with the deadlines as a calendar file.
    """
    season, coach = context.league.season, coach_in(context.league, context.person)
    context.show(
        "The schedule", tables([table_views.schedule_table(season, context.tx.now, coach)])
    )
    context.answer.attachments += views.calendar(context.tx, season)


@command("LOG", Effect.SHOWS)
def log(context: Context) -> None:
    """LOG

    All that the commissioner and the server have done in this league.
    """
    context.show("The league log", tables([table_views.log_table(context.tx, context.league)]))


@command("DICE", Effect.SHOWS, r"(?:round (?P<number>\d{1,4}))? ?(?:(?-i:OF) (?P<name>.+))?")
def dice(context: Context, number: str | None, name: str | None) -> None:
    """DICE [ROUND 3] [OF name]

    The full log, with its dice, of your latest matches or of anyone's in any round.
    """
    season = context.league.season
    rounds = [one for one in season.played_rounds if number is None or one.number == int(number)]
    wanted = {one.id for one in ([find_entrant(season, name)] if name else context.coach.entrants)}
    latest_first = (
        [match for match in one.matches if wanted & {*match.fixture.entrants} and match.events]
        for one in reversed(rounds)
    )
    matches = next(filter(None, latest_first), None)
    if not matches:
        raise Refusal("No such match has been played this season.")
    for match in matches:
        lines = [views.billed(match.fixture, season), "", *full_log(context.tx, match), ""]
        filename = f"round-{match.round.number}-match-{match.number}.txt"
        context.answer.attachments.append(Attachment(filename, "plain", "\n".join(lines)))
    context.say(f"Round {matches[0].round.number}, roll by roll", "The full log is attached.")


@command("RESEND", Effect.SHOWS)
def resend(context: Context) -> None:
    """RESEND

    Sends your latest report again.
    """
    season, coach = context.league.season, context.coach
    if coach not in season.coaches or not season.started:
        raise Refusal("There is no report to send again yet.")
    if season.played_rounds:
        letter = Report(context.tx, season.played_rounds[-1]).letter_to(coach)
    else:
        letter = opening_letter(context.tx, coach)
    context.show(letter.subject, *letter.sections)
    context.answer.attachments += letter.attachments


def _heard(context: Context, coach: Coach) -> list[str]:
    round_ = coach.league.season.open_round
    if not round_ or round_.closed:
        return []
    own = attendance_of(context.tx, round_).get(coach.id)
    you = "You have sent no orders" if not own else "You are ready" if own.ready else "You are in"
    due, quiet = len(expected(round_)), len(silent(context.tx, round_))
    return [f"{you} for this round. Coaches heard from: {due - quiet} of {due}."]
