from robots.formats.table import KIT, formats_for
from viewer.app.browser import Browser


def test_it_lists_folders_and_what_the_table_of_formats_reads(tmp_path):
    readable = [f"B{end.upper()}" for kind in formats_for("character") if kind is not KIT for end in kind.suffixes]
    for name in (*readable, "hierarchy.txt", "run.csv", "notes.md", "skin.png", ".hidden.glb"):
        (tmp_path / name).touch()
    (tmp_path / "zoo").mkdir()
    browser = Browser()
    browser.enter(tmp_path)
    assert [entry.name for entry in browser.entries] == ["zoo", *sorted(readable), "hierarchy.txt", "run.csv"]
    for name in ("B.X", "B.GLB", "B.DAE", "B.X"):
        browser.choose(name, adding=True)
    assert browser.paths == [tmp_path / "B.DAE", tmp_path / "B.GLB"]


def test_a_typed_path_is_entered_opened_or_refused(tmp_path):
    (tmp_path / "my models").mkdir()
    (hero := tmp_path / "my models" / "hero.download").touch()
    browser = Browser()
    assert (browser.go_to(f'"{hero.parent}" '), browser.go_to(hero.name)) == ([], [hero])
    for wrong in ("missing.glb", "x" * 5000, "~nobody-at-all/x"):
        assert (browser.go_to(wrong), browser.folder, wrong in browser.error) == ([], hero.parent, True)
    assert (browser.go_to(".."), browser.folder, browser.error) == ([], tmp_path, "")
