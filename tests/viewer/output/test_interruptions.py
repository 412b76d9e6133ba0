"""Ctrl-C, raised at seeded places in a picture, leaves later pictures right."""

import sys
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

import robots
import viewer

SIZE = (48, 32)
CAMERA = viewer.Camera((0, 2, 9), (0, 1, 0))


def interrupted(function, line):
    """Call it with Ctrl-C before the nth line that it runs in the viewer. Returns how many lines it reached."""
    lines, folder, tracer = 0, str(Path(viewer.__file__).parent), sys.gettrace()

    def trace(frame, event, _):
        nonlocal lines
        # Python handles no signal between a block's last line and the `with` line's clean-up.
        source = "" if event != "line" else frame.f_code.co_filename
        if source.startswith(folder) and not source.endswith("context.py") and (lines := lines + 1) == line:
            raise KeyboardInterrupt
        return trace if frame.f_code.co_filename.startswith(folder) else None

    sys.settrace(trace)
    try:
        with suppress(KeyboardInterrupt):
            function()
    finally:
        sys.settrace(tracer)
    return lines


@pytest.mark.parametrize(("quality", "tries"), [("full", 12), ("auto", 2)])
def test_after_the_crowd_changed(rig, quality, tries):
    crowd, random = robots.scene("wander", rig, 12), np.random.default_rng(0)
    with viewer.Offscreen(crowd, SIZE, quality) as screen, viewer.Offscreen(crowd, SIZE, quality) as witness:
        witness.render(CAMERA), screen.capture(CAMERA)
        lines = interrupted(lambda: screen.capture(CAMERA), 0)
        for line in random.integers(1, lines, tries):
            crowd.advance(0.1)
            crowd.set_appearance(colors=random.random((12, 3)))
            interrupted(lambda: screen.capture(CAMERA), line)
            expected, frame = witness.capture(CAMERA), screen.capture(CAMERA)
            assert np.array_equal(frame.color, expected.color), line
            assert np.array_equal(frame.ids, expected.ids), line


def test_in_the_first_frame_and_in_the_one_that_recovers(rig):
    crowd = robots.scene("grid", rig, 4)
    with viewer.Offscreen(crowd, SIZE, "full") as screen:
        lines, expected = interrupted(screen.render, 0), screen.render()
        for line in np.random.default_rng(0).integers(1, lines, 20):
            interrupted(screen.render, line)
        assert np.array_equal(screen.render(), expected)


@pytest.mark.parametrize("call", ["glBeginTransformFeedback", "glPixelStorei", "glBindBuffer", "glMapBufferRange"])
def test_just_after_a_call_to_the_driver_in_a_recording(rig, tmp_path, monkeypatch, call):
    crowd = robots.scene("grid", rig, 4)
    with viewer.Offscreen(crowd, SIZE, "full") as screen:
        expected = screen.render()
        from viewer.gl.opengl import GL

        def then_interrupt(*arguments, real=getattr(GL, call)):  # noqa: B008
            real(*arguments)
            if call != "glBindBuffer" or arguments[0] == GL.GL_PIXEL_PACK_BUFFER:
                monkeypatch.undo()
                raise KeyboardInterrupt

        monkeypatch.setattr(GL, call, then_interrupt)
        with pytest.raises(KeyboardInterrupt):
            viewer.record(crowd, tmp_path / "a.gif", duration=1, size=SIZE, quality="full")
        assert np.array_equal(screen.render(), expected)


@pytest.mark.parametrize(
    ("report", "change"),
    [
        ("placed", lambda crowd: crowd.place(crowd.positions * 0.5)),
        ("placed", lambda crowd: crowd.advance(0.2)),
        ("played", lambda crowd: crowd.play_animation("dance", 0, start=0.4)),
        ("restyled", lambda crowd: crowd.set_appearance(colors=(1, 0, 0))),
        ("resized", lambda crowd: crowd.spawn([(0, 0, 5)])),
    ],
)
def test_after_a_change_and_before_the_renderer_is_told(rig, monkeypatch, report, change):
    def interrupt(*_):
        raise KeyboardInterrupt

    crowd = robots.scene("patrol", rig, 4)
    crowd.advance(3)
    with viewer.Offscreen(crowd, SIZE, "full") as screen:
        screen.render(CAMERA)
        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(f"viewer.render.crowd_buffers._Staleness.{report}", interrupt)
            change(crowd)
        with viewer.Offscreen(crowd, SIZE, "full") as witness:
            assert np.array_equal(screen.render(CAMERA), witness.render(CAMERA))
