import copy
import pickle
from dataclasses import replace

import numpy as np
import pytest

import robots
from robots.crowd.view import CrowdView
from robots.replay import walks
from robots.replay.colors import LOW_TO_HIGH, ColorScale
from robots.replay.paths import smoothed
from robots.replay.replay import ReplayView


@pytest.fixture(scope="module")
def person():
    return robots.bundled("pedestrian")


def one(path, seconds=10, rate=10, **more):
    """A walker whose x and y are a function of time."""
    times = np.arange(seconds * rate + 1) / rate
    more = {name: value(times) for name, value in more.items()}
    return robots.Tracks(times, np.zeros(len(times), int), np.column_stack(np.broadcast_arrays(*path(times))), **more)


def erratic(seed, agents=15):
    """Every kind of track: dense and sparse, standing and racing, with leaps, and of one row."""
    random, times, xy = np.random.default_rng(seed), [], []
    for _ in range(agents):
        gaps = random.exponential(random.choice([0.02, 0.4, 5]), random.choice([1, 2, 3, 60])) + 1e-3
        speeds = random.choice([0, 0.2, 1.3, 4, 90], (len(gaps), 1), p=[0.2, 0.2, 0.4, 0.15, 0.05])
        times.append(1.7e9 * (seed % 2) + random.uniform(0, 5) + np.cumsum(gaps))
        xy.append(5e6 * (seed % 2) + np.cumsum(random.normal(0, 1, (len(gaps), 2)) * speeds * gaps[:, None], axis=0))
    ids = np.repeat(np.arange(agents), list(map(len, times)))
    return robots.Tracks(np.concatenate(times), ids, np.concatenate(xy))


def with_clips(rig, *names):
    clips = [rig.animations[name] for name in names]
    return replace(rig, animations=robots.AnimationManager(rig.skeleton, rig.mesh, clips))


def state(replay):
    crowd = replay.crowd
    trails = ReplayView(replay).trail_points((0.0, 0.0))
    return [each.tobytes() for each in (crowd.bone_transforms(), crowd.colors, crowd.visible, trails)]


def slip(replay, start, seconds=3):
    """Metres a second of the stillest point of the soles."""
    rest = replay.crowd.rig.vertices()
    soles, feet = rest[:, 1] < rest[:, 1].min() + 0.012 * np.ptp(rest[:, 1]), []
    for frame in range(25 * seconds):
        replay.seek(start + frame / 25)
        feet.append(replay.crowd[0].vertices()[soles][:, ::2])
    return 25 * np.linalg.norm(np.diff(feet, axis=0), axis=-1).min(-1).mean()


def facing(replay, time):
    """The plan's unit direction."""
    replay.seek(time)
    return np.array([np.sin(replay.crowd.headings[0]), -np.cos(replay.crowd.headings[0])])


@pytest.mark.parametrize("seed", range(4))
def test_walkers_stay_near_any_data_and_follow_from_the_time_alone(person, seed):
    tracks, random = erratic(seed), np.random.default_rng(seed)
    replay, other = (robots.Replay(tracks, person, trails=2) for _ in range(2))
    for time in tracks.start + random.exponential(8, 40).round(3) - 0.5:
        replay.seek(time)
        xy = tracks.at(time)
        present = ~np.isnan(xy[:, 0])
        assert (replay.crowd.visible == present).all() and (np.isnan(replay.speeds) != present).all()
        assert np.hypot(*(replay.crowd.positions[:, ::2] * (1, -1) - xy)[present].T).max(initial=0) < 0.201
        assert np.isfinite(replay.crowd.bone_transforms()).all()
        other.seek(time + random.normal(0, 3))
        other.seek(time)
        assert state(replay) == state(other)


def test_many_small_advances_equal_one_seek(person):
    replay, other = (robots.Replay(erratic(0), person, trails=1) for _ in range(2))
    for _ in range(90):
        replay.advance(1 / 30)
    other.seek(other.start + 3)
    assert replay.time == pytest.approx(other.time) and state(replay) == state(other)


@pytest.mark.parametrize("limits", [{"_BATCH": 50}, {"_MOST_KNOTS": 1}])
def test_large_data_is_worked_out_in_batches_and_with_fewer_knots(person, monkeypatch, limits):
    whole = robots.Replay(tracks := erratic(2), person)
    monkeypatch.setattr(walks, *next(iter(limits.items())))
    cut = robots.Replay(tracks, person)
    for replay in (whole, cut):
        replay.seek(tracks.start + 6)
    if "_BATCH" in limits:
        np.testing.assert_allclose(cut.crowd.bone_transforms(), whole.crowd.bone_transforms(), atol=1e-4)
    else:
        assert len(cut._source.walks.knots) == len(tracks._rows.times)
        assert np.abs(cut.crowd.positions - whole.crowd.positions).max() <= 0.4


