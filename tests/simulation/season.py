"""One seed's season: random steps, and then fair weather until there is a champion."""

from contextlib import contextmanager, suppress
from datetime import timedelta

from pbem.engine.dice import Dice
from pbem.engine.refusal import Refusal
from pbem.service.mailroom.handling import retry_all
from pbem.service.play.leagues import find_league
from tests.simulation import invariants, weather
from tests.simulation.cast import Letter
from tests.simulation.floods import FLOODS
from tests.simulation.invariants import NO_TROUBLE, require
from tests.simulation.marks import Marks
from tests.simulation.model import Model
from tests.simulation.moves import MOVES, good_orders, unproved_orders
from tests.simulation.opening import SLUG, choose_league, choose_limits, open_season
from tests.simulation.provider import FOLDERS
from tests.simulation.referee import Referee
from tests.simulation.rulings import choose_forfeit, choose_ruling, resumption

MOST_STEPS, MOST_FLOODS, MOST_RESTORES = 28, 3, 2
THEMES = ("forfeits", "restores", "floods", "refusals", "clock")  # what a seed has most of
SECOND, HOUR, DAY = timedelta(seconds=1), timedelta(hours=1), timedelta(days=1)
SKEWS = (60 * SECOND, HOUR, 2 * DAY, 9 * DAY, 30 * DAY, 400 * DAY)


