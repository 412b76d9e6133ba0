import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import robots
from robots.animation.manager import AnimationManager
from robots.character.roles import roles_of
from robots.crowd.placement import rows_and_columns
from robots.crowd.view import CrowdView
from robots.geometry.transforms import TRANSLATION, compose
from robots.motion.avoidance import TEAM
from robots.scenes.catalog import SCENES


def least_gap(x, z):
    gaps = np.square(x[:, None] - x) + np.square(z[:, None] - z)
    np.fill_diagonal(gaps, np.inf)
    return gaps.min() ** 0.5


@pytest.mark.parametrize("name", SCENES)
def test_a_run_does_not_depend_on_the_frames(rig, name):
    even, uneven = (robots.scene(name, rig, 31, seed=2) for _ in range(2))
    even.advance(9.004)
    for seconds in np.random.default_rng(0).dirichlet(np.ones(300)) * 9.004:
        uneven.advance(seconds)
    assert uneven.positions == pytest.approx(even.positions, abs=1e-6)
    assert uneven.clip_times == pytest.approx(even.clip_times, abs=1e-6)


@pytest.mark.parametrize("name", SCENES)
@pytest.mark.parametrize("count", [0, 1, 2])
def test_tiny_crowds_may_grow_and_shrink(rig, name, count):
    crowd = robots.scene(name, rig, count)
    crowd.advance(0.3)
    crowd.spawn([(3, 0, 3), (6, 0, 3), (9, 0, 3)])
    crowd.advance(1)
    assert np.isfinite(crowd.positions).all()
    crowd.truncate(1)
    crowd.advance(0.3)
    assert len(crowd.positions) == 1


def test_height_and_ground(rig):
    crowd = robots.scene("grid", rig, 1, height=0.5)
    heights = crowd[0].vertices()[:, 1]
    assert (heights.min(), heights.max()) == pytest.approx((0, 0.5), abs=0.02)


@pytest.mark.parametrize("name", ["patrol", "wander", "battle"])
def test_robots_keep_apart_and_go_the_way_they_face(rig, name):
    crowd, path = robots.scene(name, rig, 60, seed=1), []
    for _ in range(200):
        crowd.advance(0.15)
        path.append(before := crowd.positions.copy())
        assert least_gap(before[:, 0], before[:, 2]) >= 0.6
        crowd.advance(1 / 60)
        x, _, z = (crowd.positions - before).T
        assert np.abs(x * np.cos(crowd.headings) - z * np.sin(crowd.headings)).max() < 0.005
    assert np.ptp(path, axis=0).max(1).min() > 2


def test_patrol_goes_25_metres_each_way(rig):
    crowd, path = robots.scene("patrol", rig, 4), []
    for _ in range(250):
        crowd.advance(0.2)
        path.append(crowd.positions[:, 0].copy())
    assert np.ptp(path, axis=0) == pytest.approx([25] * 4, abs=0.05)


def test_fountain_recycles_and_stays_above_ground(rig):
    crowd = robots.scene("fountain", rig, 50)
    for _ in range(30):
        crowd.advance(0.37)
        assert crowd.positions[:, 1].min() >= -1e-3
        assert np.median(crowd.positions[:, 1]) > 3


def test_deep_armies_mingle_and_part_without_touching(rig):
    crowd = robots.scene("battle", rig, 1501)
    red, blue = crowd.positions[0::2, 2].copy(), crowd.positions[1::2, 2].copy()
    assert red.max() < blue.min()
    fallen = np.zeros(len(crowd), bool)
    while crowd.time < 36:
        crowd.advance(0.1)
        fallen |= crowd.playing("die")
        assert least_gap(*crowd.positions[:, ::2].T.astype(np.float32)) >= 0.7
    assert (fallen[0:-1:2] != fallen[1::2]).all()


def test_battle_goes_round(rig):
    crowd = robots.scene("battle", rig, 12)
    machine, homes, seen = crowd.controllers[0], crowd.positions.copy(), set()
    while "return" not in seen or not machine.in_state("wait").all():
        crowd.advance(0.1)
        seen |= {name for name in machine.names if machine.in_state(name).any()}
        assert machine.in_state("die").sum() <= 6
        assert crowd.time < 60
    assert seen == set(machine.names)
    assert crowd.positions == pytest.approx(homes, abs=0.3)


def test_robots_strike_on_the_run_and_fall_only_when_a_blow_lands(rig):
    crowd = robots.scene("battle", rig, 60)
    machine, blow = crowd.controllers[0], crowd.controllers[1]._blow
    struck_running, fallen, falls_from = np.zeros(60, bool), np.zeros(60, bool), set()
    for _ in range(16 * 60):
        was_striking = machine.in_state("strike")
        crowd.advance(1 / 60)
        struck_running |= crowd.passed("attack", 0) & crowd.playing("run")
        falls, fallen = crowd.playing("die") & ~fallen, fallen | crowd.playing("die")
        assert crowd.passed("attack", blow.lands)[np.flatnonzero(falls) ^ 1].all()
        assert (np.linalg.norm(crowd.positions[falls] - crowd.positions[np.flatnonzero(falls) ^ 1], axis=1) < 1.5).all()
        falls_from |= set(was_striking[falls].tolist())
    assert struck_running.all() and fallen.sum() == 30 and falls_from == {False, True}


