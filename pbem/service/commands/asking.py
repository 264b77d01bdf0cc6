"""Commands that only show something."""

from pbem.engine.reading import unknown
from pbem.engine.refusal import Refusal
from pbem.reports.letters import Attachment, note, section, tables
from pbem.service.dialogue.registry import Effect, all_commands, command, commands_for
from pbem.service.dialogue.talk import Talk
from pbem.service.play.attendance import attendance_of, expected, silent
from pbem.service.play.leagues import find_entrant, find_season, game_of
from pbem.service.play.membership import coach_in
from pbem.service.play.seasons import opening_letter
from pbem.service.reporting.report import Report
from pbem.service.running.status import status_tables
from pbem.service.showing import table_views, views
from pbem.service.showing.league_rules import league_rules_table
from pbem.service.showing.match_views import full_log
from pbem.store.leagues import Coach


@command("HELP", Effect.SHOWS, r"(?P<topic>(?-i:[A-Z]+)|(?!me$|us$)[a-z]+)?")
def help_(talk: Talk, topic: str | None) -> None:
    """HELP [command]

    Lists the commands, or explains one.
    """
    commands = commands_for(commissioner=talk.from_commissioner)
    if not any(league.season.is_federation for league in talk.leagues):
        commands = [one for one in commands if not one.in_federation]
    sections = [note("Put each command on a line of its own. A mail can hold several, and orders.")]
    wanted = all_commands().get(topic.upper()) if topic else None
    if topic and wanted in commands:
        talk.show(f"Help: {topic.upper()}", section("help", commands=[wanted]))
        return
    if wanted and topic and topic.isupper():
        is_not_theirs = wanted.for_commissioner and not talk.from_commissioner
        whose = "the commissioner" if is_not_theirs else "wrestling federations"
        sections.insert(0, note(f"{topic} is only for {whose}."))
    elif topic and topic.isupper():
        sections.insert(0, note(unknown("command", topic, [one.keyword for one in commands])))
    league = talk.chosen_league or next(iter(talk.leagues), None)
    if league and coach_in(league, talk.person):
        sections.insert(0, views.how_to_order(league))
    talk.show("Help", *sections, section("help", commands=commands))


@command("RULES", Effect.SHOWS, r"(?P<topic>[a-z]{4,20})?")
def rules(talk: Talk, topic: str | None) -> None:
    """RULES [table]

    The game's rules and tables, and this league's own; or one table, as in RULES options.
    """
    season = talk.league.season
    options = table_views.options_table(season)
    every = [*game_of(season).reference(), options]
    if wanted := [one for one in every if topic and topic.lower() in one.title.lower()]:
        talk.show(f"The rules: {topic}", tables(wanted))
    else:
        talk.show("The rules", views.rules(talk.league), tables([league_rules_table(season)]))


@command("STATUS", Effect.SHOWS)
def status(talk: Talk) -> None:
    """STATUS

    The deadline, your next matches and your orders in force. The commissioner also sees who has
    sent orders, and any trouble with the mail.
    """
    leagues = [talk.league] if talk.chosen_league or not talk.from_commissioner else talk.leagues
    for league in leagues:
        if coach := coach_in(league, talk.person):
            in_force = views.orders_in_force(talk.desk, coach)
            talk.show("Your status", views.coming_up(coach), note(*_heard(talk, coach)), in_force)
    if talk.from_commissioner:
        talk.show("League status", tables(status_tables(talk.desk, leagues)))


@command("ROSTER SHEET", Effect.SHOWS)
def roster(talk: Talk) -> None:
    """ROSTER

    Your roster as it is now.
    """
    talk.show("Your roster", tables(views.sheets(talk.coach)))


@command("STANDINGS", Effect.SHOWS, r"(?:season (?P<number>\d{1,4}))?")
def standings(talk: Talk, number: str | None) -> None:
    """STANDINGS [SEASON 1]

    The table, the ratings and the leaders, of this season or a past one.
    """
    season = find_season(talk.league, int(number) if number else None)
    shown = [*table_views.standings_tables(season), table_views.leaders_table(season)]
    talk.show(f"Standings of season {season.number}", tables(one for one in shown if one.rows))


@command("SCHEDULE", Effect.SHOWS)
def schedule(talk: Talk) -> None:
    """SCHEDULE

    Your results and coming matches, with the deadlines as a calendar file.
    """
    season, coach = talk.league.season, coach_in(talk.league, talk.person)
    talk.show("The schedule", tables([table_views.schedule_table(season, talk.desk.now, coach)]))
    talk.answer.attachments += views.calendar(talk.desk, season)


@command("LOG", Effect.SHOWS)
def log(talk: Talk) -> None:
    """LOG

    All that the commissioner and the server have done in this league.
    """
    talk.show("The league log", tables([table_views.log_table(talk.desk, talk.league)]))


@command("DICE", Effect.SHOWS, r"(?:round (?P<number>\d{1,4}))? ?(?:(?-i:OF) (?P<name>.+))?")
def dice(talk: Talk, number: str | None, name: str | None) -> None:
    """DICE [ROUND 3] [OF name]

    The full log, with its dice, of your latest matches or of anyone's in any round.
    """
    season = talk.league.season
    rounds = [one for one in season.played_rounds if number is None or one.number == int(number)]
    wanted = {one.id for one in ([find_entrant(season, name)] if name else talk.coach.entrants)}
    latest_first = (
        [match for match in one.matches if wanted & {*match.fixture.entrants} and match.events]
        for one in reversed(rounds)
    )
    matches = next(filter(None, latest_first), None)
    if not matches:
        raise Refusal("No such match has been played this season.")
    for match in matches:
        lines = [views.billed(match.fixture, season), "", *full_log(talk.desk, match), ""]
        filename = f"round-{match.round.number}-match-{match.number}.txt"
        talk.answer.attachments.append(Attachment(filename, "plain", "\n".join(lines)))
    talk.say(f"Round {matches[0].round.number}, roll by roll", "The full log is attached.")


@command("RESEND", Effect.SHOWS)
def resend(talk: Talk) -> None:
    """RESEND

    Sends your latest report again.
    """
    season, coach = talk.league.season, talk.coach
    if coach not in season.coaches or not season.started:
        raise Refusal("There is no report to send again yet.")
    if season.played_rounds:
        letter = Report(talk.desk, season.played_rounds[-1]).letter_to(coach)
    else:
        letter = opening_letter(talk.desk, coach)
    talk.show(letter.subject, *letter.sections)
    talk.answer.attachments += letter.attachments


def _heard(talk: Talk, coach: Coach) -> list[str]:
    round_ = coach.league.season.open_round
    if not round_ or round_.closed:
        return []
    own = attendance_of(talk.desk, round_).get(coach.id)
    you = "You have sent no orders" if not own else "You are ready" if own.ready else "You are in"
    due, quiet = len(expected(round_)), len(silent(talk.desk, round_))
    return [f"{you} for this round. Coaches heard from: {due - quiet} of {due}."]
