"""Checks that a coach is told of each change of orders, and that what they are told is played."""

import math
import re
from typing import NamedTuple

from tests.simulation.invariants import require

TOLD = "Every change of orders is told"
SHOWN = "What the last receipt and the export show is played"


class Receipt(NamedTuple):
    first_round: float  # that it says its orders count for
    marks: set


def changes_are_told(model, marks, commit):
    """Notes each receipt. That it arrives is checked as for any mail."""
    receipts = [mail for mail in commit.after.new_mail if mail.kind.endswith("receipt")]
    for letter in commit.granted:
        is_told = letter.coach.address in [mail.to for mail in receipts]
        require(is_told or not letter.mark, TOLD, f"{letter} got no receipt")
    for mail in receipts:
        text = re.sub("(?is)what changed for.*?in force for", "", mail.texts[0])
        in_force = re.split("(?i)please note:", text)[0]  # both of those quote what was dropped
        receipt = Receipt(_first_round(mail, commit.after), marks.found_in(in_force))
        for entrant in model.entrants_of(model.person(mail.to)):
            model.receipts[entrant].append(receipt)


def shown_for(model, entrant, number=math.inf):
    """The marks of the last receipt for a round, and of any for a later round than that one's.

    A new deadline or clock may put those in time.
    """
    receipts = [Receipt(0, set()), *model.receipts[entrant]]
    last = [one for one in receipts if one.first_round <= number][-1]
    return [last.marks, *(one.marks for one in receipts if one.first_round > last.first_round)]


def what_was_shown_is_played(model, marks, round_, exported):
    """For a round that has just closed. `exported` is what the export last said of it, if known."""
    for entrant, played in round_.marks(marks).items():
        if exported:
            how = f"the export showed {exported[entrant]}, and {played} was played"
            require(played == exported[entrant], SHOWN, how)
        if entrant in model.coach_of and (played or entrant not in model.stand_ins[round_.number]):
            shown = shown_for(model, entrant, round_.number)
            require(played in shown, SHOWN, f"receipts showed {shown}, and {played} was played")


def _first_round(mail, moment):
    if named := re.match(r"Orders in for round (\d+)", mail.subject):
        return int(named[1])
    if not moment.open_round or mail.kind == "receipt":
        return math.inf
    is_later = re.search(
        "These are for the next|You sent these after", " ".join(mail.texts[0].split())
    )
    return moment.open_round.number + bool(is_later)
