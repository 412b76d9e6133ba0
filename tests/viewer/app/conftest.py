import pytest

import robots
from viewer.app.state import ViewerState


@pytest.fixture
def pair(rig):
    """A state with 6 robots on the left, a wall, and 3 robots on the right."""
    left, right = robots.Crowd(rig), robots.Crowd(rig)
    left.spawn([(-2 - 2 * robot, 0, 0) for robot in range(6)])
    right.spawn([(2 + 2 * robot, 0, 0) for robot in range(3)])
    for crowd in (left, right):
        crowd.play_animation("idle", 0)
    return ViewerState([left, robots.Prop.walls([(0, -3), (0, 3)]), right])


@pytest.fixture
def run():
    """Takes a state through frames of 1/30 s, as the window does. `each` is called with every frame's seconds."""

    def frames(state, seconds, each=lambda seconds: None):
        for _ in range(round(30 * seconds)):
            state.pacing.real_seconds = 1 / 30
            each(1 / 30)
            state.advance(1 / 30)

    return frames
