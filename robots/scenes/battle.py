"""The battle scene: two armies close, strike on the run, fight, fall, lie still, and return to their lines."""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from robots.animation.sweep import SWEEP
from robots.character.upper_body import upper_body
from robots.compiled import Kernel
from robots.crowd.crowd import Crowd
from robots.crowd.own_columns import builtin_column
from robots.crowd.table import each_row
from robots.crowd.view import CrowdView
from robots.geometry.arrays import Array, Floats, Mask
from robots.motion.state_machine import State, StateMachine, Transition
from robots.scenes.charging import (
    CHARGE,
    LINE_UP,
    NO_PLACES,
    OTHER,
    PLACES,
    RETURN,
    WAIT,
    Tactics,
    distance_to_stop,
    steer,
)
from robots.scenes.layout import BLUE, RED, SceneSetup
from robots.scenes.striking import blow_of

_MOST_RANKS = 24  # a deeper army would take too long to meet the other
# In heights of a robot: the gap between the armies, and how far a file's duels may lie from the middle.
_GAP, _FILE_SHIFT = 3.0, 1.0
# The loser falls to the first blow that lands after so long. Below 0, that is the one struck on the run.
_FIGHT_SECONDS = (-2.0, 4.0)
_LOSERS_SPEED = 0.85  # of its own blow on the run, so that the winner's lands first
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
    holds_back: Floats  # seconds more before it charges, so that it meets its opponent on the run
    falls_after: Floats  # seconds of fighting; endless for the winner


