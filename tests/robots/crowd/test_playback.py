from dataclasses import dataclass

import numpy as np
import pytest
from numpy.testing import assert_allclose
from support.chains import chain_rig, random_clip, root_clip

import robots

DURATIONS = {"a": 1.0, "b": 0.37, "c": 2.5, "still": 0.0}


@pytest.fixture(scope="module")
def lifts():
    """In each clip the root's height is the clip's time, so a blend's height is a weighted mean of times."""
    clips = (root_clip(name, [0, end], translation=[(0, 0, 0), (0, end, 0)]) for name, end in DURATIONS.items())
    return chain_rig(*clips)


@dataclass
class Layer:
    clip: str | None = None
    time: float = 0.0
    speed: float = 1.0
    loop: bool = True
    share: float = 1.0

    def run(self, seconds):
        end, self.time = DURATIONS.get(self.clip, 0.0), self.time + seconds * self.speed
        self.time = self.time % end if self.loop and end else min(max(self.time, 0), end)


class Reference:
    """One robot, stepped plainly by the rules of play_animation."""

    def __init__(self):
        self.current, self.older, self.blend, self.age = Layer(), [], 0.0, 0.0

    @property
    def progress(self):
        return min(self.age / self.blend, 1) if self.blend else 1

    def weighted(self):
        return [(self.current, self.progress)] + [(layer, layer.share * (1 - self.progress)) for layer in self.older]

    def play(self, clip, blend, loop, speed, start, restart):
        if clip == self.current.clip and not restart:
            self.current.loop, self.current.speed = loop, speed
            return
        kept = sorted(self.weighted(), key=lambda pair: -pair[1])[:3]
        for layer, weight in kept:
            layer.share = weight / sum(weight for _, weight in kept)
        self.older, self.blend, self.age = [layer for layer, _ in kept], blend, 0.0
        self.current = Layer(clip, start, speed, loop)
        self.current.run(0)

    def advance(self, seconds):
        self.age += seconds
        for layer in (self.current, *self.older):
            layer.run(seconds)


def crowd_of(rig, count):
    crowd = robots.Crowd(rig)
    crowd.spawn(np.zeros((count, 3)))
    return crowd


@pytest.mark.parametrize("seed", range(6))
def test_random_commands_match_the_reference(lifts, seed):
    random, crowd, models = np.random.default_rng(seed), crowd_of(lifts, 4), [Reference() for _ in range(4)]
    for _ in range(50):
        ids = random.permutation(4)[: random.integers(5)]
        clip, blend = str(random.choice(list(DURATIONS))), random.uniform(0.1, 1) * (random.random() < 0.9)
        loop, restart = random.random() < 0.6, random.random() < 0.3
        speeds, starts = random.choice([0, 1, 2.3], len(ids)), random.uniform(-1, 3, len(ids))
        crowd.play_animation(clip, blend, loop, ids=ids, speed=speeds, start=starts, restart=restart)
        for robot, speed, start in zip(ids, speeds, starts, strict=True):
            models[robot].play(clip, blend, loop, speed, start, restart)
        crowd.advance(seconds := random.uniform(0.01, 0.2))
        for robot, model in zip(crowd, models, strict=True):
            model.advance(seconds)
            now = model.current
            assert robot.clip == now.clip
            assert (robot.time, robot.blend_progress) == pytest.approx((now.time, model.progress), abs=1e-6)
            assert robot.finished == (not now.loop and now.time == DURATIONS[now.clip])
            height = sum(layer.time * weight for layer, weight in model.weighted())
            assert (robot.vertices() - lifts.vertices())[0, 1] == pytest.approx(height, abs=1e-4)


def test_a_call_during_a_blend_starts_from_the_pose_on_screen():
    random = np.random.default_rng(0)
    crowd = crowd_of(chain_rig(*(random_clip(random, name, 2) for name in "abc"), bones=2), 1)
    for clip in "abc":
        before = crowd[0].vertices()
        crowd.play_animation(clip, 1.0)
        assert_allclose(crowd[0].vertices(), before, atol=1e-5)
        crowd.advance(0.4)


def test_sixty_sixtieths_finish_a_one_second_clip(lifts):
    crowd = crowd_of(lifts, 1)
    crowd.advance(86_400)
    crowd.play_animation("a", 1.0, loop=False)
    for _ in range(60):
        assert not crowd.finished[0]
        crowd.advance(1 / 60)
    assert (crowd.finished[0], crowd[0].blend_progress) == (True, 1)


def test_a_repeated_id_takes_its_last_value(lifts):
    crowd = crowd_of(lifts, 2)
    crowd.play_animation("c", 0)
    crowd.play_animation("c", ids=[0, 1, 0], speed=[2, 0.5, 1])
    crowd.advance(1)
    assert_allclose(crowd.clip_times, [1, 0.5])


def test_a_repeated_id_in_a_long_list_is_commanded_once(lifts):
    crowd = crowd_of(lifts, 70_000)
    starts = np.linspace(0, 2, 70_001)
    crowd.play_animation("c", ids=np.append(np.arange(70_000), 0), start=starts)
    assert_allclose(crowd.clip_times, [2, *starts[1:-1]])