@pytest.mark.parametrize("seed", range(3))
def test_smoothing_is_the_mean_of_the_curve_mirrored_through_its_ends(seed):
    random = np.random.default_rng(seed)
    times, values = np.cumsum(random.exponential(0.2, 40)), random.normal(0, 1, 40)
    long_times = np.concatenate([2 * times[0] - times[:0:-1], times, 2 * times[-1] - times[-2::-1]])
    long_values = np.concatenate([2 * values[0] - values[:0:-1], values, 2 * values[-1] - values[-2::-1]])
    expected = np.interp(times[:, None] + np.linspace(-0.5, 0.5, 20001), long_times, long_values).mean(1)
    np.testing.assert_allclose(smoothed(np.array([0, 40]), times, values, 0.5), expected, atol=1e-3)


@pytest.mark.parametrize(("speed", "clip"), [(0.15, "idle"), (0.5, "walk"), (1.3, "walk"), (1.8, "walk"), (3.5, "run")])
@pytest.mark.parametrize("rate", [1, 25])
def test_feet_hold_at_any_speed(person, speed, clip, rate):
    replay = robots.Replay(one(lambda t: (0.6 * speed * t, 0.8 * speed * t), rate=rate), person)
    assert slip(replay, 3, seconds=2) < (0.05 if clip != "run" else 2.0)  # a runner is mostly in the air
    assert replay.crowd[0].clip == clip and replay.speeds[0] == pytest.approx(speed, rel=1e-3)
    assert facing(replay, 5) == pytest.approx((0.6, 0.8), abs=1e-3)


def test_a_slow_walker_takes_short_steps(person):
    def longest_step(speed):
        replay, gaps = robots.Replay(one(lambda t: (speed * t, 0)), person), []
        for time in np.arange(3, 7, 0.05):
            replay.seek(time)
            gaps.append(np.ptp(replay.crowd.bone_transforms(["left_ankle", "right_ankle"])[0, :, 0, 3]))
        return max(gaps)

    assert 0.15 < longest_step(0.2) / longest_step(1.3) < 0.5


def test_head_sway_and_noise_turn_nobody(person):
    noise = np.random.default_rng(0).normal(0, 0.01, (2, 501))
    replay = robots.Replay(one(lambda t: np.add(noise, [0.1 * t, 0.08 * np.sin(4 * t)]), 20, 25), person)
    assert min(facing(replay, time)[0] for time in np.arange(0, 20, 0.2)) > 0.97
    assert slip(replay, 8) < 0.05


def test_a_walker_stands_once_it_stops_and_turns_round_to_go_back(person):
    replay = robots.Replay(one(lambda t: (0, np.interp(t, (0, 4, 8, 12), (0, 5, 5, 0))), 12), person)
    assert facing(replay, 2)[1] > 0.99 and facing(replay, 10)[1] < -0.99
    assert abs(facing(replay, 6)[1]) > 0.99 and CrowdView(replay.crowd).fades(0) == [
        (person.animations.index("idle"), 1)
    ]


def test_few_rows_far_apart_give_straight_legs(person):
    replay = robots.Replay(robots.Tracks([0, 60, 120], [1] * 3, [(0, 0), (20, 0), (20, 20)]), person)
    assert facing(replay, 45) == pytest.approx((1, 0), abs=1e-3) and facing(replay, 75) == pytest.approx(
        (0, 1), abs=1e-3
    )


def test_the_datas_own_facing_wins_and_a_walker_may_back_away(person):
    replay = robots.Replay(one(lambda t: (0.8 * t, 0), headings=lambda t: np.where(t < 7, np.pi, np.nan)), person)
    assert facing(replay, 3)[0] < -0.99 and facing(replay, 9)[0] > 0.99 and slip(replay, 2) < 0.05


def test_a_periodic_boundary_neither_turns_a_walker_nor_draws_a_trail(person):
    replay = robots.Replay(one(lambda t: ((1.3 * t) % 6, 0)), person, trails=3)
    for time in np.arange(4, 5.5, 0.033):
        assert facing(replay, time)[0] > 0.999 and replay.speeds[0] == pytest.approx(1.3, abs=0.01)
        (trail,) = ReplayView(replay).trail_points((0.0, 0.0))
        joined = trail["color_and_joined"][:-1, 3] > 0
        assert joined.sum() > 15 and np.abs(np.diff(trail["place"][:, 0]))[joined].max() < 0.3


def test_a_trail_covers_its_seconds_and_outlasts_its_walker(person):
    replay = robots.Replay(one(lambda t: (t, 2)), person, trails=3)
    for time, ends, ages in ((1, (1, 0), (0, 1 / 3)), (5.01, (5.01, 2.01), (0, 1)), (11, (10, 8), (1 / 3, 1))):
        replay.seek(time)
        (trail,) = ReplayView(replay).trail_points((1.0, 0.0))
        assert trail["place"][[0, -1]] == pytest.approx(np.array([(end - 1, -2) for end in ends]), abs=1e-5)
        assert trail["age"][[0, -1]] == pytest.approx(ages, abs=1e-6)
    replay.seek(13.5)
    assert len(ReplayView(replay).trail_points((0.0, 0.0))) == 0


