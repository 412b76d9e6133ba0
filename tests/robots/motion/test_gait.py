from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import robots
from robots.character.stride import measure_stride
from robots.motion.driving import Driver


def crowd_with_gait(rig, count=1, scale=1.0, **options):
    crowd = robots.Crowd(rig, in_place=True)
    crowd.spawn(np.zeros((count, 3)), scales=scale)
    crowd.controllers.append(robots.Gait(**options))
    return crowd


def move(crowd, velocities, seconds, rate):
    for _ in range(round(seconds * rate)):
        crowd.place(crowd.positions + np.divide(velocities, rate))
        crowd.advance(1 / rate)


def slip(crowd, speed):
    """How far the planted foot slides, as a share of the ground covered."""
    slid, before = 0.0, crowd[0].vertices()
    for _ in range(240):
        move(crowd, (0, 0, speed), 1 / 120, 120)
        now = crowd[0].vertices()
        planted = np.maximum(now[:, 1], before[:, 1]) < 0.003 * crowd.scales[0]
        if planted.any():
            slid += np.linalg.norm((now - before)[planted][:, ::2], axis=1).mean()
        before = now
    assert slid > 0
    return slid / (2 * speed)


@pytest.mark.parametrize(
    ("speed", "scale", "clip"), [(0.7, 1, "walk"), (1.3, 1, "walk"), (3.6, 1, "run"), (3, 2, "walk")]
)
def test_planted_feet_hold(rig, speed, scale, clip):
    crowd = crowd_with_gait(rig, scale=scale)
    move(crowd, (0, 0, speed), 1, 120)
    assert crowd[0].clip == clip
    assert slip(crowd, speed) < 0.1


def test_stride_is_measured_on_the_clip(rig):
    assert [measure_stride(rig, clip).speed for clip in ("walk", "run")] == pytest.approx([1.3, 3.6], rel=0.02)
    assert measure_stride(rig, "idle") is None


@pytest.mark.parametrize("rate", [1, 10, 45, 144])
def test_a_script_may_place_at_any_rate(rig, rate):
    crowd = crowd_with_gait(rig, 3)
    velocities = [(0, 0, 0), (1.0, 0, 0), (0, 0, -4.0)]
    move(crowd, velocities, 3, rate)
    for _ in range(rate):
        move(crowd, velocities, 1 / rate, rate)
        assert [robot.clip for robot in crowd] == ["idle", "walk", "run"]
    assert np.abs(crowd.headings) == pytest.approx([0, np.pi / 2, np.pi], abs=0.01)
    before = crowd[1].time
    crowd.advance(0.01)
    assert (crowd[1].time - before) % rig.animations["walk"].duration == pytest.approx(0.01 / 1.3, rel=0.05)
    crowd.advance(2)
    assert crowd.playing("idle").all()


def test_a_teleport_is_not_a_stride(rig):
    crowd = crowd_with_gait(rig)
    crowd.advance(1)
    crowd.place((1, 0, 0), teleport=True)
    crowd.advance(0.1)
    assert (crowd[0].clip, crowd.headings[0]) == ("idle", 0)


def test_facing_is_optional_and_a_wrong_name_is_an_error(rig):
    crowd = crowd_with_gait(rig, face_motion=False)
    move(crowd, (1, 0, 0), 1, 30)
    assert (crowd[0].clip, crowd.headings[0]) == ("walk", 0)
    with pytest.raises(ValueError, match="stroll"):
        crowd_with_gait(rig, walk="stroll").advance(0.1)


def test_a_driven_robot_walks_runs_and_stops(rig):
    crowd = robots.scene("wander", rig, 2)
    driver, clips = Driver(crowd, 1), []
    for frame in range(150):
        driver.update(np.array([float(frame < 75), 0, 0]), True, 1 / 60)
        crowd.advance(1 / 60)
        clips += [crowd[1].clip] * (clips[-1:] != [crowd[1].clip])
    assert clips == ["idle", "walk", "run", "walk", "idle"]
    assert not driver.velocity.any()
    assert crowd.headings[1] == pytest.approx(np.pi / 2)


@pytest.mark.parametrize("ahead", [False, True])
def test_uneven_frames_do_not_break_the_stride(rig, ahead):
    """A script may place robots where they are now, or where they will be once the frame's seconds have passed."""
    crowd = crowd_with_gait(rig)
    move(crowd, (0, 0, 1.8), 1, 60)
    began, origin = crowd.time, crowd.positions[0, 2] + 1.8 / 60 * (not ahead)
    for seconds in [1 / 60, 0.05, 0.004, 0.25, 1 / 60, 1 / 30, 0.12, 0.004] * 3:
        crowd.place((0, 0, origin + 1.8 * (crowd.time - began + seconds * ahead)))
        before = crowd[0].time
        crowd.advance(seconds)
        assert crowd[0].clip == "walk"
        played = (crowd[0].time - before) % rig.animations["walk"].duration
        assert played == pytest.approx(seconds * 1.8 / 1.3, rel=0.1)


def test_moves_that_arrive_unevenly_do_not_flicker_to_idle(rig):
    crowd, clips = crowd_with_gait(rig), []
    for frames in [12, 12, *np.random.default_rng(0).integers(1, 13, 40)]:
        crowd.place((0, 0, 1.3 * crowd.time))
        for _ in range(frames):
            crowd.advance(1 / 60)
            clips.append(crowd[0].clip)
    assert set(clips[13:]) == {"walk"}
    crowd.advance(0.5)
    assert crowd[0].clip == "idle"


