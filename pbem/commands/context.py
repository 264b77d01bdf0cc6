"""One mail's request, and the one answer that it gets."""

from dataclasses import dataclass, field, replace
from datetime import datetime

from pbem.engine.reading import Line, Problem, clip
from pbem.engine.refusal import Refusal
from pbem.inbox.identity import is_commissioner, memberships
from pbem.inbox.readings import Readings
from pbem.installation.transactions import Transaction
from pbem.outbox.kinds import ANSWER
from pbem.outbox.tokens import RECOVERED
from pbem.seasons.attendance import round_number_for
from pbem.seasons.leagues import all_leagues
from pbem.seasons.membership import coach_in
from pbem.store.leagues import Coach, League, Season
from pbem.store.mail import Hold, Outbound
from pbem.store.people import Person
from pbem.templating.letters import Attachment, Section, note


class LeagueUnclear(Exception):
    """The sender is in several leagues, and hasn't said which."""


class Faults(Exception):
    """Everything that is wrong with a part of a mail."""

    def __init__(self, problems: list[Problem]) -> None:
        self.problems = problems


@dataclass(frozen=True, slots=True)
class Request:
    lines: tuple[Line, ...]  # a command in the subject comes first, as line 0
    arrived_at: datetime
    sequence: int
    proved: bool
    has_authority: bool = False  # to use the commissioner's powers without a CONFIRM
    strange_address: str | None = None
    thread: Outbound | None = None
    parent: Outbound | None = None
    hold: Hold | None = None  # where it has been waiting
    confirmed: bool = False

    @classmethod
    def held_in(cls, hold: Hold) -> "Request":
        return cls(
            hold.lines,
            hold.arrived_at,
            hold.sequence,
            hold.proved,
            hold.has_authority,
            hold.strange_address,
            hold=hold,
        )

    @property
    def first_round(self) -> int | None:
        """The round that was open for its sender, if a restore may have gone back past that."""
        return self.thread.round_number if self.thread and self.thread.kind == RECOVERED else None

    def round_in(self, season: Season) -> int:
        """The round that it counts for."""
        return max(round_number_for(season, self.arrived_at), self.first_round or 0)


@dataclass
class Answer:
    kind: str = ANSWER
    subject: str = ""
    sections: list[Section] = field(default_factory=list)
    attachments: list[Attachment] = field(default_factory=list)
    hold: Hold | None = None  # what a reply to it can release
    follows: bool = False  # the answer comes in a later mail
    changed_orders_in: League | None = None

    def add(self, other: "Answer") -> None:
        self.subject = self.subject or other.subject
        self.sections += other.sections
        self.attachments += other.attachments
        self.follows |= other.follows
        self.changed_orders_in = self.changed_orders_in or other.changed_orders_in


@dataclass
class Context:
    tx: Transaction
    person: Person
    request: Request
    chosen_league: League | None = None
    answer: Answer = field(default_factory=Answer)
    preview: list[Section] = field(default_factory=list)  # shown if the request must be confirmed
    needs_confirm: bool = False  # for a command that is grave only at times
    found_orders: dict[tuple[int, tuple[Line, ...]], bool] = field(default_factory=dict)
    readings: Readings = field(default_factory=Readings)

    @property
    def from_commissioner(self) -> bool:
        return is_commissioner(self.tx, self.person)

    @property
    def leagues(self) -> list[League]:
        """Those that the sender may speak of."""
        if self.from_commissioner:
            return all_leagues(self.tx)
        return [coach.league for coach in memberships(self.tx, self.person)]

    @property
    def league(self) -> League:
        leagues = self.leagues
        if self.chosen_league in leagues:
            return leagues[leagues.index(self.chosen_league)]
        if self.chosen_league:
            raise Refusal(f"You are not in {self.chosen_league.slug}. Send JOIN to sign up.")
        if not leagues:
            raise Refusal("You are in no league.")
        if len(leagues) > 1:
            raise LeagueUnclear
        self.chosen_league = leagues[0]
        return leagues[0]

    @property
    def coach(self) -> Coach:
        if coach := coach_in(self.league, self.person):
            return coach
        raise Refusal(f"You don't play in {self.league.slug}. Send JOIN to sign up.")

    def show(self, subject: str, *sections: Section) -> None:
        """Add to the answer. The first subject given is the one that it gets."""
        self.answer.add(Answer(subject=subject, sections=list(sections)))

    def say(self, subject: str, *paragraphs: str) -> None:
        self.show(subject, note(*paragraphs))

    def report(self, news: str) -> None:
        """Say what has been done, under its first sentence as the subject."""
        self.say(
            clip(news.partition(". ")[0].partition("\n")[0].rstrip("."), 80), *news.splitlines()
        )

    def about(self, request: Request, league: League | None) -> "Context":
        """A talk about an earlier request, which adds to this answer."""
        return replace(self, request=request, chosen_league=league, preview=[], needs_confirm=False)
