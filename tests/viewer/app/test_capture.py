import numpy as np
import pytest

from viewer.app import capture


@pytest.mark.parametrize("mp4", [True, False])
@pytest.mark.parametrize(("height", "width"), [(1, 1), (1, 300), (300, 1), (2, 2), (3, 17)])
def test_a_tiny_window_is_recorded_or_refused(height, width, mp4, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(capture, "can_write_mp4", lambda: mp4)
    errors = []
    recorder = capture.Capture(lambda text, is_error: errors.append(is_error))
    recorder.toggle_recording()
    for _ in range(2):
        recorder.save(np.full((height, width, 4), 255, np.uint8))
    recorder.finish()
    too_small = min(height, width) < 2
    assert (errors, len(list(tmp_path.iterdir()))) == ([too_small], not too_small)