def test_a_battle_leaves_the_users_overlay_alone_until_it_strikes(rig):
    crowd = robots.scene("battle", rig, 8)
    crowd.play_overlay("wave", "right_shoulder", loop=True)
    while crowd.controllers[0].in_state("wait").any():
        crowd.advance(0.05)
    charging = np.flatnonzero(crowd.controllers[0].in_state("charge"))
    assert len(charging) and (CrowdView(crowd).layers(charging).weights[:, 0] == 1).all()


def with_clips(rig, clips, skeleton=None):
    skeleton = skeleton or rig.skeleton
    return replace(rig, skeleton=skeleton, animations=AnimationManager(skeleton, rig.mesh, clips))


@pytest.mark.parametrize(
    ("names", "idle"),
    [(["Death", "Run"], "Run"), (["Death", "Punch"], "Punch"), (["Death_A", "Death_B", "Walk_Back", "Walk"], "Walk")],
)
def test_a_missing_idle_is_not_a_death(rig, names, idle):
    clips = [replace(rig.animations["run"], name=name) for name in names]
    assert roles_of(with_clips(rig, clips)).idle == idle


def test_a_still_pose_may_be_the_idle(rig):
    walk = rig.animations["walk"]
    assert roles_of(with_clips(rig, [walk, type(walk)("Idle", 0.0, {})])).idle == "Idle"


def test_a_character_beside_its_origin_gets_room_to_turn(rig):
    trs = rig.skeleton.rest_trs.copy()
    trs[rig.skeleton.parents < 0, TRANSLATION] += (4, 0, 0)
    crowd = robots.scene("wander", with_clips(rig, [], replace(rig.skeleton, rest=compose(trs), rest_trs=trs)), 36)
    for _ in range(10):
        crowd.advance(0.5)
        x, _, z = np.array([robot.vertices().mean(0) for robot in crowd]).T
        assert least_gap(x, z) >= 0.6


@pytest.mark.parametrize("name", ["patrol", "fountain"])
def test_released_robots_carry_on_from_where_they_were_held(rig, name):
    held, free = (robots.scene(name, rig, 9) for _ in range(2))
    held.hold()
    held.advance(12)
    held.release()
    for crowd in (held, free):
        crowd.advance(1)
    assert held.positions == pytest.approx(free.positions, abs=1e-6)
    assert held.headings == pytest.approx(free.headings, abs=1e-5)


@pytest.mark.parametrize("step_rate", [8, 60, 144])
def test_wanderers_of_several_teams_keep_apart(rig, step_rate):
    crowd = robots.scene("wander", rig, 2 * TEAM + 100, seed=4)
    crowd.step_rate, start = step_rate, crowd.positions.copy()
    for _ in range(12):
        crowd.advance(1)
        assert least_gap(*crowd.positions[:, ::2].T.astype(np.float32)) > 0.7
    assert np.median(np.linalg.norm(crowd.positions - start, axis=1)) > 4


def test_a_packed_crowd_disperses_without_touching(rig):
    crowd = robots.scene("wander", rig, 900)
    crowd.place(np.insert(rows_and_columns(900) * 0.95, 1, 0, axis=1))
    for _ in range(30):
        crowd.advance(0.2)
        assert least_gap(*crowd.positions[:, ::2].T) > 0.7
    assert np.ptp(crowd.positions[:, 0]) > 35


def test_robots_on_one_spot_and_far_strays_do_no_harm(rig):
    crowd = robots.scene("wander", rig, 3000)
    crowd.place((0, 0, 0))
    crowd.place([(1e12, 0, -1e12), (-1e12, 0, 1e12)], ids=[5, 2500])
    crowd.advance(0.2)
    assert np.isfinite(crowd.positions).all() and np.isfinite(crowd.headings).all()


_FINGERPRINTS = """
import hashlib, numpy as np, robots
from robots.crowd.view import CrowdView
rig, count = robots.load(), 50_001
slope = robots.Prop([(-999, -99, -999), (999, 99, -999), (0, 0, 2999)], [(0, 1, 2)])
for name in "patrol", "wander", "fountain", "battle", "grid":
    crowd = robots.scene(name, rig, count, seed=5, ground=slope)
    crowd.step_rate = 20
    strides = np.random.default_rng(0).uniform(-0.3, 0.3, (count, 3))
    if name == "grid":
        crowd.controllers += [lambda crowd, seconds: crowd.place(crowd.positions + strides), robots.Gait()]
    crowd.advance(1.52)
    columns = crowd.positions, crowd.headings, crowd.clip_times, CrowdView(crowd).playback.clip
    print(hashlib.sha256(b"".join(column.tobytes() for column in columns)).hexdigest())
"""


def test_a_run_does_not_depend_on_the_threads():
    command, root = [sys.executable, "-c", _FINGERPRINTS], Path(robots.__file__).parent.parent
    one, three = (
        subprocess.check_output(command, env=os.environ | {"NUMBA_NUM_THREADS": threads}, cwd=root).split()
        for threads in "13"
    )
    assert one == three and len(set(one)) == 5
