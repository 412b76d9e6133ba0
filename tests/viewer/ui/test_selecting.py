import pytest
from PIL import Image

PIXEL = "stage.view.project(crowd[{}].vertices().mean(0)[None])[0][0]"


def test_one_robot_among_10_000_plays_alone(launch):
    with launch("-n", 10_000, "--clip", "idle") as window:
        window.click("Pause")
        window.click(window.ask(PIXEL.format(1250)))
        assert window.ask("np.flatnonzero(stage.selection.mask)") == [1250]
        window.click("dance")
        assert window.ask("np.flatnonzero(crowd.playing('dance'))") == [1250]
        window.x("key", "f")
        window.until("stage.view.distance < 8")


def test_box_scrub_colour_and_capture(launch, tmp_path):
    (tmp_path / "screenshot-001.png").write_text("old")
    with launch("-n", 16, "--size", "1001x720") as window:
        window.x("keydown", "shift")
        window.drag((340, 710), (990, 200))
        window.x("keyup", "shift")
        assert window.ask("[stage.selection.count, stage.director.target]") == [16, "Selected"]

        window.click("Pause")
        window.enter("timeline", "0.25")
        assert window.ask("crowd[stage.selection.chosen].time") == pytest.approx(0.25)
        for label in ("Skeleton", "Bones", "Clip"):
            window.click(label)
        assert window.ask("sum(count for _, _, count in stage.coloring.legend)") == 16

        window.click("Screenshot")
        window.click("Record")
        window.click("Stop")
    assert (tmp_path / "screenshot-001.png").read_text() == "old"
    assert Image.open(tmp_path / "screenshot-002.png").size == (1001, 720)
    assert (tmp_path / "recording-001.mp4").stat().st_size > 5000


def test_commanded_robots_are_held_and_one_can_be_driven(launch):
    with launch("-n", 6, "--scene", "wander", "--size", "900x720") as window:
        window.click("Loop")
        window.click("Then return")
        window.click("attack")
        assert window.ask("crowd.held.all()")
        window.until("not (crowd.held | crowd.playing('attack')).any()")

        window.click("Follow")
        window.x("keydown", "Up")
        window.until("crowd[stage.selection.chosen].clip == 'run'")
        window.x("keyup", "Up")
        window.until("crowd[stage.selection.chosen].clip == 'idle'")
        window.click("Release 1")
        assert not window.ask("crowd.held.any()")

        height = window.ask("stage.view.eye[1]")
        window.x("keydown", "e")
        window.until(f"stage.view.eye[1] > {height + 2}")
        window.x("keyup", "e")
