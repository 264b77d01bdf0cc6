"""Checks how the day's sends are shared out. A day is the last 24 hours by the server's clock."""

from datetime import timedelta

from tests.simulation.cast import STRANGERS_DOMAIN
from tests.simulation.invariants import PROMPTS_OWED, require

QUOTA = "The day's limit is never passed, and strangers get a tenth at most"
FLOODS = "No flood holds up a report, a receipt or a prompt"

DAY = timedelta(days=1)
RECEIPTS_OWED = 10  # to one coach in a day, before the rest may wait for other mail


def the_quota_is_kept(model, commit):
    now, limit = commit.after.now, model.settings.get("sends_per_day")
    sent = commit.mail_that_became("sent")
    model.sends += [(now, mail) for mail in sent]
    if not (limit and sent):
        return
    today = _sent_today(model, now)
    require(len(today) <= limit, QUOTA, f"{len(today)} mails left in a day")
    if any(map(is_to_a_stranger, sent)):
        theirs = sum(map(is_to_a_stranger, today))
        require(theirs <= limit // 10, QUOTA, f"strangers got {theirs} mails in a day")
    surplus = [mail for letter in model.letters if letter.is_surplus for mail in letter.answers]
    for mail in sent:
        if mail.kind == "press" or is_to_a_stranger(mail) or mail in surplus:
            is_spare = limit - len(today) >= 2 * len(model.coaches)  # a receipt and a report each
            require(is_spare, FLOODS, f"{mail} took what the next round needs")


def may_wait_for_the_quota(model, mail, now):
    """Urgent mail may only when no more is left than an alarm and the round's reports need."""
    if not (limit := model.settings.get("sends_per_day")):
        return False
    kept_back = 1 if mail.kind == "report" else 1 + len(model.coaches)
    return not _is_urgent(model, mail) or limit - len(_sent_today(model, now)) <= kept_back


def is_to_a_stranger(mail):
    return mail.to.endswith(f"@{STRANGERS_DOMAIN}")


def _is_urgent(model, mail):
    theirs = model.written_to(mail.to, mail.written_at, DAY)
    earlier = theirs[: theirs.index(mail)]
    if mail.is_prompt:
        is_known = model.is_known(model.people.get(mail.to)) and "sign-up" not in mail.subject
        return is_known and sum(one.is_prompt for one in earlier) < PROMPTS_OWED
    if mail.kind == "receipt":
        return sum(one.kind == "receipt" for one in earlier) < RECEIPTS_OWED
    return mail.kind in ("report", "late receipt")


def _sent_today(model, now):
    return [mail for at, mail in model.sends if now - DAY <= at <= now]
