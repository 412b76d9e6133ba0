import base64
import io
import re
from pathlib import Path

import numpy as np
import PIL.Image
import pytest
from support import props

import viewer
from viewer.output import notebook


def record(path, duration=0.2):
    return viewer.record(props.floor(1), path, duration=duration, fps=10, size=(32, 16))


@pytest.mark.parametrize(("name", "kind"), [("a.mp4", "video/mp4"), ("a.GIF", "image/gif")])
def test_a_video_is_embedded(tmp_path, name, kind):
    video = record(tmp_path / name)
    assert Path(video) == tmp_path / name and video._repr_png_() is None
    assert base64.b64decode(re.search(f'"data:{kind};base64,(.*?)"', video._repr_html_())[1]) == video.path.read_bytes()


@pytest.mark.parametrize(("duration", "names"), [(0, ["a.png"]), (0.2, ["a_0000.png", "a_0001.png"])])
def test_a_still_or_the_first_frame_is_embedded(tmp_path, duration, names):
    written = record(tmp_path / "a.png", duration)
    assert written.files == sorted(tmp_path.iterdir()) == [tmp_path / name for name in names]
    assert written._repr_png_() == Path(written).read_bytes() and written._repr_html_() is None


def test_a_huge_file_is_only_named_and_a_lost_one_is_no_error(tmp_path, monkeypatch):
    monkeypatch.setattr(notebook, "_MOST_EMBEDDED", 10)
    video = record(tmp_path / "a&b.gif")
    assert "a&amp;b.gif" in video._repr_html_() and "base64" not in video._repr_html_()
    video.path.unlink()
    assert video._repr_html_() is None


def test_a_frame_shows_its_colours():
    with viewer.Offscreen(props.floor(1), (32, 16)) as screen:
        frame = screen.capture()
    assert (np.asarray(PIL.Image.open(io.BytesIO(frame._repr_png_()))) == frame.color).all()
