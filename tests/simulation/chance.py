"""One seed's season: its league, and random steps in changing weather."""

from datetime import timedelta

from tests.simulation import weather
from tests.simulation.floods import FLOODS
from tests.simulation.moves import MOVES, confirmation, good_orders, unproved_orders
from tests.simulation.opening import choose_league, choose_limits
from tests.simulation.rulings import choose_forfeit, choose_ruling
from tests.simulation.season import Run

MOST_STEPS, MOST_FLOODS, MOST_RESTORES = 28, 3, 2
THEMES = ("forfeits", "restores", "floods", "refusals", "clock")  # what a seed has most of
SECOND, HOUR, DAY = timedelta(seconds=1), timedelta(hours=1), timedelta(days=1)
SKEWS = (60 * SECOND, HOUR, 2 * DAY, 9 * DAY, 30 * DAY, 400 * DAY)


class RandomRun(Run):
    def __init__(self, server, seed):
        super().__init__(server, seed)
        self._theme = THEMES[seed % len(THEMES)]
        self._outage = 0  # steps to go
        self._floods = self._restores = 0

    def play(self):
        league = choose_league(self.seed, self.dice)
        limits = choose_limits(self.dice, self._weight("floods", 100, 15))
        self._doors = ["imap"] * 3 * self.dice.chance(75)
        if not (self._doors and self.dice.chance(self._weight("restores", 50, 5))):
            self._doors += ["pipe", "listener"]
        with self.opened(*league, limits, with_imap="imap" in self._doors):
            self.referee.note("theme", self._theme)
            for _ in range(MOST_STEPS):
                if self.now_is.finished and self.dice.chance(35):
                    break
                self._random_step()
            self.play_out()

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
        return in_it if self._theme == theme else otherwise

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
        if "imap" in self._doors and self.dice.chance(2):
            provider.renumber()
            self.referee.note("fault", "new UIDVALIDITY")

    def _send(self, letter):
        self.send(letter, self.dice.pick(self._doors))

    def _write(self, move=None):
        letter = None
        while self.model.coaches and not letter:
            chosen = move or self.dice.weighted(list(MOVES), MOVES.values())
            letter = chosen(self, self.dice.pick(self.model.coaches))
        if letter:
            self.referee.counts[f"mail: {chosen.__name__.replace('_', ' ')}"] += 1
            self._send(letter)

    def _flood(self):
        """Throws a flood, and then orders from the coach in whose name it came."""
        self._floods += 1
        coach = self.dice.pick(self.model.coaches)
        self.flood(self.dice.pick(FLOODS), coach)
        if coach in self.model.coaches:
            self._send(self.dice.pick([good_orders, unproved_orders])(self, coach))

    def _can_restore(self):
        """Whether there is a backup, and none of the mail since has been pruned."""
        if not self.referee.backup or self._restores == MOST_RESTORES:
            return False
        return not any(row.is_pruned for row in self.stored_since_the_backup())

    def _restore(self):
        """Restores, at times with the database lost, if the mailbox has all that has come."""
        self._restores += 1
        is_all_filed = {row.door for row in self.stored_since_the_backup()} == {"imap"}
        self.restore(database_is_lost=is_all_filed and self.dice.chance(70))

    def _try_again(self):
        self._send(self._unacknowledged.pop(0))

    def _forfeit(self):
        self._rule(choose_forfeit)

    def _rule(self, choose=choose_ruling):
        ruling, boss = choose(self), self.model.commissioner
        if not boss.mailbox or self.dice.chance(70):
            self.rule(ruling)
            return
        letter = self.letter(ruling.name, boss, proved=True, needs_confirm=True, ruling=ruling)
        self.referee.counts["mail: ruling"] += 1
        self._send(letter.write(boss.address, ruling.typed, boss.mailbox[-1]))
        if self.dice.chance(50) and (confirming := confirmation(self, boss)):
            self._send(confirming)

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
