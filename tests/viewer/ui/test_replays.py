from itertools import combinations

import numpy as np
import PIL.Image
import pytest

import robots
import viewer
from viewer.world.camera import View

ROWS = "\n".join(f"{agent} {frame} {frame / 10} {agent}" for agent in (0, 2) for frame in range(41))


def overlap(a, b):
    return min(a[2], b[2]) > max(a[0], b[0]) and min(a[3], b[3]) > max(a[1], b[1])


def test_scrub_step_click_and_save(launch, tmp_path):
    (tmp_path / "run.txt").write_text("id frame x y\n" + ROWS)
    camera = viewer.Camera((0, 1, 9), (0, 1, 0), 45)
    flags = "--data-fps", 10, "--unit", "m", "--eye", "0,1,9", "--target", "0,1,0", "--fov", 45, "--size", "900x500"
    with launch("play", "run.txt", *flags) as window:
        assert not {"Play a clip", "Crowd", "Stress test", "Tint"} & window.report().widgets.keys()
        window.x("key", "space")
        window.drag("scrubber", (899, 10))
        assert window.report().replay_time == 4
        window.enter("clock", "1.25")
        window.click("Step back")
        window.x("key", "Left")
        assert window.report().replay_time == pytest.approx(1.1)
        window.click(View(camera, (900, 500)).project(np.array([(1.1, 1.2, -2)]))[0][0].tolist())
        assert window.report().selected == [1]
        window.x("key", "p")
        window.until(lambda report: "Saved" in (report.notice or ""))
        for size in ((900, 500), (400, 300)):
            window.resize(*size)
            panels = window.report().panels
            assert "timeline" in panels
            assert not any(overlap(a, b) for a, b in combinations(panels.values(), 2))
    replay = robots.Replay(robots.read_tracks(tmp_path / "run.txt", fps=10, unit="m"))
    replay.seek(1.1)
    viewer.record(replay, tmp_path / "still.png", duration=0, camera=camera, size=(900, 500))
    ours, theirs = (
        np.array(PIL.Image.open(tmp_path / name))[:70, :, :3] for name in ("screenshot-001.png", "still.png")
    )
    assert np.abs(ours.astype(int) - theirs).max() < 8


def test_a_dropped_file_is_asked_about_and_closed_again(launch, tmp_path):
    (path := tmp_path / "bare.txt").write_text(ROWS)
    with launch("-n", 2, "--size", "640x420") as window:
        window.report(dropping=[path])
        window.until(lambda report: "Columns" in report.widgets)
        window.frames(3)
        window.click("m")
        window.click("Rate")
        window.x("type", "10")
        window.enter("Columns", "id,frame,x,y")
        window.until(lambda report: report.replay_time is not None)
        window.frames(3)
        window.click("Close")
        assert window.until(lambda report: report.replay_time is None).visible == 2
