"""Pins a release: has its program make the data that every later one must open.

    python tests/released/make.py PATH/TO/pbem NAME [GAME...]

It uses only the command line, mail and the files that a commissioner edits, and imports nothing of
the server. Seeds and tokens are random, so no two runs agree. Never make a pinned release's data
again to get a test to pass: users can't.

It writes NAME/GAME.tar.xz beside this file, and each holds:

    home/        the installation in mid-season, without its Maildir
    backup.zip   `pbem backup` at that moment
    exports/     `pbem export --private` of each season at that moment
    mail/        some of what had been sent by then
    queued/      what was waiting in the outbox, as the release went on to send it
    records/     each season's public record, once the release had played it to its end
    last-mail/   the reports that ended those seasons
    facts.json   the time, and who is who
"""

import io
import json
import lzma
import os
import re
import shutil
import socket
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from datetime import UTC, datetime, timedelta
from email import message_from_bytes, policy
from email.message import EmailMessage
from email.utils import make_msgid
from pathlib import Path

LEAGUE, BOSS = "league@example.com", "boss@example.com"
ANN = "ann@example.org"  # is in every league, and has a key and a link
BOB = "bob@example.org"  # has an alias, a cancelled key, and orders that wait for CONFIRM
CAT = "cat@example.org"  # never sends orders
DAN = "dan@example.org"  # has sent JOIN, and not CONFIRM
ALIAS = "robert@example.net"

MAIN, SIGNING_UP = "spring", "autumn"  # the league of Ann, Bob and Cat; the one that Dan asked for
HOLIDAY = "2027-02-05"  # still to come, in each league that has it

TEAMS = {ANN: "Ash Vale", BOB: "Bog Rats", CAT: "Cinder Cats", DAN: "Dock Dogs"}
WRESTLERS = {ANN: "Iron Marta", BOB: "Big Ben", CAT: "Zoë Sparrow", DAN: "Dock Dog"}
BUILDS = {
    "bloodbowl": ("Human", "Orc", "Skeletons and Zombies", "Dwarf"),
    "shockwave": ("powerhouse", "giant", "brawler", "rulebreaker"),
    "bodyslam": ("Power", "Brawler", "Flyer", "Technician"),
    "wrestleplanet": ("standard", "power", "flyer", "technician"),
}
ORDERS = {
    "bloodbowl": (
        "LINEUP: 3 1 2 4-15\nScore 2-0 DEF=Target #7 then Kill\nScore *-* OFF=Wasp DEF=Stop\n"
        "GAME 2\nScore 0-0 OFF=Spiral",
        "Score behind OFF=Spiral\nScore *-* OFF=Wasp DEF=Blitz",
    ),
    "shockwave": (
        "WHEN stunned: PLAY=Turn It On\nALWAYS: PLAY=Choice Physical KEEP=Never Surrender",
        "WHEN space >= 10 AND ahead: PLAY=Bring the Pain\nALWAYS: PLAY=Choice Heat",
    ),
    "bodyslam": (
        "WHEN opponent hurt: RISK=1 FAVOR=hold\nALWAYS: RISK=0 COUNTER=slam",
        "WHEN warnings >= 2: CHEAT=no TRICK=never\nALWAYS: CHEAT=dirty",
    ),
    "wrestleplanet": (
        "WHEN hand > 4: CROWD=big\nALWAYS: MINMOMENTUM=3 BLOCK=10 FINISH=submit",
        "WHEN opponent prone AND stamina > 6: STYLE=dive\nALWAYS: REST=3 FINISH=pin",
    ),
}
UNUSED_ORDERS = {  # each by a word that the export shows only while it is in force
    "bloodbowl": {"gauntlet": "Score *-* OFF=Gauntlet", "charge": "Score *-* OFF=Charge"},
    "shockwave": {"seize": "ALWAYS: PLAY=Seize", "nullify": "ALWAYS: PLAY=Nullify Heat"},
    "bodyslam": {"head": "ALWAYS: WORK=head", "weapon": "ALWAYS: CHEAT=weapon"},
    "wrestleplanet": {"rally": "ALWAYS: GRIT=rally", "steal": "ALWAYS: GRIT=steal"},
}
SETTINGS = """
web_url = "http://127.0.0.1:8000"
public_url = "http://localhost"
poll_seconds = 45
imap_idle = false
timeout_seconds = 20
keep_mail_days = 3
answers_per_hour = 50
sends_per_minute = 60
sends_per_day = 500
dmarc_server = "mx.example.com"
dmarc_doors = ["imap"]
"""


