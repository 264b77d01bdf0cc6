"""Checks that a forfeit loses the matches that it names, and moves no other."""

import re

from tests.simulation.invariants import require

FORFEITS = "A forfeit changes only the matches that it names"

_PLAYERS_NAME = re.compile(r'"name": "[^"]*"')


def forfeits_keep_to_their_matches(commit):
    for ruling in commit.made:
        if ruling.name == "forfeit":
            old, new = (one.rounds[ruling.round - 1] for one in (commit.before, commit.after))
            _only_the_named_are_forfeited(ruling, old, new)
            if old.played_at:
                _published_matches_stand(old, new)


def forfeits_are_lost(model, commit):
    """Each round that is played, and one that was taken back against how it was published."""
    for round_ in commit.after.played:
        if round_ in commit.before.played:
            continue
        for match in round_.matches:
            if match.outcome and match.forfeited_by is not None:
                how = f"the side that forfeited won in round {round_.number}"
                require(match.winner == 1 - match.forfeited_by, FORFEITS, how)
        published = model.published.get(round_.number)
        if published and published.forfeits != round_.forfeits:
            _published_matches_stand(published, round_)


def _only_the_named_are_forfeited(ruling, old, new):
    theirs = [at for at, match in enumerate(old.matches) if ruling.entrant in match.entrants]
    due = old.forfeits
    for at in theirs[ruling.game - 1 : ruling.game] if ruling.game else theirs:
        due[at] = old.matches[at].side_of(ruling.entrant)
    require(new.forfeits == due, FORFEITS, f"the forfeits are {new.forfeits}, and not {due}")


def _published_matches_stand(old, new):
    for number, (was, now) in enumerate(zip(old.matches, new.matches, strict=True), start=1):
        if was.outcome and was.forfeited_by == now.forfeited_by:
            rosters = [was.rosters, now.rosters]
            if was.names != now.names:  # Blood Bowl names a rookie by its team's present name
                rosters = [_PLAYERS_NAME.sub("", one) for one in rosters]
            is_same = was.outcome == now.outcome and rosters[0] == rosters[1]
            require(is_same, FORFEITS, f"match {number} of round {old.number} has changed")
