"""What `pbem deliver` spends on awkward mail, on both sides of the limits.

    python bench/limits.py [SHAPE...]

Each shape is delivered just under the first limit that it meets, just over it, and at 25 MB. None
may take 2 seconds more of processor time than a short mail does, or the process past 150 MB.
"""

import os
import shutil
import subprocess
import sys
from base64 import encodebytes
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from itertools import product
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

from pbem.mail.markers import CLOSING, OPENING
from pbem.mail.reading import MAX_MESSAGE_BYTES, TooBig, read_body

MOST_SECONDS = 2
MOST_MEGABYTES = 150
PBEM = Path(sys.executable).with_name("pbem")

Shape = Callable[[int], bytes]  # makes a message of about so many bytes

TOP = "From: coach@example.org\nTo: league@example.com\n"
TEXT = TOP + "\n"
HTML = TOP + "Content-Type: text/html\n\n"
MIXED = TOP + "Content-Type: multipart/mixed; boundary=b\n\n"
BASE64 = "Content-Transfer-Encoding: base64\n\n"
PHOTO = "--b\nContent-Type: image/jpeg\n" + BASE64
PHOTO_LINE = "A" * 76 + "\r\n"
LONG_HTML = (
    f'<img src="data:image/png;base64,{PHOTO_LINE * 26_000}">'
    + "<p>Привет, мир и все люди:" * 19_000
)
ATTRIBUTES = " ".join(map("".join, product(ascii_lowercase, repeat=4)))[:1_040_000]
WROTE = "On 10 Mar 2025 18:02, League <league@example.com> wrote:\n"


