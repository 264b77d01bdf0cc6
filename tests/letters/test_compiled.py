"""The compiled templates that are kept between runs are never needed, and never mixed up."""

import tempfile

from pbem.templating.environment import TrustedEnvironment


def rendered(*, autoescape):
    template = TrustedEnvironment(autoescape=autoescape).get_template("mail/standing_orders.j2")
    return template.render(title="%s", standing={"<b>": []}, subheading=str, bullets=str).split()[0]


def test_text_and_html_are_kept_apart_and_damage_is_mended(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    for _ in range(2):
        assert (rendered(autoescape=False), rendered(autoescape=True)) == ("<b>", "&lt;b&gt;")
    kept = list(tmp_path.glob("*/pbem-*"))
    assert len(kept) == 2
    for file in kept:
        file.write_bytes(file.read_bytes()[:20])
    assert rendered(autoescape=True) == "&lt;b&gt;"


def test_a_temporary_folder_is_not_needed(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "missing"))
    assert rendered(autoescape=False) == "<b>"
