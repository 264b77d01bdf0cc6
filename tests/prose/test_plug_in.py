"""A game outside pbem gets plain words from its words.toml alone."""

from pathlib import Path

from pbem.engine.reading import lines_of


def test_the_example_game_reads_plain_words(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parents[2] / "docs" / "tug-of-war")
    from pbem_tug import Orders, TugOfWar

    def read(text):
        reading = TugOfWar.from_preset().read_prose(lines_of(text), Orders("steady"), None)
        return reading.value, reading.is_guess

    assert read("let's go all out this week instead of steady") == (Orders("heave"), False)
    assert read("switch to haeve") == (Orders("heave"), True)
    assert read("should we heave?") == (None, False)
