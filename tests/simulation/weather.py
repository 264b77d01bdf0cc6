"""What goes wrong at the provider. Each function starts one fault, and returns its name."""

from tests.simulation.provider import SMTP_STEPS

DEFERRALS = {
    "SMTP 4xx": "451 4.7.1 Greylisted",
    "SMTP 421": "421 4.3.2 Going down",
    "SMTP daily limit": "550 5.4.5 Daily sending quota exceeded",
}
REFUSALS = (
    "550 5.1.1 No such user",
    "550 5.7.1 Policy violation",
    "552 5.7.1 Message limit reached",
    "554 5.0.0 Transaction failed",
    "554 5.2.0 STOREDRV.Submission.Exception:OutboundSpamException",
    "554 5.7.1 Relay access denied",
    "450 4.7.1 Slow down",
    "452 4.5.3 Too many recipients",
)


def break_the_network(provider, dice, addresses):
    fault = dice.pick(["IMAP down", "IMAP drops", "SMTP down", "SMTP drops", *DEFERRALS])
    if fault in DEFERRALS:
        provider.deferrals[dice.pick(addresses)] = DEFERRALS[fault]
    else:
        line = provider.imap_line if fault.startswith("IMAP") else provider.smtp_line
        line.cut_at = 1 if fault.endswith("down") else 1 + dice.d(12)
    return fault


def refuse_the_account(provider, dice):
    step = dice.pick(SMTP_STEPS)
    provider.refuses_everyone = {step: dice.pick(REFUSALS)}
    return f"account refused at {step}"


def kill_addresses(provider, dice, addresses):
    """One, some or all of them, in words that the account's refusal may have too."""
    step, count = dice.pick(["RCPT", "RCPT", "message"]), dice.pick([1, 1, 2, len(addresses)])
    answer = dice.pick([one for one in REFUSALS if one.startswith("5")])
    provider.dead = {address: {step: answer} for address in dice.shuffled(addresses)[:count]}
    return f"addresses dead at {step}"
