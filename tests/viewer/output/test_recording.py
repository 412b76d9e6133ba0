import os
import resource
import signal
from pathlib import Path

import av
import numpy as np
import pytest
from PIL import Image

import robots
import viewer
from viewer.output.files import new_file
from viewer.output.frames import frame_writer, names_a_still, numbered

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


@pytest.mark.parametrize("name", ["a.mp4", "a.gif", "a_%d.png"])
@pytest.mark.parametrize("source", ["on_frame", "camera", "controller"])
@pytest.mark.parametrize("error", [FileNotFoundError(2, "gone", "tracks.csv"), av.InvalidDataError(1, "their video")])
def test_a_callbacks_error_is_not_blamed_on_the_output(rig, tmp_path, name, source, error):
    crowd = robots.scene("grid", rig, 1)

    def fail(*_):
        if crowd.time > 0.15:
            raise error
        return viewer.Camera()

    crowd.controllers += [fail] * (source == "controller")
    callbacks = {} if source == "controller" else {source: fail}
    with pytest.raises(type(error)) as raised:
        viewer.record(crowd, tmp_path / name, duration=1, fps=10, size=(16, 16), quality="full", **callbacks)
    assert raised.value is error
    assert sorted(os.listdir(tmp_path)) == ["a_0.png", "a_1.png"] * name.endswith("png")


def test_a_frame_that_is_lost_does_not_pass_its_number_on(rig, tmp_path, monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    fetches = iter([interrupt, lambda: np.zeros((8, 8, 4), np.uint8)])
    monkeypatch.setattr(viewer.Offscreen, "_render_later", lambda *_: next(fetches))
    with pytest.raises(KeyboardInterrupt):
        record(rig, tmp_path / "%d.png")
    assert not os.listdir(tmp_path)


@pytest.mark.parametrize("name", ["a.mp4", "a.gif", "a.png"])
@pytest.mark.parametrize("all_renaming_fails", [False, True])
def test_a_render_is_kept_when_a_player_has_the_old_file_open(rig, tmp_path, monkeypatch, name, all_renaming_fails):
    def as_on_windows(self, target, replace=Path.replace):
        if all_renaming_fails or target.name == name:
            raise PermissionError(13, "Access is denied")
        return replace(self, target)

    record(rig, path := tmp_path / name, duration=0)
    expected = path.read_bytes()
    path.write_text("old")
    monkeypatch.setattr(Path, "replace", as_on_windows)
    with pytest.raises(OSError, match="open in another program") as raised:
        record(rig, path, duration=0)
    [kept] = set(tmp_path.iterdir()) - {path}
    assert (path.read_text(), kept.read_bytes()) == ("old", expected)
    assert str(raised.value).endswith(str(kept))
    assert all_renaming_fails or kept.name == f"a-001{path.suffix}"


@pytest.mark.parametrize("seed", range(3))
def test_a_gif_keeps_colours_of_one_pixel_in_one_frame(tmp_path, seed):
    random = np.random.default_rng(seed)
    frames = random.integers(90, 150, (20, 48, 48, 4), np.uint8)
    corners = [(red, green, blue) for red in (0, 255) for green in (0, 255) for blue in (0, 255)]
    frames[random.permutation(20)[:8], random.integers(48, size=8), random.integers(48, size=8), :3] = corners
    with frame_writer(tmp_path / "a.gif", (48, 48), 10, range(20)) as write:
        for frame in frames:
            write(frame)
    with Image.open(tmp_path / "a.gif") as gif:
        errors = np.abs([gif.seek(k) or np.asarray(gif.convert("RGB"), int) for k in range(20)] - frames[..., :3])
    assert errors.max() <= 16
    assert errors.mean() < 4


@pytest.mark.parametrize("name", ["50%done", "50%do", "my%data", "100%5days", "50%20d", "50%", "5%été", "%dé_%s/a"])
def test_a_percent_sign_can_be_text(name):
    assert names_a_still(Path(f"{name}.png"))


@pytest.mark.parametrize(
    ("name", "seventh"),
    [
        ("%d", "7"),
        ("a%4d", "a0007"),
        ("a%0d", "a7"),
        ("cam2%d_b", "cam27_b"),
        ("a%dL", "a7L"),
        ("a%dleft", "a7left"),
        ("50%done", "50%done_0007"),
        ("my%data_%d", "my%data_7"),
        ("a%03dleft", "a007left"),
        ("50%done_%02d", "50%done_07"),
        ("50%done_##", "50%done_07"),
    ],
)
def test_number_patterns(name, seventh):
    assert numbered(Path(f"{name}.png"), 7) == Path(f"{seventh}.png")