class Mail:
    def __init__(self, raw):
        self.raw, self.message = raw, message_from_bytes(raw, policy=policy.default)
        self.to, self.subject = self.message["To"], self.message["Subject"]
        self.slug = self.message["List-Id"].lstrip("<").partition(".")[0]
        self.text = self.message.get_body(("plain",)).get_content()

    def find(self, pattern):
        found = re.search(pattern, self.text, re.MULTILINE)
        return found and found[0]


class Installation:
    def __init__(self, program, game, folder):
        self.program, self.game, self.folder, self.home = program, game, folder, folder / "home"
        self.names = dict(TEAMS if game == "bloodbowl" else WRESTLERS)
        self.orders = ORDERS[game]
        self.now = datetime(2027, 1, 4, 9, tzinfo=UTC)
        self.environment = {k: v for k, v in os.environ.items() if not k.startswith("PBEM_")}
        self.slugs, self.sent, self.kept, self.marks = [], [], {}, {}

    def run(self, *arguments, given=b""):
        self.now += timedelta(minutes=1)
        command = [self.program, "--home", self.home, "--now", self.now.isoformat(), *arguments]
        done = subprocess.run(
            list(map(str, command)), input=given, capture_output=True, env=self.environment
        )
        assert done.returncode == 0, (arguments, done.stdout, done.stderr)
        for file in sorted(self.home.glob("outbox/new/*"), key=lambda one: one.stat().st_mtime_ns):
            self.sent.append(Mail(file.read_bytes()))
            file.unlink()
        return done.stdout.decode()

    def export(self, slug):
        return json.loads(self.run("export", slug))

    def first_to_show(self, attempts):
        """Each attempt that returns false is wiped out. So chance can be made to give something."""
        with tempfile.TemporaryDirectory() as folder:
            saved = shutil.copytree(self.home, Path(folder, "home"))
            now, slugs, sent = self.now, self.slugs[:], self.sent[:]
            for attempt in attempts:
                shutil.rmtree(self.home)
                shutil.copytree(saved, self.home)
                self.now, self.slugs, self.sent = now, slugs[:], sent[:]
                if attempt():
                    return
        print(f"{self.game}: no attempt showed it, so the last one is kept.")

    # Mail

    def write(self, sender, text, answering=None):
        """Returns the mails that it caused."""
        message = EmailMessage(policy.SMTP)
        message["From"], message["Message-ID"] = sender, make_msgid(domain="mail.example")
        old = answering.message if answering else None
        message["To"] = (old["Reply-To"] or old["From"]) if old else LEAGUE
        message["Subject"] = f"Re: {old['Subject']}" if old else "Hello"
        if old:
            message["In-Reply-To"] = message["References"] = old["Message-ID"]
        message.set_content(text)
        before = len(self.sent)
        self.run("deliver", given=message.as_bytes())
        caused = self.sent[before:]
        assert not any("Not taken" in mail.subject for mail in caused), caused[-1].text
        return caused

    def reply(self, sender, text, slug=MAIN):
        return self.write(sender, text, self.mail_to(sender, slug)[-1])

    def mail_to(self, address, slug=MAIN):
        return [mail for mail in self.sent if (mail.to, mail.slug) == (address, slug)]

    def key_of(self, address):
        keys = (mail.find(r"pbem(-\w{4}){4}") for mail in self.sent if mail.to == address)
        return list(filter(None, keys))[-1]

    def link_of(self, address):
        return next(filter(None, (m.find(r"^http\S+\?\S+") for m in self.reply(address, "LINK"))))

    # The commissioner

    def install(self, *, plus_addressing):
        plus = "--plus-addressing" if plus_addressing else "--no-plus-addressing"
        self.run("init", "--address", LEAGUE, "--commissioner", BOSS, plus)
        with (self.home / "pbem.toml").open("a", encoding="utf-8") as settings:
            settings.write(SETTINGS)

    def sign_up(self, coach, slug):
        build = dict(zip(TEAMS, BUILDS[self.game], strict=True))[coach]
        form = "TEAM: {}\nRACE: {}" if self.game == "bloodbowl" else "WRESTLER: {}\nBUILD: {}"
        return prompt_in(self.write(coach, f"JOIN {slug}\n{form.format(self.names[coach], build)}"))

    def create(self, slug, *arguments, **options):
        chosen = [word for key, value in options.items() for word in ("--option", f"{key}={value}")]
        self.run("league", "create", slug, "--game", self.game, *chosen, *arguments)
        self.slugs.append(slug)

    def start(self, slug, size, preset, *arguments, private=False, **options):
        self.create(slug, "--preset", preset, *arguments, **options)
        for coach in (ANN, BOB, CAT) if slug == MAIN else (ANN,):
            self.write(coach, "CONFIRM", self.sign_up(coach, slug))
        if slug == MAIN:
            for reader in (BOSS, ANN, BOB, CAT):
                self.reply(reader, "FORMAT TEXT")
        if private:
            self.run("league", "set", slug, "private=true")
        self.run("league", "fill", slug, size)
        self.run("league", "start", slug)
        self.reply(ANN, self.orders[0], slug)
        if slug == MAIN:
            self.reply(BOB, self.orders[1])

    def computers(self, slug):
        names = [row["name"] for row in self.export(slug)["standings"]]
        return [name for name in names if name not in self.names.values()]

    def book(self, slug, kind, sides, size=1, extra="", skip=0):
        """The people first, and then the computer's wrestlers."""
        present = {row["name"] for row in self.export(slug)["standings"]}
        names = [name for name in self.names.values() if name in present] + self.computers(slug)
        teams = [" & ".join(names[skip + n * size :][:size]) for n in range(sides)]
        self.run("round", "book", slug, f"{kind}: {' v '.join(teams)} {extra}".strip())

    def in_a_pair(self, slug, number):
        """Someone whose match of that round has two sides."""
        export = self.export(slug)
        matches = [one for one in export["matches"] if one["round"] == number] or export["card"]
        crowded = {n for one in matches if len(one["sides"]) > 2 for s in one["sides"] for n in s}
        names = (name for one in matches for side in one["sides"] for name in side)
        return next(name for name in names if name not in crowded)

    def forfeit(self, slug, number, name=None, *arguments):
        name = name or self.in_a_pair(slug, number)
        self.run("round", "forfeit", slug, name, "--round", number, *arguments)

    def undo(self, slug):
        self.run("round", "undo", slug, "--reason", "A mail was misread.", "--yes")

    def with_other_orders(self, ruling, slug, *arguments):
        """`correct` or `replay`, for Ann."""
        (file := self.folder / "orders.txt").write_text(self.orders[1], "utf-8")
        self.run("round", ruling, slug, self.names[ANN], file, *arguments)
        file.unlink()

    def rename(self, coach, name):
        self.run("league", "rename", MAIN, self.names[coach], name)
        self.names[coach] = name

    def play_week(self):
        """One round of each league, by the clock. Returns false if there was none to play."""
        deadlines = [self.export(slug)["deadline"] for slug in self.slugs]
        if not any(deadlines):
            return False
        self.now = max(map(datetime.fromisoformat, filter(None, deadlines))) + timedelta(hours=1)
        self.run("tick")
        return True

    def override(self, *names):
        """With the release's own copy, and a mark that shows in any mail that uses it."""
        for name in names:
            self.run("override", name)
            mark = self.marks[name] = "own_" + re.sub(r"\W", "_", name)
            file = self.home / "templates" / name
            text = file.read_text("utf-8")
            if name.endswith(".toml"):
                phrases, heading, words = text.partition("\n[words]\n")
                marked = re.sub(r'(?m)^(    |\w+ = \[)"', rf'\1"{mark} ', phrases) + heading + words
            elif name.endswith("/kit.j2"):
                marked = re.sub(r"{% macro heading\(.*\n", rf"\g<0>{mark}\n", text)
            elif name.endswith("/page.j2"):
                marked = text.replace("{{ body }}", f"{mark}\n{{{{ body }}}}")
            else:
                marked = f"{text}{{% call p() %}}{mark}{{% endcall %}}\n"
            assert mark in marked, name
            file.write_text(marked, "utf-8")


