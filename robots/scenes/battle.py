"""The battle scene: two armies close, fight, fall, lie still, and return to their lines."""

import math
from functools import partial

import numpy as np

from robots.crowd.crowd import Crowd
from robots.geometry.arrays import Floats, Indices, Mask
from robots.motion.state_machine import State, StateMachine, Transition
from robots.scenes.layout import BLUE, RED, SceneSetup

_MOST_RANKS = 24  # a deeper army would take too long to meet the other
# In heights of a robot: the gap between the armies, how far a file's duels may lie from the middle, and how far
# ahead a robot aims.
_GAP, _FILE_SHIFT, _LOOK_AHEAD = 3.0, 1.0, 0.9
_FIGHT_SECONDS = (2.0, 6.0)
_LYING_SECONDS, _RISING_SECONDS, _MOST_DELAY = 3.0, 0.9, 1.0
_LONGEST_WALK = 12.0  # seconds; from farther away they run home
_PLAN = ("home x", "home z", "duel x", "mean duel z", "duel z", "delay", "fight seconds", "loses")
_HOME_X, _HOME_Z, _DUEL_X, _MEAN_Z, _DUEL_Z, _DELAY, _FIGHT, _LOSES = range(len(_PLAN))


def battle(setup: SceneSetup, count: int, random: np.random.Generator) -> Crowd:
    """Each army stands in ranks and files. Its files face the gaps in the other army, so no one is walked through.

    Robots 2k and 2k + 1 are opponents, and turn to each other at the end of the charge. A very large crowd fights on
    several fronts, one behind another.
    """
    pair, side = np.divmod(np.arange(count), 2)
    pairs, width, step = (count + 1) // 2, 2.8 * setup.body, max(1.35 * setup.height, 2.6 * setup.body)
    ranks = min(max(round(math.sqrt(pairs * width / (2.6 * step))), 1), _MOST_RANKS)
    files = max(math.ceil(pairs / ranks), 1)
    march = _GAP * setup.height + (ranks - 1) * step / 2
    depth = 4 * march - _GAP * setup.height
    fronts = max(round(math.sqrt(files * width / (2 * depth))), 1)
    columns = math.ceil(files / fronts)
    rank, file = np.divmod(pair, files)
    front, column = np.divmod(file, columns)
    duels = np.column_stack(
        [(column - (columns - 1) / 2) * width, (front - (fronts - 1) / 2) * depth + (rank - (ranks - 1) / 2) * step]
    )
    homes = duels - (1 - 2 * side)[:, None] * (width / 4, march)
    crowd = setup.spawn(homes, np.pi * side - setup.walker.locomotion.facing, np.where(side, RED, BLUE), light_tint=0.6)
    controller = Battle(setup, random, files, march)
    controller.plans(crowd)[:, :_DUEL_Z] = np.column_stack([homes + setup.centre, duels + setup.centre])
    crowd.controllers += [controller.machine, controller]
    setup.follow_ground(crowd)
    controller.machine.enter("wait", blend=0)
    setup.walker.locomotion.move(crowd, np.zeros(count))
    controller.randomize_duels(crowd)
    return crowd


