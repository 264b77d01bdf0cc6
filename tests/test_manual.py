"""The manual's example mails, commands and files are run as they are printed."""

import re
import shlex
import shutil
import tomllib
from datetime import timedelta
from pathlib import Path

import pytest

from pbem.engine.catalogue import find_game, installed_games
from pbem.engine.dice import Dice
from pbem.engine.reading import lines_of
from pbem.installation.settings import Settings
from pbem.server import scrimmages
from pbem.templating.guide import guide_to
from tests.world import ANN, BOB, BOSS, LEAGUE, World, run_pbem

ROOT = Path(__file__).parent.parent
PAGES = ["README.md", *sorted(str(path.relative_to(ROOT)) for path in ROOT.glob("docs/**/*.md"))]
COMMISSIONER, REPORTS = "docs/commissioner.md", "docs/reports.md"

# These run for ever, take long, install a service or reach a server that is only an example.
# Other tests run them.
ONLY_READ = re.compile(r"\b(serve|demo|autostart)\b|postgresql://|--provider|--imap-url")


def blocks(page, language):
    found = re.findall(r"^```(\w*)\n(.*?)^```", (ROOT / page).read_text(), re.DOTALL | re.MULTILINE)
    return [text for tag, text in found if tag == language]


def pages_with(language):
    return [page for page in PAGES if blocks(page, language)]


def commands_in(page):
    """The arguments of each pbem command, with absolute paths made relative."""
    script = "".join(blocks(page, "sh")).replace("\\\n", "").replace("$(date +%F)", "2027-01-22")
    lines = re.findall(r"^(?:pbem|\./run(?! test)) ([^<\n]*)", script, re.MULTILINE)
    words = [shlex.split(line, comments=True) for line in lines]
    return [[Path(word).name if word.startswith("/") else word for word in one] for one in words]


def anchors_of(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES)
def test_every_link_leads_somewhere(page):
    for file, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", (ROOT / page).read_text()
    ):
        target = (ROOT / page).parent / file if file else ROOT / page
        assert target.exists(), file
        assert not anchor or anchor in anchors_of(target), f"{file}#{anchor}"


@pytest.mark.parametrize("page", [page for page in PAGES if commands_in(page)])
def test_the_commands_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    if (sides := (ROOT / page).with_suffix("")).is_dir():
        shutil.copytree(sides, tmp_path, dirs_exist_ok=True)
    addresses = ["--address", LEAGUE, "--commissioner", BOSS]
    commands = commands_in(page)
    if not any("init" in words for words in commands):
        assert run_pbem("init", *addresses)[0] == 0
    for words in commands:
        if ONLY_READ.search(" ".join(words)):
            words = [*words, "--help"]
        elif words == ["init"]:
            words = [*words, *addresses]  # in place of its questions
        elif "--search" in words and "games/" in str(page):
            words = [*words, "--help"]  # the lab's own page runs the same options
        elif "--search" in words:
            words = [*words, "--matches", "10", "--jobs", "1"]
        elif words[0] in ("simulate", "balance"):
            words = [*words, "--games", "2", "--jobs", "1"]
        status, printed = run_pbem(*words)
        assert status == 0, f"pbem {shlex.join(words)}\n{printed}"


@pytest.mark.parametrize("page", [page for page in pages_with("mail") if page != COMMISSIONER])
def test_the_mails_are_taken(page, world, monkeypatch):
    monkeypatch.setattr(scrimmages, "SECONDS_OF_PLAY", 0)
    key = {"federation": "shockwave"}.get(Path(page).stem, Path(page).stem)
    game = find_game(key if key in installed_games() else "bloodbowl").from_preset()
    for number, mail in enumerate(blocks(page, "mail")):
        with World(world.home.with_name(f"home {number}"), copy_of=world) as fresh:
            slug, rest = re.match(r"(?:JOIN (\w+)\n)?(.*)", mail, re.DOTALL).groups()
            preset = "balanced" if re.search("DISCARD|PROTECT|WORK=", mail) else "classic"
            fresh.run("league", "create", slug or "spring", "--game", game.key, "--preset", preset)
            if game.read_sign_up(lines_of(rest), Dice(1)).found:
                assert "Welcome" in fresh.join(ANN, rest, slug or "spring").subject, mail
            else:
                assert re.match("Orders in|Scrimmage: ", answer_to(fresh, game, mail).subject), mail


def answer_to(world, game, orders):
    stable = blocks("docs/federation.md", "mail")[0].partition("\n")[2]
    world.join(ANN, stable if "\nFOR " in orders else guide_to(game).sign_up)
    world.run("league", "fill", "spring", "4")
    world.run("league", "start", "spring")
    world.reply(ANN, orders)
    scrimmages.play_scrimmages(world.installation)
    return world.latest(ANN)


@pytest.mark.parametrize("page", [page for page in pages_with("toml") if page != REPORTS])
def test_the_settings_are_valid(page):
    for text in blocks(page, "toml"):
        written = tomllib.loads(text)
        settings = Settings(address=LEAGUE, commissioner=BOSS, **written)
        assert settings.model_fields_set >= set(written)


def test_every_setting_is_listed():
    page = (ROOT / "docs" / "setup.md").read_text()
    assert not [name for name in Settings.model_fields if f"`{name}`" not in page]


def test_the_commissioners_mail_is_taken(world):
    start_a_season(world)
    (mail,), deadline = blocks(COMMISSIONER, "mail"), world.deadline
    world.confirmed(BOSS, mail)
    assert world.deadline == deadline + timedelta(days=2)
    with world.season() as season:
        assert season.options.reminder_hours == 48


def test_the_example_of_commentary_is_used(world):
    (phrases,) = blocks(REPORTS, "toml")
    (folder := world.home / "templates" / "bloodbowl").mkdir(parents=True)
    (folder / "commentary.toml").write_text(phrases)
    start_a_season(world)
    assert any("Peep!" in mail for mail in world.play())


def start_a_season(world):
    world.open_league()
    world.join(ANN)
    world.join(BOB)
    world.run("league", "start", "spring")


def test_the_example_of_an_import_is_taken(world):
    world.open_league()
    (sheet,) = blocks("docs/seasons.md", "csv")
    (file := world.home / "coaches.csv").write_text(sheet)
    world.run("league", "import", "spring", file)
    with world.season() as season:
        assert list(season.names.values()) == ["Ash Vale", "Cinder Cats"]
