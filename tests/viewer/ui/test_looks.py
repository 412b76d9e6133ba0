"""What the real window shows: names, highlights, and panels at any size."""

import itertools

import numpy as np
from PIL import Image
from support.fonts import write_font
from support.gltf_files import QUARTER_TURN, arm


def test_names_take_glyphs_from_the_system_and_are_always_told_apart(launch, tmp_path, monkeypatch):
    write_font(tmp_path / "fonts" / "triangle.ttf", "歩")
    (tmp_path / "fonts" / "broken.ttf").write_text("no font")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    file, long = arm(), [f"Character_Attack_{side}_With_A_Heavy_Sword" for side in range(5)]
    for name in ("歩", "走", "跑", "Ходьба", "a\x1b", "a\x07", *long):
        file.clip(name, (1, "rotation", [0, 1], [(0, 0, 0, 1), QUARTER_TURN]))
    with launch(file.write(tmp_path), "-n", 1, "--size", "500x720") as window:
        report = window.until(lambda report: report.captions["歩"] == "歩")
        assert len(set(report.captions.values())) == 12
        assert report.captions["Ходьба"] == "Ходьба" and report.captions["走"] in ("走", "<8D70>")
        assert report.widgets["Keys"][1] < 700


def test_a_lit_button_stays_lit_under_the_pointer(launch):
    with launch("-n", 1, "--size", "400x720") as window:
        blueness = {}
        for label in ("Orbit", "Fly"):
            window.point_at(label)
            x, y = window.report().widgets[label]
            red, _, blue = window.picture().getpixel((round(x) - 28, round(y)))
            blueness[label] = blue - red
        assert blueness["Orbit"] > 2 * blueness["Fly"]


def test_the_selections_glow_is_on_the_screen_but_not_in_a_screenshot(launch, tmp_path):
    with launch("-n", 1, "--size", "320x240", "--eye", "0,1.2,4", "--target", "0,1.2,0") as window:
        window.x("key", "space", "key", "h")
        window.frames(3)
        window.x("key", "p")
        window.until(lambda report: "001" in report.notice)
        plain = np.array(window.picture())[:120]
        window.click((160, 115))
        window.x("key", "p")
        assert window.until(lambda report: "002" in report.notice).selected == [0]
        assert (np.array(window.picture())[:120] != plain).any(-1).sum() > 200
    first, second = (np.array(Image.open(path)) for path in tmp_path.glob("screenshot-*"))
    assert (first == second).all()


def test_panels_never_overlap_or_leave_the_window(launch):
    with launch("-n", 2, "--scene", "battle", "--size", "800x720") as window:
        window.click("Bones")
        window.enter("typed", "nan")
        for size in ((1280, 400), (1000, 300), (780, 240), (640, 480), (320, 240)):
            window.resize(*size)
            panels = window.report().panels
            assert len(panels) == (4 if size[0] >= 780 else 2)
            assert all(min(panel) >= 0 and panel[2] <= size[0] and panel[3] <= size[1] for panel in panels.values())
            for one, other in itertools.combinations(panels.values(), 2):
                assert (np.minimum(one[2:], other[2:]) <= np.maximum(one[:2], other[:2])).any(), (size, panels)
        assert "Inspector" in window.report().widgets


def test_resizing_ends_a_stress_test_and_the_picture_fills_the_window(launch):
    with launch("-n", 1, "--size", "400x720") as window:
        window.click("Stress test")
        window.click("Run the stress test")
        window.resize(600, 760)
        assert "changed size" in window.report().notice
        assert np.array(window.picture()).max(-1).min() > 0
