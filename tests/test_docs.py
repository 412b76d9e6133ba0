"""The Python in the manual runs as it is written, and its links lead somewhere."""

import re
import shutil
from pathlib import Path

import pytest
from support.gltf_files import QUARTER_TURN, arm
from support.live_window import LiveWindow, virtual_display

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
EXAMPLES = {
    f"{page.stem}-{index}": code
    for page in PAGES
    for index, code in enumerate(re.findall(r"```python\n(.*?)```", page.read_text(encoding="utf-8"), re.DOTALL))
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_example(name, tmp_path, monkeypatch):
    code = EXAMPLES[name]
    (tmp_path / "docs").mkdir()
    shutil.copy(ROOT / "docs" / "quadruped.xml", tmp_path / "docs")
    if re.search(r"^(with )?viewer\.(show|launch)\(", code, re.MULTILINE):
        with virtual_display() as display, LiveWindow(display, tmp_path, script=code) as window:
            assert window.report().visible > 0
    else:
        assert "\nassert " in code
        monkeypatch.chdir(tmp_path)
        hero = arm()  # stands in for the reader's own character
        hero.clip("walk", (1, "rotation", [0, 0.5, 1], [(0, 0, 0, 1), QUARTER_TURN, (0, 0, 0, 1)]))
        hero.write(tmp_path, "hero.glb")
        exec(code, {})


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
