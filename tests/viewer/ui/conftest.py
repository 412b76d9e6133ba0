from functools import partial

import pytest
from support.live_window import LiveWindow, virtual_display


@pytest.fixture(scope="session")
def display():
    with virtual_display() as name:
        yield name


@pytest.fixture
def launch(display, tmp_path):
    return partial(LiveWindow, display, tmp_path)
