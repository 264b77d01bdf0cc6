"""What a release made, opened by today's program through its command line and its Maildir alone."""

import json
import tarfile
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path

from pbem.demo.mail_app import new_mail, opened, part_of, reply_to
from tests.released.make import LEAGUE, MAIN
from tests.world import run_pbem

HERE = Path(__file__).parent
PINNED = sorted(f"{one.parent.name}/{one.name.partition('.')[0]}" for one in HERE.glob("*/*.xz"))


class Keepsakes:
    """One game's archive. make.py says what is in it."""

    def __init__(self, name):
        with tarfile.open(HERE / f"{name}.tar.xz") as archive:
            self._files = {entry.name: archive.extractfile(entry).read() for entry in archive}
        self.facts = json.loads(self._files["facts.json"])
        self.backup = self._files["backup.zip"]

    def under(self, folder):
        return {
            name.removeprefix(f"{folder}/"): data
            for name, data in self._files.items()
            if name.startswith(f"{folder}/")
        }

    def unpack(self, folder, target):
        target.mkdir(mode=0o700, exist_ok=True)
        for name, data in self.under(folder).items():
            (target / name).parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            (target / name).touch(mode=0o600)
            (target / name).write_bytes(data)
        return target

    def mail(self, name):
        return opened(self._files[f"mail/{name}.eml"])

    @property
    def exports(self):
        return [json.loads(data) for data in self.under("exports").values()]

    @property
    def running(self):
        """The exports of the seasons that were under way."""
        return [old for old in self.exports if old["deadline"]]


keepsakes = cache(Keepsakes)


class Home:
    def __init__(self, kept, folder):
        self.kept, self.facts, self.folder = kept, kept.facts, folder
        self.now = datetime.fromisoformat(kept.facts["now"])
        self.sent, self._seen = [], set()

    def run(self, *arguments):
        self.now += timedelta(minutes=1)
        status, printed = run_pbem("--home", self.folder, "--now", self.now.isoformat(), *arguments)
        assert status == 0, printed
        return printed

    def mail_from(self, *arguments):
        """Runs a command, and returns what has been sent since the last look, in no set order."""
        self.run(*arguments)
        files = set(self.folder.glob("outbox/new/*")) - self._seen
        self._seen |= files
        mails = [opened(file.read_bytes()) for file in sorted(files)]
        self.sent += mails
        return mails

    def deliver(self, message):
        (file := self.folder.with_name("incoming.eml")).write_bytes(message.as_bytes())
        return self.mail_from("deliver", file)

    def write(self, sender, text):
        return self.deliver(new_mail(sender, LEAGUE, text, "Hello"))

    def reply(self, sender, text, old_mail):
        return self.deliver(reply_to(self.kept.mail(old_mail), sender, text))

    def export(self, slug=MAIN, *options):
        return json.loads(self.run("export", slug, *options))

    def ordered_by(self, coach):
        """Which of the orders that were unused when the data was made are now in force."""
        orders = self.export(MAIN, "--private")["orders"][self.facts["names"][coach]]
        return {word for word in self.facts["unused_orders"] if word in json.dumps(orders).lower()}

    def play_to_the_end(self, slugs):
        """By the clock. Returns each deadline that was set on the way."""
        deadlines = []
        for _ in range(12):
            due = {slug: self.export(slug)["deadline"] for slug in slugs}
            if not (slugs := [slug for slug in slugs if due[slug]]):
                return deadlines
            deadlines += [(slug, datetime.fromisoformat(due[slug])) for slug in slugs]
            self.now = max(self.now, *(at + timedelta(hours=1) for _, at in deadlines))
            self.mail_from("tick")
        raise AssertionError(f"These never end: {slugs}")


def losses(old, new, place="export"):
    """Each key or value of `old` that `new` lacks. A key that is only in `new` is none."""
    if isinstance(old, dict) and isinstance(new, dict):
        gone = [f"{place}.{key} is gone" for key in old if key not in new]
        shared = (key for key in old if key in new)
        return gone + [
            one for key in shared for one in losses(old[key], new[key], f"{place}.{key}")
        ]
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        pairs = enumerate(zip(old, new, strict=True))
        return [one for number, pair in pairs for one in losses(*pair, f"{place}[{number}]")]
    is_same = old == new and isinstance(old, bool) == isinstance(new, bool)
    return [] if is_same else [f"{place} was {old!r}, and is {new!r}"]


def words_of(mail):
    return f"{mail['Subject']}\n{part_of(mail)}\n{part_of(mail, 'html')}"


def verify(record, folder, *mail):
    """The exit status of `pbem verify`, and what it printed. `record` is bytes or an export."""
    file = folder / "record.json"
    file.write_bytes(record if isinstance(record, bytes) else json.dumps(record).encode())
    return run_pbem("verify", file, *mail)