def prompt_in(mails):
    (prompt,) = (mail for mail in mails if "CONFIRM" in mail.subject)
    return prompt


# The seasons


def bloodbowl(pbem):
    """Six in Swiss, past a rematch; and a private best-of-3 cup of six."""

    def swiss_with_a_needless_rematch():
        pbem.start(MAIN, 6, "classic", format="swiss", rounds=4, holidays=HOLIDAY)
        pbem.forfeit(MAIN, 1, pbem.names[CAT], "--game", 2)
        pbem.play_week()
        export = pbem.export(MAIN)
        pairs = [str(sorted(one["sides"])) for one in export["matches"] + export["card"]]
        return len(set(pairs)) < len(pairs)

    def forfeit_that_changes_another_game(name):
        before = pbem.export(MAIN)["matches"]
        pbem.forfeit(MAIN, 2, name, "--game", 1)
        after = pbem.export(MAIN)["matches"]
        return sum(old != new for old, new in zip(before, after, strict=True)) > 1

    pbem.install(plus_addressing=True)
    pbem.first_to_show([swiss_with_a_needless_rematch] * 40)
    pbem.play_week()
    names = [row["name"] for row in pbem.export(MAIN)["standings"]]
    pbem.first_to_show(lambda name=name: forfeit_that_changes_another_game(name) for name in names)
    pbem.rename(BOB, "Marsh Rats")
    pbem.start("cup", 6, "balanced", private=True, format="cup", best_of=3)
    pbem.play_week()
    pbem.with_other_orders("replay", MAIN, "--game", 1)
    pbem.undo("cup")
    pbem.run("round", "run", "cup")
    pbem.forfeit("cup", 2, None, "--game", 1)
    pbem.override("bloodbowl/commentary.toml", "mail/front_page.j2")