class Battle:
    """Moves the robots that are on their feet. A state machine says what each is doing, and rounds follow the clock."""

    def __init__(self, setup: SceneSetup, random: np.random.Generator, files: int, march: float) -> None:
        self._setup, self._walker, self._random, self._files = setup, setup.walker, random, files
        farthest, roles = march + (_FILE_SHIFT + 1) * setup.height, setup.roles
        homeward = self._walker.walk if farthest < _LONGEST_WALK * self._walker.walk else self._walker.run
        falling = min(setup.rig.animations[roles.die].duration, 4) if roles.die else 0
        attack, facing = roles.attack or roles.cheer or roles.idle, self._walker.locomotion.facing
        self._blow = blow_of(setup.rig, roles.attack, facing) if roles.attack else None
        self._upper_body = upper_body(setup.rig) if roles.attack else None  # without one, it stops before it strikes
        fighting = _FIGHT_SECONDS[1] + (setup.rig.animations[roles.attack].duration + 1 if roles.attack else 0)
        self._recall = 3 + farthest / self._walker.run + fighting + falling + _LYING_SECONDS
        self._period = self._recall + 6 + farthest / homeward
        reach, walker = max(0.33 * setup.height, 0.6 * setup.body), self._walker
        wind_up = self._blow.lands - self._blow.start if self._blow else 0.0
        striking = distance_to_stop(wind_up, walker.run, walker.acceleration)
        speeds = walker.walk, walker.run, homeward, walker.acceleration
        self._tactics = Tactics(setup.height, reach, striking, *speeds, facing)
        self._round = 0
        states = {
            "wait": State(None),
            "charge": State(None),
            "strike": State(None),
            "attack": State(attack),
            "die": State(roles.die or roles.idle, loop=roles.die is None and roles.idle == SWEEP),
            "cheer": State(roles.cheer or roles.idle),
            "rise": State(roles.idle),
            "return": State(None),
            "line up": State(None),
        }
        self.machine = StateMachine(states, self._transitions(), initial="wait")
        tasks = {"wait": WAIT, "charge": CHARGE, "strike": CHARGE, "return": RETURN, "line up": LINE_UP}
        self._tasks = np.array([tasks.get(name, OTHER) for name in [*states, "wait"]])  # the last is for new robots

    def places(self, crowd: Crowd) -> Array:
        return builtin_column(crowd, "battle.places", PLACES, NO_PLACES)

    def _duels(self, crowd: Crowd) -> _Duels:
        defaults = zip(_Duels._fields, (0, 0, np.inf), strict=True)
        return _Duels._make(builtin_column(crowd, f"battle.{name}", np.float32, default) for name, default in defaults)

    def _transitions(self) -> list[Transition]:
        # Conditions are methods and not closures, so that a copy of the scene consults its own machine.
        # The winners wait for the fallen to rise, so that a file sets off as one.
        recalled = partial(self._due, self._recall + _RISING_SECONDS, np.inf)
        striking = self._blow.end - self._blow.start if self._blow else 0.0
        return [
            Transition("wait", "charge", when=self._sets_off),
            Transition("charge", "strike", when=self._both_near)
            if self._upper_body
            else Transition("charge", "attack", when=self._both_arrived, blend=0.2),
            Transition("strike", "die", when=self._felled, blend=0.15),
            Transition("strike", "cheer", when=self._has_won, after=striking, blend=0.5),
            Transition("strike", "attack", when=self._both_arrived, after=striking, blend=0.2),
            Transition("attack", "die", when=self._beaten, blend=0.15),
            Transition("attack", "cheer", when=self._has_won, blend=0.5),
            Transition("die", "rise", when=partial(self._due, self._recall, np.inf), blend=_RISING_SECONDS),
            Transition("rise", "return", after=_RISING_SECONDS),
            *(Transition(state, "return", when=recalled) for state in ("cheer", "attack", "strike", "charge")),
            Transition("return", "line up", when=self._arrived),
            Transition("line up", "wait", when=self._arrived),
        ]

    def _due(self, start: float, end: float, crowd: Crowd) -> Mask:
        """Who has waited out its own delay since `start` seconds into the round. After `end`, no one."""
        now = crowd.time % self._period
        return self._duels(crowd).delay < now - start if start < now < end else np.zeros(len(crowd), bool)

    def _sets_off(self, crowd: Crowd) -> Mask:
        duels, now = self._duels(crowd), crowd.time % self._period
        return duels.delay + duels.holds_back < now - 0.8 if now < self._recall else np.zeros(len(crowd), bool)

    def _both_near(self, crowd: Crowd) -> Mask:
        return self._near(crowd) & _of_opponents(self._near(crowd))

    def _both_arrived(self, crowd: Crowd) -> Mask:
        return self._arrived(crowd) & _of_opponents(self._arrived(crowd))

    def _is_hit(self, crowd: Crowd) -> Mask | bool:
        """Whose opponent's blow has just landed. A character that has none wears its opponent down by time alone."""
        return _of_opponents(crowd.passed(self._blow.clip, self._blow.lands)) if self._blow else True

    def _felled(self, crowd: Crowd) -> Mask:
        return (self._duels(crowd).falls_after < 0) & self._is_hit(crowd)

    def _beaten(self, crowd: Crowd) -> Mask:
        entered, beaten = self.machine.columns(crowd).entered, np.empty(len(crowd), bool)
        _find_beaten.over(len(crowd), entered, self._duels(crowd).falls_after, crowd.time, beaten)
        return beaten & self._is_hit(crowd)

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
        nearer = (2 * shift - 1)[file] * (2 * side - 1) * _FILE_SHIFT * self._setup.height
        duels.holds_back[:] = np.maximum(2 * nearer / self._walker.run, 0)
        fight = np.interp(length, (0, 1), _FIGHT_SECONDS) + 2 * (self._blow is None)
        duels.falls_after[:] = np.where((loser < 0.5)[pair] == side, fight[pair], np.inf)

    def _arrived(self, crowd: Crowd) -> Mask:
        """Who was at the goal of its present state at the last step."""
        return builtin_column(crowd, "battle.arrived", np.bool_)

    def _near(self, crowd: Crowd) -> Mask:
        return builtin_column(crowd, "battle.near", np.bool_)

    def _strike(self, crowd: Crowd) -> None:
        """Those who have just come near swing with the upper body, while their legs run on. Those who move on stop."""
        current, entered, _ = self.machine.columns(crowd)
        if not (self._blow and self._upper_body and len(fresh := np.flatnonzero(entered == crowd.time))):
            return
        strikes = current[fresh] == self.machine.names.index("strike")
        speeds = np.where(np.isinf(self._duels(crowd).falls_after[fresh[strikes]]), 1, _LOSERS_SPEED)
        clip, start = self._blow.clip, self._blow.start
        crowd.play_overlay(clip, self._upper_body, 0.15, ids=fresh[strikes], speed=speeds, start=start)
        striking = builtin_column(crowd, "battle.striking", np.bool_)  # any other overlay is the user's
        crowd.stop_overlay(0.2, ids=fresh[striking[fresh] & ~strikes])
        striking[fresh] = strikes

    def __call__(self, crowd: Crowd, seconds: float) -> None:
        if self._round != (current := int(crowd.time // self._period)):
            self._round = current
            self.randomize_duels(crowd)
        self._strike(crowd)
        orders = self.places(crowd), self.machine.columns(crowd).state, self._tasks, self._tactics
        results = self._walker.columns(crowd), self._arrived(crowd), self._near(crowd)
        steer.over(len(crowd), CrowdView(crowd).placement, *orders, *results)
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
