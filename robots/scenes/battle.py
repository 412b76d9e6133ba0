"""The battle scene: two armies close, fight, fall, lie still, and return to their lines."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from robots.animation.sweep import SWEEP
from robots.compiled import Kernel
from robots.crowd.crowd import Crowd
from robots.crowd.table import each_row
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Array, Floats, Mask
from robots.motion.state_machine import State, StateMachine, Transition
from robots.scenes.charging import CHARGE, LINE_UP, NO_PLACES, OTHER, PLACES, RETURN, WAIT, Tactics, steer
from robots.scenes.layout import BLUE, RED, SceneSetup

_MOST_RANKS = 24  # a deeper army would take too long to meet the other
# In heights of a robot: the gap between the armies, and how far a file's duels may lie from the middle.
_GAP, _FILE_SHIFT = 3.0, 1.0
_FIGHT_SECONDS = (2.0, 6.0)
_LYING_SECONDS, _RISING_SECONDS, _MOST_DELAY = 3.0, 0.9, 1.0
_LONGEST_WALK = 12.0  # seconds; from farther away they run home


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
    places = controller.places(crowd)
    places["home_x"], places["home_z"] = (homes + setup.centre).T
    places["duel_x"], places["mean_duel_z"] = (duels + setup.centre).T
    crowd.controllers += [controller.machine, controller]
    setup.follow_ground(crowd)
    controller.machine.enter("wait", blend=0)
    setup.walker.locomotion.move(crowd, np.zeros(count))
    controller.randomize_duels(crowd)
    return crowd


class _Duels(NamedTuple):
    """Columns that are drawn anew each round."""

    delay: Floats
    falls_after: Floats  # seconds of fighting; endless for the winner


class Battle:
    """Moves the robots that are on their feet. A state machine says what each is doing, and rounds follow the clock."""

    def __init__(self, setup: SceneSetup, random: np.random.Generator, files: int, march: float) -> None:
        self._setup, self._walker, self._random, self._files = setup, setup.walker, random, files
        farthest, roles = march + (_FILE_SHIFT + 1) * setup.height, setup.roles
        homeward = self._walker.walk if farthest < _LONGEST_WALK * self._walker.walk else self._walker.run
        falling = min(setup.rig.animations[roles.die].duration, 4) if roles.die else 0
        self._recall = 3 + farthest / self._walker.run + _FIGHT_SECONDS[1] + falling + _LYING_SECONDS
        self._period = self._recall + 6 + farthest / homeward
        reach, walker = max(0.33 * setup.height, 0.6 * setup.body), self._walker
        self._tactics = Tactics(
            setup.height, reach, walker.walk, walker.run, homeward, walker.acceleration, walker.locomotion.facing
        )
        self._round = 0
        states = {
            "wait": State(None),
            "charge": State(None),
            "attack": State(roles.attack or roles.cheer or roles.idle),
            "die": State(roles.die or roles.idle, loop=roles.die is None and roles.idle == SWEEP),
            "cheer": State(roles.cheer or roles.idle),
            "rise": State(roles.idle),
            "return": State(None),
            "line up": State(None),
        }
        self.machine = StateMachine(states, self._transitions(), initial="wait")
        tasks = {"wait": WAIT, "charge": CHARGE, "return": RETURN, "line up": LINE_UP}
        self._tasks = np.array([tasks.get(name, OTHER) for name in [*states, "wait"]])  # the last is for new robots

    def places(self, crowd: Crowd) -> Array:
        return crowd.column("battle.places", PLACES, NO_PLACES)

    def _duels(self, crowd: Crowd) -> _Duels:
        return _Duels(crowd.column("battle.delay", np.float32), crowd.column("battle.falls_after", np.float32, np.inf))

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
        return self._duels(crowd).delay < now - start if start < now < end else np.zeros(len(crowd), bool)

    def _both_arrived(self, crowd: Crowd) -> Mask:
        return self._arrived(crowd) & _of_opponents(self._arrived(crowd))

    def _beaten(self, crowd: Crowd) -> Mask:
        entered, beaten = self.machine.columns(crowd).entered, np.empty(len(crowd), bool)
        _find_beaten.over(len(crowd), entered, self._duels(crowd).falls_after, crowd.time, beaten)
        return beaten

    def _has_won(self, crowd: Crowd) -> Mask:
        return _of_opponents(self.machine.in_state("die"))

    def randomize_duels(self, crowd: Crowd) -> None:
        """Where each pair meets in this round, for how long, and who loses. A file shares its shift and its delay."""
        places, duels, (pair, side) = self.places(crowd), self._duels(crowd), np.divmod(np.arange(len(crowd)), 2)
        place, length, loser = self._random.random((3, (len(crowd) + 1) // 2))
        shift, delay = self._random.random((2, self._files))
        file = pair % self._files
        places["duel_shift"] = (
            ((2 * shift - 1) * _FILE_SHIFT)[file] + (0.2 * (place - 0.5))[pair]
        ) * self._setup.height
        duels.delay[:] = (0.9 * delay[file] + 0.1 * self._random.random(len(crowd))) * _MOST_DELAY
        fight = np.interp(length, (0, 1), _FIGHT_SECONDS)
        duels.falls_after[:] = np.where((loser < 0.5)[pair] == side, fight[pair], np.inf)

    def _arrived(self, crowd: Crowd) -> Mask:
        """Who was at the goal of its present state at the last step."""
        return crowd.column("battle.arrived", np.bool_)

    def __call__(self, crowd: Crowd, seconds: float) -> None:
        if self._round != (current := int(crowd.time // self._period)):
            self._round = current
            self.randomize_duels(crowd)
        placement, walking, states = (
            CrowdView(crowd).placement,
            self._walker.columns(crowd),
            self.machine.columns(crowd),
        )
        orders = self.places(crowd), states.state, self._tasks, self._tactics
        steer.over(len(crowd), placement, *orders, walking, self._arrived(crowd))
        self._walker.step(crowd, seconds)


@Kernel
def _find_beaten(start: int, stop: int, entered: Floats, falls_after: Floats, now: float, beaten: Mask) -> None:
    for robot in each_row(start, stop):
        beaten[robot] = now - entered[robot] > falls_after[robot]


def _of_opponents(mask: Mask) -> Mask:
    """The value of each robot's opponent; the odd one out is its own."""
    swapped = mask.copy()
    pairs = swapped[: len(mask) // 2 * 2].view(np.uint16)
    pairs[:] = pairs << 8 | pairs >> 8  # far faster than indexing every other byte
    return swapped