def shockwave(pbem):
    """A federation in each preset, with every kind of match; and every template overridden."""
    pbem.install(plus_addressing=False)
    pbem.start(MAIN, 8, "classic", rounds=3, playoffs=4, holidays=HOLIDAY)
    pbem.start("ring", 12, "balanced", rounds=3, playoffs=2)
    pbem.reply(ANN, f"PARTNER {pbem.names[BOB]} AS The Night Shift")
    pbem.reply(BOB, f"ACCEPT {pbem.names[ANN]}")
    pbem.book(MAIN, "four-way", 4)
    pbem.book("ring", "four-way-trios", 4, size=3)
    pbem.play_week()
    pbem.undo(MAIN)
    pbem.with_other_orders("correct", MAIN)
    pbem.run("round", "run", MAIN)
    pbem.forfeit(MAIN, 1)
    pbem.book(MAIN, "four-way-tag", 4, size=2)
    pbem.book("ring", "four-way", 4, extra="helped=no")
    pbem.book("ring", "rumble", 6, extra="starters=4", skip=4)
    pbem.play_week()
    pbem.book(MAIN, "four-way", 4, extra="for the title")
    pbem.book("ring", "royale", 5, extra="final=singles")
    pbem.forfeit(MAIN, 3)
    pbem.override(*pbem.run("override").split())


