"""What coaches, strangers and machines write. Each move returns a letter, or None."""

from tests.simulation.cast import LIST_HEADERS, MACHINES, STRANGERS_DOMAIN

STRANGER = f"sam@{STRANGERS_DOMAIN}"
QUESTIONS = ("STATUS", "ROSTER", "STANDINGS", "SCHEDULE", "LOG", "DICE", "HELP", "RESEND", "CARD")
ROSTER_CHANGES = {
    "bloodbowl": ("PLAYER 2: Hob Quickstep", "PLAYER 9: The Wall, defender"),
    "bodyslam": ("TURN: heel", "TURN: face"),
}


def good_orders(run, coach):
    mark, text = run.orders_of(coach)
    if run.dice.chance(20):
        letter = run.letter("orders and READY", coach, mark=mark, answers_for=1, ready=True)
        return reply(run, letter, f"{text}\nREADY")
    return reply(run, run.letter("orders", coach, mark=mark, answers_for=1), text)


def orders_through_a_list(run, coach):
    if not coach.mailbox:
        return None
    mark, text = run.orders_of(coach)
    letter = run.letter("orders through a list", coach, proved=True, mark=mark, answers_for=1)
    return letter.write(coach.address, text, coach.mailbox[-1], header=LIST_HEADERS)


def list_chatter(run, coach):
    if not coach.mailbox:
        return None
    letter = run.letter("list chatter", coach, machine=True)
    return letter.write(coach.address, "Good game, all.", coach.mailbox[-1], header=LIST_HEADERS)


def faulty_orders(run, coach):
    mark, text = run.orders_of(coach)
    letter = run.letter("faulty orders", coach, mark=mark, takes_effect=False)
    return reply(run, letter, run.marks.spoiled(text))


def trial_orders(run, coach):
    mark, text = run.orders_of(coach)
    letter = run.letter("CHECK", coach, mark=mark, takes_effect=False)
    return reply(run, letter, f"CHECK\n{text}")


def scrimmage(run, coach):
    mark, text = run.orders_of(coach)
    letter = run.letter("SCRIMMAGE", coach, mark=mark, takes_effect=False, answer_can_wait=True)
    return reply(run, letter, f"SCRIMMAGE\n{text}")


def unproved_orders(run, coach):
    mark, text = run.orders_of(coach)
    letter = run.letter("orders in a new mail", coach, mark=mark, answers_for=1, needs_confirm=True)
    return letter.write(coach.address, text)


def confirmation(run, _coach):
    """Of any request whose prompt has come, even one that was confirmed before."""
    asked = [one for one in run.model.letters if one.needs_confirm and _prompts_had(one)]
    confirmed = [letter.releases for letter in run.model.letters]
    waiting = [one for one in asked if one not in confirmed]
    if not (waiting or (asked and run.dice.chance(20))):
        return None
    request = run.dice.pick(waiting or asked)
    letter = run.letter("CONFIRM", request.coach, proved=True, releases=request)
    is_forwarded = request in waiting and run.dice.chance(20)
    sender = f"{request.coach}@work.example" if is_forwarded else request.coach.address
    return letter.write(sender, "CONFIRM", _prompts_had(request)[0])


def attendance(run, coach):
    text, meaning = run.dice.pick(
        [
            ("SAME", {"answers_for": 1}),
            ("AWAY 2", {"answers_for": 2}),
            ("READY", {"answers_for": 1, "ready": True}),
            ("READY", {"answers_for": 1, "ready": True}),
            ("WAIT", {"answers_for": 1, "ready": False}),
        ]
    )
    return reply(run, run.letter(text, coach, **meaning), text)


def question(run, coach):
    text = run.dice.pick([*QUESTIONS, "FORMAT HTML", "TIMEZONE Asia/Tokyo"])
    return reply(run, run.letter(text, coach), text)


def press(run, coach):
    """Orders that follow the press with no blank line must not go out with it."""
    to = run.dice.pick(["", f" TO {run.any_name()}"])
    mark, text = run.orders_of(coach)
    letter = run.letter("PRESS and orders", coach, mark=mark, answers_for=1)
    if to or run.dice.chance(50):
        letter.what, letter.mark, letter.answers_for, text = "PRESS", None, 0, ""
    return reply(run, letter, f"PRESS{to}: See you on Friday.\n{text}")