class Battle:
    """Moves the robots that are on their feet. A state machine says what each is doing, and rounds follow the clock."""

    def __init__(self, setup: SceneSetup, random: np.random.Generator, files: int, march: float) -> None:
        self._setup, self._walker, self._random, self._files = setup, setup.walker, random, files
        self._reach = max(0.33 * setup.height, 0.6 * setup.body)
        farthest, roles = march + (_FILE_SHIFT + 1) * setup.height, setup.roles
        self._homeward = self._walker.walk if farthest < _LONGEST_WALK * self._walker.walk else self._walker.run
        falling = min(setup.rig.animations[roles.die].duration, 4) if roles.die else 0
        self._recall = 3 + farthest / self._walker.run + _FIGHT_SECONDS[1] + falling + _LYING_SECONDS
        self._period = self._recall + 6 + farthest / self._homeward
        self._round = 0
        states = {
            "wait": State(None),
            "charge": State(None),
            "attack": State(roles.attack or roles.cheer or roles.idle),
            "die": State(roles.die or roles.idle, loop=False),
            "cheer": State(roles.cheer or roles.idle),
            "rise": State(roles.idle),
            "return": State(None),
            "line up": State(None),
        }
        self.machine = StateMachine(states, self._transitions(), initial="wait")

    def plans(self, crowd: Crowd) -> Floats:
        """(N, 8) the numbers that _PLAN names. The last four are drawn anew each round."""
        return crowd.column("battle.plan", np.float64, (np.nan,) * _DUEL_Z + (0,) * (len(_PLAN) - _DUEL_Z))

    def _transitions(self) -> list[Transition]:
        # Conditions are methods and not closures, so that a copy of the scene consults its own machine.
        # The winners wait for the fallen to rise, so that a file sets off as one.
        recalled = partial(self._due, self._recall + _RISING_SECONDS, np.inf)
        return [
            Transition("wait", "charge", when=partial(self._due, 0.8, self._recall)),
            Transition("charge", "attack", when=self._both_arrived, blend=0.2),
            Transition("attack", "die", when=self._beaten, blend=0.15),
            Transition("attack", "cheer", when=self._has_won, blend=0.5),
            Transition("die", "rise", when=partial(self._due, self._recall, np.inf), blend=_RISING_SECONDS),
            Transition("rise", "return", after=_RISING_SECONDS),
            *(Transition(state, "return", when=recalled) for state in ("cheer", "attack", "charge")),
            Transition("return", "line up", when=self._arrived),
            Transition("line up", "wait", when=self._arrived),
        ]

    def _due(self, start: float, end: float, crowd: Crowd) -> Mask:
        """Who has waited out its own delay since `start` seconds into the round. After `end`, no one."""
        now = crowd.time % self._period
        return (start + self.plans(crowd)[:, _DELAY] < now) & (now < end)

    def _both_arrived(self, crowd: Crowd) -> Mask:
        return self._arrived(crowd) & self._arrived(crowd)[_opponents(crowd)]

    def _beaten(self, crowd: Crowd) -> Mask:
        plans = self.plans(crowd)
        return (plans[:, _LOSES] > 0) & (self.machine.seconds_in_state() > plans[:, _FIGHT])

    def _has_won(self, crowd: Crowd) -> Mask:
        return self.machine.in_state("die")[_opponents(crowd)]

    def randomize_duels(self, crowd: Crowd) -> None:
        """Where each pair meets in this round, for how long, and who loses. A file shares its shift and its delay."""
        plans, (pair, side) = self.plans(crowd), np.divmod(np.arange(len(crowd)), 2)
        place, length, loser = self._random.random((3, (len(crowd) + 1) // 2))[:, pair]
        shift, delay = self._random.random((2, self._files))[:, pair % self._files]
        plans[:, _DUEL_Z] = (
            plans[:, _MEAN_Z] + ((2 * shift - 1) * _FILE_SHIFT + 0.2 * (place - 0.5)) * self._setup.height
        )
        plans[:, _DELAY] = (0.9 * delay + 0.1 * self._random.random(len(crowd))) * _MOST_DELAY
        plans[:, _FIGHT], plans[:, _LOSES] = np.interp(length, (0, 1), _FIGHT_SECONDS), (loser < 0.5) == side

    def _arrived(self, crowd: Crowd) -> Mask:
        """Who was at the goal of its present state at the last step."""
        return crowd.column("battle.arrived", np.bool_)

    def __call__(self, crowd: Crowd, seconds: float) -> None:
        plans, machine = self.plans(crowd), self.machine
        late = np.flatnonzero(np.isnan(plans[:, _HOME_X]))  # spawned by a script; they fight where they stand
        plans[late, :_DELAY] = crowd.positions[late][:, [0, 2, 0, 2, 2]]
        if self._round != (current := int(crowd.time // self._period)):
            self._round = current
            self.randomize_duels(crowd)
        charging, returning, waiting = (machine.in_state(name) for name in ("charge", "return", "wait"))
        ids = np.flatnonzero(charging | returning | waiting | machine.in_state("line up"))
        courses, left, tops = self._steer(crowd, ids, charging[ids], returning[ids])
        going = (left > 0.03 * self._setup.height) & ~waiting[ids]
        self._walker.step(crowd, courses, self._walker.arriving(left, tops) * going, seconds, ids)
        arrived = self._arrived(crowd)
        arrived[:] = False
        arrived[ids] = ~going & ~waiting[ids]

    def _steer(self, crowd: Crowd, ids: Indices, charging: Mask, returning: Mask) -> tuple[Floats, Floats, Floats]:
        """These robots' courses, distances to go and top speeds. They keep to their files, but for the duel."""
        plans, walker, height = self.plans(crowd).take(ids, 0), self._walker, self._setup.height
        (x, _, z), side = crowd.positions.take(ids, 0).T, ids & 1
        toward = 1 - 2 * side
        # A robot walks a little past its place and turns there, so that it ends up facing the enemy.
        goals = np.where(charging, plans[:, _DUEL_Z], plans[:, _HOME_Z] - returning * toward * 0.5 * height)
        way = np.where(returning, -toward, toward)
        along, ahead = (goals - z) * way, max(_LOOK_AHEAD * height, 2 * self._reach)
        closing = charging & (along < ahead)
        aside = np.where(closing, plans[:, _DUEL_X], plans[:, _HOME_X]) - x
        left = np.where(charging, np.minimum(np.sqrt(aside**2 + along**2) - self._reach, along), along)
        courses = np.arctan2(aside, way * np.where(closing, along, ahead))
        # One who still faces its opponent turns round the far way, which leads back to its file and not into theirs.
        turning = returning & (np.cos(crowd.headings[ids] + np.float32(walker.locomotion.facing)) * toward > 0.5)
        homeward = np.where(returning & (np.abs(aside) < 0.1 * height), self._homeward, walker.walk)
        return np.where(turning, np.pi * (side - 0.7), courses), left, np.where(charging, walker.run, homeward)


def _opponents(crowd: Crowd) -> Indices:
    """Each robot's opponent; the odd one out is its own."""
    return np.minimum(np.arange(len(crowd)) ^ 1, len(crowd) - 1)