def bodyslam(pbem):
    """A second season, stopped while a round is undone; and a cup that is over."""
    pbem.install(plus_addressing=True)
    pbem.start(MAIN, 4, "classic", rounds=1, playoffs=2)
    pbem.start("cup", 4, "classic", format="cup")
    pbem.book(MAIN, "tag", 2, size=2)
    pbem.play_week()
    pbem.forfeit("cup", 1)
    pbem.play_week()
    pbem.forfeit(MAIN, 2)  # the final, so after the seed was revealed
    pbem.run("league", "new-season", MAIN)
    pbem.run("league", "set", MAIN, "rounds=3", f"holidays={HOLIDAY}")
    pbem.run("league", "start", MAIN)
    pbem.book(MAIN, "cage", 2)
    pbem.forfeit(MAIN, 1, pbem.names[CAT])
    pbem.play_week()
    pbem.book(MAIN, "tag-cage", 2, size=2)
    pbem.run("round", "run", MAIN)
    pbem.undo(MAIN)
    pbem.with_other_orders("correct", MAIN)
    pbem.override("bodyslam/commentary.toml", "news.toml", "text/page.j2")


def wrestleplanet(pbem):
    """A private federation with three-ways and four-ways; and a round robin in two divisions."""
    pbem.install(plus_addressing=False)
    options = {"rounds": 3, "playoffs": 4, "holidays": HOLIDAY, "grace_minutes": 30}
    pbem.start(MAIN, 7, "classic", "--timezone", "Europe/London", private=True, **options)
    options = {"format": "round-robin", "divisions": 2, "points": "2,1,0", "best_of": 3}
    pbem.start("groups", 6, "classic", **options)
    pbem.book(MAIN, "four-way", 4)
    pbem.book(MAIN, "three-way", 3, skip=4)
    pbem.forfeit("groups", 1)
    pbem.play_week()
    pbem.with_other_orders("replay", MAIN)
    pbem.rename(ANN, "Marta Ferrum")
    pbem.book(MAIN, "three-way", 3, extra="for the title")
    pbem.book(MAIN, "tag", 2, size=2, skip=3)
    pbem.play_week()
    pbem.forfeit("groups", 2)
    pbem.book(MAIN, "four-way", 4)
    pbem.override("wrestleplanet/commentary.toml", "mail/receipt.j2", "html/page.j2")


SEASONS = {script.__name__: script for script in (bloodbowl, shockwave, bodyslam, wrestleplanet)}


# What is kept


def leave_things_waiting(pbem):
    """Returns the facts that the tests need."""
    kept, (held_word, held_orders) = pbem.kept, next(iter(UNUSED_ORDERS[pbem.game].items()))
    for slug in pbem.slugs:
        sealed = [mail for mail in pbem.mail_to(ANN, slug) if mail.find(r"\b[0-9a-f]{64}\b")]
        kept |= {f"{slug}-sealed-{number}": mail for number, mail in enumerate(sealed)}
    kept["ann-first"], kept["ann-latest"] = kept[f"{MAIN}-sealed-0"], pbem.mail_to(ANN)[-1]
    kept["cat-latest"], kept["boss-first"] = pbem.mail_to(CAT)[-1], pbem.mail_to(BOSS)[0]

    cancelled_key, kept["bob-cancelled"] = pbem.key_of(BOB), pbem.mail_to(BOB)[-1]
    answers = pbem.reply(BOB, "NEWKEY")
    if pbem.key_of(BOB) == cancelled_key:
        pbem.write(BOB, "CONFIRM", prompt_in(answers))
    prompt = prompt_in(pbem.write(ALIAS, pbem.orders[0], pbem.mail_to(BOB)[-1]))
    kept["bob-latest"] = pbem.write(BOB, "CONFIRM ADDRESS", prompt)[-1]
    kept["held-orders"] = prompt_in(pbem.write(BOB, held_orders))

    pbem.create(SIGNING_UP)
    kept["held-join"] = pbem.sign_up(DAN, SIGNING_UP)
    kept["held-command"] = prompt_in(pbem.reply(BOSS, f"RENAME {pbem.names[CAT]} TO Late Comer"))
    pbem.reply(ANN, "FORMAT HTML\nTIMEZONE Europe/Paris")
    links = {ANN: pbem.link_of(ANN), BOSS: pbem.link_of(BOSS)}

    pbem.environment["PBEM_SENDS_PER_MINUTE"] = "1"
    pbem.reply(ANN, "STATUS\nPRESS: See you all on Friday.")
    del pbem.environment["PBEM_SENDS_PER_MINUTE"]
    return {
        "names": pbem.names,
        "unused_orders": UNUSED_ORDERS[pbem.game],
        "held_word": held_word,
        "held_name": "Late Comer",
        "key": pbem.key_of(ANN),
        "cancelled_key": cancelled_key,
        "links": links,
        "marks": pbem.marks,
    }