def repeated(start: str, unit: str, end: str = "", codec: str = "utf-8") -> Shape:
    piece = unit.encode(codec)
    return lambda size: start.encode() + piece * (size // len(piece)) + end.encode()


def numbered(start: str, unit: str, end: str = "") -> Shape:
    """As `repeated`, with no two units alike."""
    step = len(unit.format("12345"))
    return lambda size: "".join(
        [start, *(unit.format(f"{n % 2**20:05x}") for n in range(size // step)), end]
    ).encode()


def encoded(kind: str, shape: Shape) -> Shape:
    top = f"{TOP}Content-Type: {kind}\n{BASE64}".encode()
    return lambda size: top + encodebytes(shape(size * 57 // 77))


def labelled(charset: str) -> str:
    return f"{TOP}Content-Type: text/plain; charset={charset}\n\n"


def nested(levels: int) -> str:
    return "".join(f"Content-Type: multipart/mixed; boundary={n}\n\n--{n}\n" for n in range(levels))


SHAPES = {
    "orders": repeated(TEXT, "Score 0-0 OFF=Wasp DEF=Stop\n"),
    "blank lines": repeated(TEXT, "\n"),
    "tiny lines": repeated(TEXT, "a\n"),
    "one line": repeated(TEXT, "a"),
    "spaces": repeated(TEXT + "a", " "),
    "accents": repeated(TEXT + "a", "\u0301\u0316"),
    "quote marks": repeated(TEXT, "> "),
    "tails": repeated(TEXT, "> " + "word " * 12 + "\ntail\n"),
    "attributions": repeated(TEXT, WROTE + "> a\n"),
    "colons": repeated(TEXT, "a:\n"),
    "header blocks": repeated(TEXT, "From: a@b\n"),
    "addresses": repeated(TEXT, "<a@" * 90 + " wrote:\n"),
    "banners": repeated(TEXT, "-- forwarded by "),
    "dashes": repeated(TEXT, "-"),
    "markers": repeated(TEXT, f"{WROTE}{OPENING}\n{CLOSING}\n{CLOSING}\n"),
    "flowed": repeated(TOP + "Content-Type: text/plain; format=flowed\n\n", "a \n"),
    "base64": repeated(TOP + "Content-Transfer-Encoding: base64\n\n", "YQ==\n"),
    "soft breaks": repeated(TOP + "Content-Transfer-Encoding: quoted-printable\n\n", "a= \n"),
    "csv": repeated(TOP + "Content-Type: text/csv\n\n", ',"a""'),
    "headers": repeated(TOP, "a:\n"),
    "folded header": repeated(TOP + "Subject: a\n", " \n"),
    "recipients": repeated(TOP + "Cc: ", "a@b,("),
    "parameters": repeated(MIXED, "--b\nContent-Type: a/b; name=" + "a " * 3000 + "\n\n"),
    "file names": repeated(MIXED, f"--b\nContent-Type: a/b; name={'=?x?q?=FF=FE?=.' * 260}\n\n"),
    "padded parts": repeated(
        MIXED, "--b\nContent-Transfer-Encoding: base64\n\n" + "YQ==\n" * 27_000
    ),
    "parts": repeated(MIXED, "--b\n\n"),
    "false boundaries": repeated(MIXED + "--b\n\n", "--\n"),
    "nested parts": repeated(TOP, nested(60)),
    "text under 50 levels": repeated(TOP + nested(50) + "\n", "\n"),
    "nested mail": repeated(TOP, "Content-Type: message/rfc822\n\n"),
    "nested html": repeated(HTML, "<div>"),
    "nested quotes": repeated(HTML + "a" * 999, "<blockquote>"),
    "stray end tags": repeated(HTML, "<b><p></i>"),
    "unclosed tags": repeated(HTML, '<a b="'),
    "unclosed styles": repeated(HTML, "<style>"),
    "entities": repeated(HTML, "&a"),
    "html lines": repeated(HTML, "a<br>"),
    "preformatted lines": repeated(HTML + "<pre>", "\f\n&#10;"),
    "table cells": repeated(HTML + "<table>", "<td>a"),
    "different tags": numbered(HTML, "<a{0} style={0}>"),
    "attributes": numbered(HTML + "<a", " {}", ">"),
    "reopened tags": numbered(HTML, "<b a={}><p>x"),
    "long style": repeated(HTML + "<blockquote style=", "border-left-", ">a"),
    "pasted picture": repeated(HTML + '<img src="data:image/png;base64,', PHOTO_LINE, '">'),
    "one photo": repeated(MIXED + "--b\n\nHELP\n" + PHOTO, PHOTO_LINE),
    "many photos": repeated(MIXED + "--b\n\nHELP\n", PHOTO + PHOTO_LINE * 2000),
    "photo under 49 levels": repeated(TOP + nested(49) + PHOTO[4:], PHOTO_LINE),
    "photo of blank lines": repeated(MIXED + PHOTO, "\n"),
    "photo of dashes": repeated(TOP + nested(49) + PHOTO[4:], "--\n\n"),
    "photo and text": repeated(MIXED + "--b\n\n" + "Ab: 1 2 3\n" * 19_000 + PHOTO, PHOTO_LINE),
    "photo and long html": repeated(
        f"{MIXED}--b\nContent-Type: text/html\n\n{LONG_HTML}\n{PHOTO}", PHOTO_LINE
    ),
    "photo and attributes": repeated(
        f"{MIXED}--b\nContent-Type: text/html\n\n<a {ATTRIBUTES}>\n{PHOTO}", PHOTO_LINE
    ),
    "words in a header": repeated(TOP + "Cc: ", "ab "),
    "saved with a BOM": repeated("\ufeff" + MIXED + PHOTO, PHOTO_LINE),
    "saved as UTF-16": lambda size: repeated(TEXT, "a")(size // 2).decode().encode("utf-16"),
    "attached mail": encoded("message/rfc822", repeated(MIXED + PHOTO, PHOTO_LINE)),
    "encoded lines": encoded("text/plain", repeated("", "\n")),
    "unlabelled file": encoded("text/csv", repeated("", "é\x81,", codec="latin-1")),
    "carriage returns": repeated(TEXT, "\r"),
    "ligatures": repeated(TEXT, "\ufdfa"),
    "one foreign line": repeated(labelled("cp1251") + "a\t", "я", codec="cp1251"),
    "foreign lines": repeated(labelled("cp1251"), "я" * 50 + ":\n", codec="cp1251"),
    "long attributions": repeated(TEXT, "a@" * 24 + "1:\n"),
    "near commands": numbered(TEXT, "STANDING{}\n"),
    "quoted semicolons": repeated(
        MIXED, '--b\nContent-Type: text/plain; name="charset format' + ";" * 760 + "\n\n"
    ),
    "long boundaries": numbered(
        MIXED, "--b\nContent-Type: multipart/mixed; boundary={}" + "." * 2000 + "\n\n"
    ),
    "unclosed words": repeated(MIXED, f"--b\nContent-Type: a/b; name={'=?x?q?' * 400}\n\n"),
    "attached headers": repeated(MIXED, "--b\nContent-Type: text/csv\n\n" + "a:\n" * 290),
    "references": repeated(TOP + "References: ", "<a@b>", "\n\nHELP"),
    "bounce": repeated(TOP + "Content-Type: multipart/report; boundary=b\n\n--b\n\n", "550 \n"),
}


def is_refused(raw: bytes) -> bool:
    try:
        read_body(raw)
    except TooBig:
        return True
    return False


def write_messages(name: str, folder: Path) -> list[tuple[Path, int, bool]]:
    """Saves a shape at each of its sizes. Returns the file, its size and whether it is refused."""
    shape, largest = SHAPES[name], MAX_MESSAGE_BYTES - len(SHAPES[name](0)) - 100
    under, over = 1, largest + 1000
    while over > under * 1.02 + 1:
        middle = max(under + 1, round((under * over) ** 0.5))
        under, over = (under, middle) if is_refused(shape(middle)) else (middle, over)
    written = []
    for number, size in enumerate((under, over, largest)):
        (file := folder / f"{number}.eml").write_bytes(raw := shape(size))
        written.append((file, len(raw), is_refused(raw)))
    return written


def run_pbem(home: Path, *arguments: object) -> tuple[float, float]:
    """The processor seconds and the peak megabytes of one command, which must not complain."""
    settings = {name: value for name, value in os.environ.items() if not name.startswith("PBEM_")}
    command = [PBEM, "--home", home, *map(str, arguments)]
    quiet = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=settings, **quiet) as process:
        complaint = process.stderr.read().decode()
        _, status, used = os.wait4(process.pid, 0)
    if status or complaint:
        sys.exit(f"FAILED: pbem {arguments[0]}: {complaint}")
    megabytes = used.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return used.ru_utime + used.ru_stime, megabytes


def deliver(home: Path, file: Path) -> tuple[float, float]:
    """Delivers to a copy of the installation, so that no mail is a duplicate or past a cap."""
    with TemporaryDirectory(prefix="pbem-bench-") as copy:
        return run_pbem(shutil.copytree(home, Path(copy, "home")), "deliver", file)


def main(folder: Path) -> bool:
    names = sys.argv[1:] or list(SHAPES)
    if strays := set(names) - set(SHAPES):
        sys.exit(f"There is no shape {strays.pop()!r}. Choose from: {', '.join(SHAPES)}.")
    home, short = folder / "home", folder / "short.eml"
    run_pbem(home, "init", "--address", "league@example.com", "--commissioner", "boss@example.com")
    run_pbem(home, "league", "create", "spring", "--game", "bloodbowl")
    short.write_text(TEXT + "HELP\n")
    usual, megabytes = min(deliver(home, short) for _ in range(3))
    print(f"A short mail takes {usual:.2f} s and {megabytes:.0f} MB. Times below are extra.")
    missed = []
    # Messages are made in another process, since a child's peak memory starts from its parent's.
    with ProcessPoolExecutor(max_workers=1, max_tasks_per_child=1) as pool:
        for name in names:
            cells = []
            for file, size, refused in pool.submit(write_messages, name, folder).result():
                seconds, megabytes = deliver(home, file)
                seconds = max(0, seconds - usual)
                fate = "refused" if refused else "read"
                cells.append(f"{size // 1024:>8,} KB {fate:7} {seconds:4.2f} s {megabytes:3.0f} MB")
                missed += [name] * (seconds > MOST_SECONDS or megabytes > MOST_MEGABYTES)
            print(f"{name:22}{''.join(cells)}{'  MISSED' * (name in missed)}", flush=True)
    return not missed


if __name__ == "__main__":
    with TemporaryDirectory(prefix="pbem-bench-") as scratch:
        sys.exit(not main(Path(scratch)))