def ring_business(run, coach):
    if run.model.options["format"] != "federation":
        return None
    own = run.now_is.names[run.dice.pick(run.model.entrants_of(coach))]
    word = run.dice.pick(["CHALLENGE", "CHALLENGE", "PARTNER", "PARTNER", "ALLY", "ENEMY", "SPLIT"])
    text = f"ACCEPT\n{word} {run.any_name()} BY {own}\nPROMO {own}: The belt is mine."
    return reply(run, run.letter(word, coach), text)


def roster_change(run, coach):
    text = ROSTER_CHANGES.get(run.marks.game.key)
    if not text or not coach.mailbox:
        return None
    letter = run.letter("roster change", coach, changes_roster=True)
    return reply(run, letter, run.dice.pick(text))


def resignation(run, coach):
    return reply(run, run.letter("RESIGN", coach, resigns=True, needs_confirm=True), "RESIGN")


def forgery(run, coach):
    """In a coach's name: from their address with no token, or with their token from another."""
    mark, orders = run.orders_of(coach)
    text = run.dice.pick([orders, orders, "STATUS", "CONFIRM", "RESIGN\nCONFIRM", "READY"])
    letter = run.letter("forgery", coach, genuine=False, mark=mark if text == orders else None)
    passed_on = [mail for mail in coach.mailbox if not mail.is_prompt]
    if passed_on and run.dice.chance(50):
        return letter.write(STRANGER, text, passed_on[-1])
    return letter.write(coach.address, text)


def stranger(run, _coach):
    text = run.dice.pick(["HELP", "STATUS", "UNDO it", "Cheap boots!", "JOIN spring", "EXPORT"])
    return run.letter("stranger").write(STRANGER, text)


def machine(run, coach):
    """It holds good orders and a true token, so only its headers stop it."""
    if not coach.mailbox:
        return None
    kind = run.dice.pick(list(MACHINES))
    (sender, header), (mark, text) = MACHINES[kind], run.orders_of(coach)
    letter = run.letter(kind, coach, machine=True, mark=mark)
    mail = coach.mailbox[-1]
    text += f"\n\nMessage-ID: {mail.message_id}"
    return letter.write(sender or coach.address, text, mail, header=header)


def garbage(run, coach):
    noise = bytes(run.dice.d(256) - 1 for _ in range(200)).replace(b"\r", b"").replace(b"\n", b"")
    letter = run.letter("garbage", genuine=False)
    sender = f"From: {coach.address}\r\n".encode()
    multipart = b'Content-Type: multipart/mixed; boundary="x"\r\n\r\n--x\r\nContent-Type: '
    encoded = b"Content-Type: text/plain; charset=?\r\nContent-Transfer-Encoding: base64\r\n\r\n"
    opening = run.dice.pick(
        [b"", b"From: ", sender + b"\r\n", sender + multipart, sender + encoded]
    )
    letter.raw = b"X-Letter: %d\r\n%s%s\r\n" % (letter.number, opening, noise.replace(b"\0", b""))
    return letter


def duplicate(run, _coach):
    sent = [one for one in run.model.letters if one.what != "garbage"]
    return run.dice.pick(sent) if sent else None


def reply(run, letter, text):
    """Writes it as a reply to one of their last few mails, or with none as a new one."""
    coach = letter.coach
    if not coach.mailbox:
        letter.needs_confirm = True
        return letter.write(coach.address, text)
    letter.proved = True
    mail = run.dice.pick(coach.mailbox[-3:])
    return letter.write(coach.address, text, mail, quoting=run.dice.chance(15))


def _prompts_had(letter):
    return [mail for mail in letter.prompts if mail in letter.coach.mailbox]


MOVES = {
    good_orders: 30,
    orders_through_a_list: 2,
    list_chatter: 1,
    faulty_orders: 5,
    trial_orders: 2,
    scrimmage: 2,
    unproved_orders: 7,
    confirmation: 30,
    attendance: 8,
    question: 5,
    press: 3,
    ring_business: 10,
    roster_change: 6,
    resignation: 2,
    forgery: 6,
    stranger: 3,
    machine: 6,
    garbage: 3,
    duplicate: 7,
}