def seasons_of(pbem, *options):
    """Each export as it was printed, by a file name."""
    return {
        f"{slug}-{number}.json": pbem.run("export", slug, "--season", number, *options).encode()
        for slug in pbem.slugs
        for number in range(1, pbem.export(slug)["season"] + 1)
    }


def files_of(pbem):
    SEASONS[pbem.game](pbem)
    facts = leave_things_waiting(pbem)
    files = {f"exports/{name}": data for name, data in seasons_of(pbem, "--private").items()}
    files |= {f"mail/{name}.eml": mail.raw for name, mail in pbem.kept.items()}
    pbem.run("backup", pbem.folder / "backup.zip")
    shutil.rmtree(pbem.home / "outbox")
    for file in filter(Path.is_file, pbem.folder.rglob("*")):
        files[file.relative_to(pbem.folder).as_posix()] = file.read_bytes()
    files["facts.json"] = json.dumps(facts | {"now": pbem.now.isoformat()}, indent=1).encode()

    before = len(pbem.sent)
    pbem.run("tick")
    assert pbem.sent[before:], "No mail was queued."
    files |= {f"queued/{number}.eml": mail.raw for number, mail in enumerate(pbem.sent[before:])}

    pbem.slugs.remove(SIGNING_UP)
    pbem.reply(ANN, "FORMAT TEXT")
    while pbem.play_week():
        pass
    files |= {f"records/{name}": data for name, data in seasons_of(pbem).items()}
    files |= {f"last-mail/{slug}.eml": pbem.mail_to(ANN, slug)[-1].raw for slug in pbem.slugs}
    return files


def check_for_traces(files, *places):
    """Of the computer that made them."""
    traces = [str(place).encode() for place in places] + [f"@{socket.gethostname()}".encode()]
    with zipfile.ZipFile(io.BytesIO(files["backup.zip"])) as backup:
        zipped = {name: backup.read(name) for name in backup.namelist()}
    for name, data in (files | zipped).items():
        assert not any(trace in data for trace in traces), name


def pack(files, target):
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w") as archive:
        for name, data in sorted(files.items()):
            entry = tarfile.TarInfo(name)
            entry.size, entry.mode = len(data), 0o600
            archive.addfile(entry, io.BytesIO(data))
    target.parent.mkdir(exist_ok=True)
    filters = [{"id": lzma.FILTER_LZMA2, "preset": 9 | lzma.PRESET_EXTREME, "dict_size": 8 << 20}]
    target.write_bytes(lzma.compress(packed.getvalue(), filters=filters))
    print(f"{target.name}: {target.stat().st_size // 1000} KB")


def main(program, name, *games):
    program = Path(program).absolute()
    for game in games or SEASONS:
        with tempfile.TemporaryDirectory() as folder:
            files = files_of(Installation(program, game, Path(folder)))
            check_for_traces(files, folder, program.parent.parent, Path(__file__).resolve().parent)
        pack(files, Path(__file__).parent / name / f"{game}.tar.xz")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) > 2 else sys.exit(__doc__)
