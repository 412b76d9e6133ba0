import resource
import signal

import av
import numpy as np
import pytest
from PIL import Image

import robots
import viewer
from viewer.output.files import new_file
from viewer.output.frames import numbered

SIZE = (96, 64)


def record(rig, path, **options):
    viewer.record(robots.scene("wander", rig, 5), path, **{"size": SIZE, "duration": 0.4, "fps": 10} | options)


def test_a_range_equals_the_same_frames_of_a_whole_run(rig, tmp_path):
    record(rig, tmp_path / "whole_###.png", duration=1)
    record(rig, tmp_path / "part_%03d.png", start=0.7, duration=0.3)
    assert sorted(path.name for path in tmp_path.glob("part*")) == ["part_007.png", "part_008.png", "part_009.png"]
    whole = [(tmp_path / f"whole_00{frame}.png").read_bytes() for frame in (7, 8, 9)]
    assert whole == [path.read_bytes() for path in sorted(tmp_path.glob("part*"))]
    assert len(set(whole)) == 3


def test_on_frame_gets_exact_steps(rig, tmp_path):
    calls = []
    record(rig, tmp_path / "a.gif", fps=30, on_frame=lambda crowd, seconds: calls.append((crowd.time, seconds)))
    assert np.array(calls) == pytest.approx(np.array([(frame / 30, 1 / 30) for frame in range(12)]))
    with Image.open(tmp_path / "a.gif") as gif:
        assert sum(gif.seek(frame) or gif.info["duration"] for frame in range(gif.n_frames)) == 400


def test_mp4_keeps_the_picture_and_its_name_is_only_a_name(rig, tmp_path):
    record(rig, tmp_path / "rtmp:%d.mp4")
    record(rig, tmp_path / "still.png", duration=0)
    with (tmp_path / "rtmp:%d.mp4").open("rb") as file, av.open(file) as video:
        frames = [frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)]
    assert len(frames) == 4
    assert np.abs(frames[0] - np.asarray(Image.open(tmp_path / "still.png"), int)).mean() < 5


def test_transparent_png(rig, tmp_path):
    record(rig, tmp_path / "a.png", duration=0, transparent=True)
    assert Image.open(tmp_path / "a.png").getchannel("A").getextrema() == (0, 255)


@pytest.mark.parametrize(
    ("name", "options", "word"),
    [
        ("a.mp4", {"size": (97, 64)}, "98x64"),
        ("a.mp4", {"size": (16384, 2), "transparent": True}, "only PNG"),
        ("a.gif", {"fps": 60}, "at most 50"),
        ("a.gif", {"duration": 1e5}, "too long"),
        ("a.avi", {}, ".mp4"),
        ("no/a.png", {}, "does not exist"),
    ],
)
def test_what_cannot_be_written_is_refused_first(rig, tmp_path, name, options, word):
    with pytest.raises(OSError, match=word):
        record(rig, tmp_path / name, **options)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", ["a.mp4", "a.gif"])
def test_ctrl_c_keeps_the_old_file(rig, tmp_path, name):
    def interrupt(crowd, _):
        if crowd.time > 0.15:
            raise KeyboardInterrupt

    (tmp_path / name).write_text("old")
    with pytest.raises(KeyboardInterrupt):
        record(rig, tmp_path / name, on_frame=interrupt)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("name", ["a.mp4", "a.gif", "a.png"])
def test_a_full_disk_keeps_the_old_file(rig, tmp_path, name):
    (tmp_path / name).write_text("old")
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)

    def fill_the_disk(*_):
        resource.setrlimit(resource.RLIMIT_FSIZE, (200, limits[1]))

    try:
        with pytest.raises(OSError, match=f"cannot write .*{name}"):
            record(rig, tmp_path / name, duration=0, on_frame=fill_the_disk)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


def test_an_encoder_failure_is_named(rig, tmp_path, monkeypatch):
    def fail(*_):
        raise av.InvalidDataError(1, "bad frame")

    monkeypatch.setattr(av, "VideoFrame", type("Frame", (), {"from_ndarray": fail}))
    with pytest.raises(OSError, match="encoder failed"):
        record(rig, tmp_path / "a.mp4")
    assert not list(tmp_path.iterdir())


def test_names(tmp_path):
    assert numbered(tmp_path / "100%d" / "take #2.png", 7) == tmp_path / "100%d" / "take #2_0007.png"
    (tmp_path / "shot-001.png").write_text("old")
    with new_file(tmp_path, "shot", ".png") as first, new_file(tmp_path, "shot", ".png") as second:
        assert (first.name, second.name) == ("shot-002.png", "shot-003.png")


@pytest.mark.parametrize("camera", [(1, 2, 3), np.ones(3), lambda seconds: (1, 2, 3)])
def test_a_point_is_not_a_camera(rig, tmp_path, camera):
    with pytest.raises(ValueError, match="Camera"):
        viewer.record(robots.scene("grid", rig, 1), tmp_path / "still.png", duration=0, camera=camera, size=(8, 8))
    assert not list(tmp_path.iterdir())