def test_a_character_with_only_a_walk_stands_with_its_feet_together(person):
    replay = robots.Replay(one(lambda t: (1.3 * np.minimum(t, 5), 0)), with_clips(person, "walk"))
    assert slip(replay, 1, seconds=2) < 0.05 and slip(replay, 7, seconds=1) < 1e-9
    assert np.ptp(replay.crowd.bone_transforms(["left_ankle", "right_ankle"])[0, :, 0, 3]) < 0.2


@pytest.mark.parametrize("clips", [(), ("idle",)])
def test_a_character_with_no_walk_glides_with_a_warning(person, clips):
    with pytest.warns(UserWarning, match="no clip that walks"):
        replay = robots.Replay(one(lambda t: (t, 0)), with_clips(person, *clips), height=3)
    replay.seek(4)
    low, high = np.percentile(replay.crowd[0].vertices(), (0, 100), axis=0)
    assert low[0] < 4 < high[0] and (low[1], high[1]) == pytest.approx((0, 3), abs=0.1)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("endless", [np.inf, -np.inf, 1e300])
def test_an_endless_value_is_grey_like_a_missing_one(person, endless):
    tracks = robots.Tracks([0, 5, 0, 5], [1, 1, 2, 2], np.zeros((4, 2)), values={"density": [endless, 1, 0, 2]})
    replay = robots.Replay(tracks, person, color="density")
    np.testing.assert_allclose(replay.crowd.colors, [(0.6, 0.6, 0.6), LOW_TO_HIGH[0]], atol=1e-5)


def test_headings_that_are_all_missing_are_none(person):
    tracks = one(lambda t: (t, 0), headings=lambda t: t * np.nan)
    assert ReplayView(robots.Replay(tracks, person)).rows.headings is None


def test_colours_follow_speed_id_or_a_column(person):
    values = {"age": [20, 40, 60, np.nan], "group": ["b", "a", "a", "a"]}
    tracks = robots.Tracks([0, 10, 0, 10], [1, 1, 2, 2], [(0, 0), (0, 0), (0, 5), (20, 5)], values=values)
    replay = robots.Replay(tracks, person)
    view, crowd = ReplayView(replay), replay.crowd
    replay.seek(5)
    assert (view.color_scale.low, view.color_scale.high) == (0, 2) and view.color_choices[2:] == ("age", "group")
    np.testing.assert_allclose(crowd.colors, LOW_TO_HIGH[[0, -1]], atol=1e-5)
    replay.color_by("age", (20, 60))
    np.testing.assert_allclose(crowd.colors, [LOW_TO_HIGH[1], (0.6, 0.6, 0.6)], atol=1e-5)
    replay.color_by("group")
    assert view.color_scale.labels == ("a", "b")
    np.testing.assert_allclose(crowd.colors, view.color_scale.palette[::-1], atol=1e-5)
    replay.color_by("id")
    assert view.color_scale is None and np.abs(np.diff(crowd.colors, axis=0)).max() > 0.3
    replay.color_by((1, 0, 0))
    replay.advance(1)
    assert (crowd.colors == (1, 0, 0)).all()
    with pytest.raises(ValueError, match='no "weight" to colour by; there are "speed", "id", "age", "group"'):
        replay.color_by("weight")


@pytest.mark.parametrize("seed", range(20))
def test_a_ramp_spans_its_values_with_a_few_round_ticks(seed):
    random = np.random.default_rng(seed)
    values = random.normal(0, 10.0 ** random.integers(-3, 6)) + random.normal(0, random.choice([0, 1e-3, 1, 1e5]), 500)
    scale = ColorScale.ramp("x", values, None, from_zero=False)
    assert np.mean((values >= scale.low - 1e-3) & (values <= scale.high + 1e-3)) > 0.98
    assert 3 <= len(scale.ticks) <= 8 and (scale.ticks[0], scale.ticks[-1]) == pytest.approx((scale.low, scale.high))


def test_a_copy_goes_on_by_itself(person):
    replay = robots.Replay(erratic(0), person, trails=1)
    for twin in (copy.deepcopy(replay), pickle.loads(pickle.dumps(replay))):
        twin.seek(7)
        assert replay.time != 7
        replay.seek(7)
        assert state(twin) == state(replay)
        replay.seek(0)


def test_mistakes_are_named(person):
    tracks = one(lambda t: (t, 0))
    for options, words in (
        ({"trails": -1}, "trails"),
        ({"color_range": (2, 1)}, "color_range"),
        ({"height": 0}, "height"),
    ):
        with pytest.raises(ValueError, match=words):
            robots.Replay(tracks, person, **options)
    with pytest.raises(TypeError, match="read_tracks"):
        robots.Replay("run.csv")
    replay = robots.Replay(tracks, person)
    with pytest.raises(ValueError, match="time"):
        replay.seek(np.nan)
    replay.crowd.spawn((0, 0, 0))
    with pytest.raises(RuntimeError, match="must keep its 1 robots"):
        replay.seek(1)
