"""The wander scene: robots that walk and run to random goals, and keep clear of each other."""

import math
from typing import NamedTuple

import numpy as np

from robots.compiled import Kernel, inlined
from robots.crowd.crowd import Crowd
from robots.crowd.own_columns import builtin_column
from robots.crowd.placement import rows_and_columns
from robots.geometry.arrays import Array
from robots.motion.angles import bearing
from robots.motion.avoidance import TEAM, Avoidance, Surroundings, avoid, members
from robots.scenes.chance import chance
from robots.scenes.layout import SceneSetup, ringed_tints
from robots.scenes.roaming import RoamingController

_THINKING_INTERVAL = 0.1  # seconds between looks around; braking for a near neighbour is judged at every step
_GIVE_UP = 25.013  # seconds before a goal is dropped; it lies between two steps, so rounding cannot change which
_SPACING, _RANGE = 3.6, 16.0  # in widths of a body: the gap at the start, and how far from home a goal may lie
_PLAN = np.dtype(
    [
        ("leaves_at", "f8"),  # the crowd's time at which it sets off for its goal
        *((name, "f4") for name in ("home_x", "home_z", "goal_x", "goal_z")),  # from the middle of the field
        ("intent_x", "f4"),  # the way it means to go
        ("intent_z", "f4"),
        ("pace", "f4"),
    ],
    align=True,
)
_NO_PLAN = (-np.inf, np.nan, np.nan, 0, 0, 0, 0, 0)


def wander(setup: SceneSetup, count: int, random: np.random.Generator) -> Crowd:
    places = (rows_and_columns(count) + random.uniform(-0.25, 0.25, (count, 2))) * _SPACING * setup.body
    crowd = setup.spawn(places, random.uniform(-np.pi, np.pi, count), ringed_tints(random, places))
    setup.walker.locomotion.move(crowd, np.zeros(count))
    half_width = max(np.abs(places).max(initial=0), 5 * setup.body)
    crowd.controllers.append(Wander(setup, random, half_width))
    setup.follow_ground(crowd)
    return crowd


class _Field(NamedTuple):
    x: float  # its middle
    z: float
    half_width: float
    body: float
    walk: float
    run: float


class _Turn(NamedTuple):
    """Who thinks in this step: every `period`th team, from `team` on. Taking turns makes all steps cost alike."""

    team: int
    period: int
    now: float
    seed: int


class Wander(RoamingController):
    def __init__(self, setup: SceneSetup, random: np.random.Generator, half_width: float) -> None:
        self._walker, self._random, self._avoidance = setup.walker, random, Avoidance(setup.walker, setup.body)
        self.origin, self.reach = setup.ground.origin, (half_width, 0.0, half_width)
        sizes = *self.origin[::2], half_width, setup.body, setup.walker.walk, setup.walker.run
        self._field = _Field(*map(float, sizes))
        self._team, self._period, self._count = 0, 0, -1

    def __call__(self, crowd: Crowd, seconds: float) -> None:
        period = max(math.ceil(_THINKING_INTERVAL / max(seconds, 1e-6) - 1e-3), 1)
        # Everyone thinks at once when what they last saw no longer holds.
        afresh = (period, len(crowd)) != (self._period, self._count)
        self._team, self._period, self._count = 0 if afresh else (self._team + 1) % period, period, len(crowd)
        turn = _Turn(self._team, 1 if afresh else period, crowd.time, int(self._random.integers(2**32)))
        around = self._avoidance.surroundings(crowd, seconds, period, refresh=self._team == 0)
        _steer.over(len(crowd), around, builtin_column(crowd, "wander.plan", _PLAN, _NO_PLAN), self._field, turn)
        self._walker.step(crowd, seconds)


@Kernel
def _steer(start: int, stop: int, around: Surroundings, plans: Array, field: _Field, turn: _Turn) -> None:
    """Handles the teams that begin in its range."""
    first_team = -(-start // TEAM)
    for team in range(first_team, -(-stop // TEAM)):
        thinks = team % turn.period == turn.team
        avoid(around, team, thinks, around.seen[first_team])
        if thinks:
            first, last = members(around, team)
            for robot in range(first, last):
                _think(around, plans, robot, field, turn)


@inlined
def _think(around: Surroundings, plans: Array, robot: int, field: _Field, turn: _Turn) -> None:
    """Set a robot's course and speed: toward its goal, bent away from those it would soon meet."""
    plan, x, z = plans[robot], around.position[robot, 0] - field.x, around.position[robot, 2] - field.z
    arrived = (plan["goal_x"] - x) ** 2 + (plan["goal_z"] - z) ** 2 < (2 * field.body) ** 2
    if arrived or turn.now > plan["leaves_at"] + _GIVE_UP:
        _choose_goal(plans, robot, x, z, field, turn)
    to_x, to_z = plan["goal_x"] - x, plan["goal_z"] - z
    nearness = 1 / (math.sqrt(to_x**2 + to_z**2) + 1e-9)
    # Half of the last decision is kept, so that a robot does not flick between two ways round another.
    plan["intent_x"] = (plan["intent_x"] + to_x * nearness + around.away[robot, 0]) / 2
    plan["intent_z"] = (plan["intent_z"] + to_z * nearness + around.away[robot, 1]) / 2
    around.walking.course[robot] = bearing(plan["intent_x"], plan["intent_z"])
    around.walking.wanted[robot] = plan["pace"] * (turn.now >= plan["leaves_at"])


@inlined
def _choose_goal(plans: Array, robot: int, x: float, z: float, field: _Field, turn: _Turn) -> None:
    plan, seed = plans[robot], turn.seed
    if math.isnan(plan["home_x"]):
        plan["home_x"], plan["home_z"] = x, z
    plan["goal_x"] = _near_home(plan["home_x"], chance(seed, robot, 0), field)
    plan["goal_z"] = _near_home(plan["home_z"], chance(seed, robot, 1), field)
    plan["pace"] = (field.run if chance(seed, robot, 2) < 0.35 else field.walk) * (0.85 + 0.25 * chance(seed, robot, 3))
    plan["leaves_at"] = turn.now + (chance(seed, robot, 4) < 0.3) * (1.5 + 2.5 * chance(seed, robot, 5))


@inlined
def _near_home(home: float, share: float, field: _Field) -> float:
    """Goals lie around a robot's own home, mirrored at the field's edge, which keeps the crowd evenly spread."""
    edge = max(abs(home), field.half_width)
    spot = home + (2 * share - 1) * min(_RANGE * field.body, 2 * field.half_width)
    return 2 * min(max(spot, -edge), edge) - spot