def test_long_uneven_frames_keep_the_pace(rig):
    crowd = crowd_with_gait(rig)
    move(crowd, (0, 0, 1.3), 2, 2)
    for seconds in np.random.default_rng(0).uniform(0.4, 0.7, 8):
        crowd.place(crowd.positions + np.array([0, 0, 1.3 * seconds]))
        before = crowd[0].time
        crowd.advance(seconds)
        assert (crowd[0].time - before) % rig.animations["walk"].duration == pytest.approx(seconds, rel=0.03)


def test_standing_still_is_not_taken_for_a_slow_rate(rig):
    crowd = crowd_with_gait(rig)
    for _ in range(2):
        crowd.advance(2)
        move(crowd, (0, 0, 1.3), 0.2, 60)
        assert crowd[0].clip == "walk"
        crowd.advance(0.15)
        assert crowd[0].clip == "idle"
    crowd.advance(5)
    crowd.place((0, 0, 6))
    crowd.advance(0.1)
    assert crowd[0].clip == "idle"


def test_a_moving_robot_may_shrink_to_nothing(rig):
    watched = crowd_with_gait(rig)
    move(watched, (0, 0, 4), 1, 10)
    for crowd in (watched, robots.scene("patrol", rig, 30)):
        crowd.set_appearance(scales=0)
        crowd.advance(0.1)
        assert np.isfinite(crowd.clip_times).all()


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("roaming", [None, "idle"])
def test_a_machine_plays_a_one_shot_on_walkers_and_hands_them_back(rig, order, roaming):
    crowd = robots.Crowd(rig, in_place=True)
    crowd.spawn([(0, 0, 0), (0, 0, 2)])
    states = {"roam": robots.State(roaming), "strike": robots.State("attack", loop=False)}
    machine = robots.StateMachine(states, [robots.Transition("strike", "roam")], initial="roam")
    crowd.controllers.append(lambda crowd, seconds: crowd.place(crowd.positions + np.array([1.3 * seconds, 0, 0])))
    crowd.controllers += [machine, robots.Gait()][::order]
    crowd.advance(1)
    machine.enter("strike", ids=0)
    crowd.advance(0.5)
    assert [robot.clip for robot in crowd] == ["attack", "walk"]
    crowd.advance(rig.animations["attack"].duration)
    assert [robot.clip for robot in crowd] == ["walk", "walk"]


def test_one_gait_serves_crowds_on_several_threads(rig):
    gait = robots.Gait()

    def walked(count):
        crowd, strides = robots.Crowd(rig), np.random.default_rng(count).uniform(-0.03, 0.03, (count, 3))
        crowd.spawn(np.zeros((count, 3)))
        crowd.controllers += [lambda crowd, _: crowd.place(crowd.positions + strides), gait]
        crowd.advance(1)
        return crowd.headings.tolist(), crowd.clip_times.tolist()

    with ThreadPoolExecutor(3) as threads:
        assert list(threads.map(walked, (8000, 8001, 3))) == [walked(count) for count in (8000, 8001, 3)]


def test_a_turn_ends_facing_exactly_along_the_way(rig):
    crowd = robots.Crowd(rig)
    crowd.spawn([(0, 0, 0)])
    crowd.controllers += [lambda crowd, _: crowd.place(crowd.positions + np.array([0.02, 0, 0])), robots.Gait()]
    crowd.advance(2)
    assert crowd.headings[0] == pytest.approx(np.pi / 2, abs=1e-4)


@pytest.mark.parametrize(
    ("speeds", "ground", "clip", "rate"),
    [
        ({"walk_speed": 2}, 1, "walk", 0.5),
        ({"walk_speed": 3, "run_speed": 8}, 3, "walk", 1),
        ({"walk_speed": 3, "run_speed": 8}, 6, "run", 0.75),
        ({"run_speed": 1.2}, 1.2, "run", 1),
        ({"run": "walk", "run_speed": 2}, 1, "walk", 0.5),
        ({"walk": "wave", "walk_speed": 0.5}, 0.75, "wave", 1.5),
    ],
)
def test_speeds_may_be_given_by_hand(rig, speeds, ground, clip, rate):
    crowd = crowd_with_gait(rig, scale=2, **speeds)
    move(crowd, (0, 0, 2 * ground), 2, 60)
    before = crowd[0].time
    move(crowd, (0, 0, 2 * ground), 0.1, 60)
    assert crowd[0].clip == clip
    assert (crowd[0].time - before) % rig.animations[clip].duration == pytest.approx(0.1 * rate, rel=0.03)


@pytest.mark.parametrize("name", ["walk_speed", "run_speed"])
@pytest.mark.parametrize("speed", [0, -1, np.nan, np.inf, "1.3", True, [1]])
def test_a_speed_must_be_a_positive_number(name, speed):
    with pytest.raises(ValueError, match=f"{name} must be a number"):
        robots.Gait(**{name: speed})


def test_a_run_must_be_faster_than_the_walk():
    with pytest.raises(ValueError, match="run_speed must be above walk_speed"):
        robots.Gait(walk_speed=2, run_speed=1)
