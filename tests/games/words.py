"""What every game's tests need of its commentary, its stored events and its playthroughs."""

import json
import os
import tomllib

from pbem.templating.templates import phrase


def template_of(game, name):
    return tomllib.loads((game.template_folder() / name).read_text("utf-8"))


def stored(events):
    """As a report gets them from the database."""
    return json.loads(json.dumps([event.record() for event in events]))


def rendered(line, event, word):
    """One phrase of the commentary. `word` draws from a list, by its name."""
    (record,) = stored([event])
    return phrase(line).render(record, word=word)


def check_playthrough(path, text):
    """After a change of rules, run with PBEM_REWRITE=1 and read the diff."""
    if os.environ.get("PBEM_REWRITE") == "1":
        path.write_text(text, "utf-8")
    assert text == path.read_text("utf-8")