class Run:
    def __init__(self, server, seed):
        self.server, self.seed, self.dice = server, seed, Dice("simulation", seed)
        self.referee = Referee(server, Dice("referee", seed))
        self._unacknowledged = []  # letters, whose senders will try again
        self._outage = 0  # steps to go
        self._floods = self._restores = 0
        self._is_imap_alone = False  # of the doors
        self.theme = THEMES[seed % len(THEMES)]

    @property
    def now_is(self):
        return self.referee.now_is

    def play(self):
        league = choose_league(self.seed, self.dice)
        limits = choose_limits(self.dice, self._weight("floods", 100, 15))
        with self.opened(*league, limits, with_imap=self.dice.chance(75)):
            self._is_imap_alone = self._has_imap and self.dice.chance(
                self._weight("restores", 50, 5)
            )
            for _ in range(MOST_STEPS):
                if self.now_is.finished and self.dice.chance(35):
                    break
                self._random_step()
            self.play_out()

    @contextmanager
    def opened(self, game, preset, options, settings=None, *, with_imap):
        settings = {"plus_addressing": self.dice.chance(50)} | (settings or {})
        self.model, self._has_imap = Model(options, settings), with_imap
        with self.server.afresh(settings, with_imap=with_imap):
            self.referee.note("game", f"{game} {preset}")
            self.referee.note("theme", self.theme)
            self.referee.note("format", options["format"], str(options | settings))
            with self.server.office.desk("the commissioner") as desk:
                game, rosters = open_season(desk, self.model, self.seed, game, preset)
            self.marks = Marks(game, rosters)
            self.referee.begin(self.model, self.marks)
            with self.referee.step("server", "opening"):
                self.server.answer()
            yield self

    # For moves and rulings

    def letter(self, what, coach=None, **meaning):
        self.model.letters.append(Letter(what, coach, number=len(self.model.letters), **meaning))
        return self.model.letters[-1]

    def orders_of(self, author, entrant=None):
        mark, text = self.marks.orders(entrant or self.model.entrants_of(author)[0])
        self.model.authors[mark] = author
        return mark, text

    def any_name(self):
        return self.dice.pick(list(self.now_is.names.values()))

    # Steps

    def send(self, letter, door=None, risk=15):
        doors = ["pipe", "listener"] * (not self._is_imap_alone) + ["imap"] * 3 * self._has_imap
        door = door or self.dice.pick(doors)
        route = f"Received: by {door}, at step {self.referee.steps}\r\n".encode()
        raw = letter.raw if letter.what == "garbage" else route + letter.raw
        if door == "imap":
            folder = self.dice.weighted(FOLDERS, [9, 1])
            self.referee.note("door", door, f"{letter} reaches {folder}")
            self.server.provider.file(raw, folder, self.server.time)
            letter.filed_at.append(self.server.time)
            return
        is_left_waiting = self.dice.chance(risk)
        self._unacknowledged.append(letter)
        with self.referee.step("door", door, f"{letter} comes by {door}", risk):
            if getattr(self.server, door)(raw):
                letter.acknowledged = True
                self._unacknowledged.pop()
                if not is_left_waiting:
                    self.server.answer()

    def flood(self, flood, coach):
        letters = flood(self, coach)
        name = flood.__name__.replace("_", " ")
        words = f"a flood of {name}, from {letters[0]} to {letters[-1]}"
        with self.referee.step("flood", name, words):
            for letter in letters:
                letter.acknowledged = self.server.pipe(letter.raw)
            self.server.answer()

    def tick(self, risk=30):
        failures, before = ["It never ended."], self.now_is
        if before.open_round and self.server.clock() >= self.model.cutoff(before.open_round):
            self.referee.read_the_export()
        with self.referee.step("server", "tick", risk=risk):
            failures = self.server.tick()
        if not failures:
            invariants.nothing_is_overdue(self.model, before, self.now_is, self.server.clock())
        return failures

    def rule(self, ruling, risk=20):
        words = ruling.typed.partition("\n")[0]
        if ruling.name == "run":
            self.referee.read_the_export()
        with self.referee.step("server", "command line", words, risk, ruling):
            with suppress(Refusal), self.server.office.desk("the commissioner") as desk:
                ruling.make(desk, find_league(desk, SLUG))
            self.server.answer()

    def back_up(self):
        with self.referee.step("server", "backup"):
            self.server.back_up()
        self.referee.note_backup()

    def restore(self, *, database_is_lost=False):
        """And then a tick that meets no trouble in reading the mail."""
        name = "restore of a lost database" if database_is_lost else "restore"
        with self.referee.step("server", name):
            self.server.restore(database_is_lost=database_is_lost)
            self.referee.note_restore()
        self.server.provider.imap_line.cut_at = None
        self.tick(risk=0)

    def retry(self):
        with self.referee.step("server", "retry"):
            with self.server.office.desk() as desk:
                retry_all(desk)
            self.server.answer()

    def wait_until(self, moment):
        self.server.time = max(self.server.time, moment - self.server.skew)

    def play_out(self):
        self.server.provider.mend()
        self.server.provider.dead = {}
        self.retry()
        for _ in range(12):
            self.server.time += 2 * HOUR  # longer than any pause
            if self.now_is.open_round:
                if self.now_is.paused:
                    self.rule(resumption(), risk=0)
                self.wait_until(self.model.cutoff(self.now_is.open_round))
            failures = self.tick(risk=0)
            require(not failures, NO_TROUBLE, failures)
            if self.now_is.finished:
                break
        for _ in range(20):
            self.server.time += 25 * HOUR  # for a new day's quota
            with self.referee.step("server", "closing"):
                self.server.answer()
            if not self.now_is.queued:
                break
        self.referee.end()

    # Chance

    def _random_step(self):
        self.server.time += self.dice.d(3600) * SECOND
        self._change_the_weather()
        steps = {self._write: 56, self.tick: 10, self._rule: 13, self._reach_deadline: 11}
        steps |= {self._try_again: 20 * bool(self._unacknowledged)}
        steps[self._jump] = self._weight("clock", 30, 4)
        steps[self._forfeit] = self._weight("forfeits", 20, 1)
        if "sends_per_day" in self.model.settings and self._floods < MOST_FLOODS:
            steps[self._flood] = self._weight("floods", 25, 5) * bool(self.model.coaches)
        steps[self.back_up] = self._weight("restores", 3 if self.referee.backup else 80, 2)
        if self._can_restore():
            has_played = self.now_is.played != self.referee.backup.played
            steps[self._restore] = self._weight("restores", 40 if has_played else 3, 4)
        steps[self.retry] = 15 * any(one.state == "set aside" for one in self.model.letters)
        self.dice.weighted(list(steps), steps.values())()

    def _weight(self, theme, in_it, otherwise):
        return in_it if self.theme == theme else otherwise

    def _change_the_weather(self):
        provider = self.server.provider
        addresses = [one.address for one in (self.model.commissioner, *self.model.coaches)]
        self._outage = max(self._outage - 1, 0)
        if not self._outage:
            provider.mend()
        if self.dice.chance(8):
            self._outage = self.dice.d(4)
            self.referee.note("fault", weather.break_the_network(provider, self.dice, addresses))
        if self.dice.chance(self._weight("refusals", 18, 2)):
            self._outage = self.dice.d(4)
            fault = weather.refuse_the_account(provider, self.dice)
            self.referee.note("fault", fault, f"everyone is refused: {provider.refuses_everyone}")
        if self.dice.chance(self._weight("refusals", 12, 2)):
            fault = weather.kill_addresses(provider, self.dice, addresses)
            self.referee.note("fault", fault, f"dead: {provider.dead}")
        elif provider.dead and self.dice.chance(20):
            provider.dead = {}
            self.referee.note("fault", "dead addresses revived")
        if self._has_imap and self.dice.chance(2):
            provider.renumber()
            self.referee.note("fault", "new UIDVALIDITY")

    def _write(self, move=None):
        letter = None
        while self.model.coaches and not letter:
            chosen = move or self.dice.weighted(list(MOVES), MOVES.values())
            letter = chosen(self, self.dice.pick(self.model.coaches))
        if letter:
            self.referee.counts[f"mail: {chosen.__name__.replace('_', ' ')}"] += 1
            self.send(letter)

    def _flood(self):
        """The coach in whose name it came then sends orders, with proof or without."""
        self._floods += 1
        coach = self.dice.pick(self.model.coaches)
        self.flood(self.dice.pick(FLOODS), coach)
        if coach in self.model.coaches:
            self.send(self.dice.pick([good_orders, unproved_orders])(self, coach))

    def _can_restore(self):
        """Not once the mail since the backup may have been pruned, for then nothing has it."""
        if not self.referee.backup or self._restores == MOST_RESTORES:
            return False
        return not any(row.is_pruned for row in self._stored_since_the_backup())

    def _restore(self):
        """The database may be lost too, if the mailbox still has all that has come."""
        self._restores += 1
        later = self._stored_since_the_backup()
        letters = [self.model.letters[row.letter] for row in later]
        is_all_filed = {row.door for row in later} == {"imap"}
        may_be_lost = is_all_filed and not any(letter.acknowledged for letter in letters)
        self.restore(database_is_lost=may_be_lost and self.dice.chance(70))

    def _stored_since_the_backup(self):
        return self.now_is.inbox[len(self.referee.backup.inbox) :]

    def _try_again(self):
        self.send(self._unacknowledged.pop(0))

    def _forfeit(self):
        self._rule(choose_forfeit)

    def _rule(self, choose=choose_ruling):
        ruling, boss = choose(self), self.model.commissioner
        if not boss.mailbox or self.dice.chance(70):
            self.rule(ruling)
            return
        letter = self.letter(ruling.name, boss, proved=True, needs_confirm=True, ruling=ruling)
        self.referee.counts["mail: ruling"] += 1
        self.send(letter.write(boss.address, ruling.typed, boss.mailbox[-1]))

    def _reach_deadline(self):
        """Orders come at the last second or just too late, and the tick comes some time after."""
        if round_ := self.now_is.open_round:
            self.wait_until(self.model.cutoff(round_))
            for _ in range(2):
                if self.dice.chance(40):
                    self._write(good_orders)
                self.server.time += self.dice.pick([0, 1, 1, 600]) * SECOND
        self.tick()

    def _jump(self):
        """Time passes, or the server's clock alone is set back, ahead or right."""
        jumps = {"hours on": 2, "weeks on": 1, "back": 2, "ahead": 2}
        jump = self.dice.weighted([*jumps, "right"], [*jumps.values(), 5 * bool(self.server.skew)])
        span = self.dice.pick(SKEWS)
        name = f"far {jump}" if jump in ("back", "ahead") and span >= 30 * DAY else jump
        self.referee.note("clock", name, f"the clock jumps {name}")
        if jump == "weeks on":
            self.server.time += self.dice.d(40 * 24) * HOUR
        elif jump != "hours on":
            self.server.skew = {"back": -span, "ahead": span, "right": 0 * span}[jump]
        elif round_ := self.now_is.open_round:
            self.wait_until(round_.deadline - 3 * HOUR)
        if self.dice.chance(40):  # before any tick has seen the new time
            self._write(good_orders)
        if self.dice.chance(70):
            self.tick()
