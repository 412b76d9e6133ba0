"""The battle scene: two armies close, fight, fall, lie still, and return to their lines."""

import math
from collections.abc import Callable

import numpy as np

from robots.arrays import Floats, Indices, Mask
from robots.crowd.crowd import Crowd
from robots.motion.scenes.casting import BLUE, RED, Cast
from robots.motion.state_machine import State, StateMachine, Transition

_RANKS = 3
# In heights of a robot:
_GAP, _RANK_DEPTH, _MELEE_DEPTH = 3.0, 0.9, 2.2
_FIGHT_SECONDS = (2.0, 6.0)
_LYING_SECONDS = 3.0


def battle(cast: Cast, count: int, random: np.random.Generator) -> Crowd:
    """Robots 2k and 2k + 1 are opponents, with a lane along Z to themselves, so no one walks through another.

    Neighbouring lanes start from different ranks, which makes each army a block. A large crowd fights on several
    fronts, one behind another.
    """
    pair, side = np.divmod(np.arange(count), 2)
    pairs, lane = (count + 1) // 2, 1.3 * cast.body
    depth = 2 * cast.height * (_GAP + _RANKS * _RANK_DEPTH + 0.5)
    fronts = max(round(math.sqrt(pairs * lane / (1.8 * depth))), 1)
    lanes = max(math.ceil(pairs / fronts), 1)
    front, column = np.divmod(pair, lanes)
    toward = 1 - 2 * side
    line = (front - (fronts - 1) / 2) * depth
    back = cast.height * (_GAP + column % _RANKS * _RANK_DEPTH)
    homes = np.column_stack([(column - (lanes - 1) / 2) * lane, line - toward * back])
    crowd = cast.crowd(homes, np.pi * side - cast.walker.legs.facing, np.where(side, RED, BLUE), wash=0.6)
    controller = Battle(cast, random)
    controller.plans(crowd)[:, :3] = np.column_stack([homes, line])
    crowd.controllers += [controller.machine, controller]
    controller.machine.enter("wait", blend=0)
    cast.walker.legs.move(crowd, np.zeros(count))
    controller.draw_lots(crowd)
    return crowd


class Battle:
    """Moves the robots that are on their feet. Its machine says what each is doing, by a clock that all share."""

    def __init__(self, cast: Cast, random: np.random.Generator) -> None:
        self._cast, self._walker, self._random = cast, cast.walker, random
        farthest = cast.height * (_GAP + _RANKS * _RANK_DEPTH + _MELEE_DEPTH)
        roles = cast.roles
        falling = min(cast.rig.animations[roles.die].duration, 4) if roles.die else 0
        self._recall = 3 + farthest / self._walker.run + _FIGHT_SECONDS[1] + falling + _LYING_SECONDS
        self._period = self._recall + 6 + farthest / self._walker.walk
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
        """(N, 7): home x and z, the front line's z; then this round's duel: z, delay, length, and 1 to lose it."""
        return crowd.column("battle.plan", np.float64, (np.nan, np.nan, np.nan, 0, 0, 0, 0))

    def _transitions(self) -> list[Transition]:
        def after(start: float, end: float = np.inf) -> Callable[[Crowd], Mask]:
            return lambda crowd: (
                (start + self.plans(crowd)[:, 4] < crowd.time % self._period) & (crowd.time % self._period < end)
            )

        def beaten(crowd: Crowd) -> Mask:
            return (self.plans(crowd)[:, 6] > 0) & (self.machine.seconds_in_state() > self.plans(crowd)[:, 5])

        recalled = after(self._recall)
        return [
            Transition("wait", "charge", when=after(0.8, self._recall)),
            Transition(
                "charge", "attack", when=lambda c: self._arrived(c) & self._arrived(c)[_opponents(c)], blend=0.2
            ),
            Transition("attack", "die", when=beaten, blend=0.15),
            Transition("attack", "cheer", when=lambda c: self.machine.in_state("die")[_opponents(c)], blend=0.5),
            Transition("die", "rise", when=recalled, blend=0.9),
            Transition("rise", "return", after=0.9),
            *(Transition(state, "return", when=recalled) for state in ("cheer", "attack", "charge")),
            Transition("return", "line up", when=self._arrived),
            Transition("line up", "wait", when=self._arrived),
        ]

    def draw_lots(self, crowd: Crowd) -> None:
        """Where each pair meets in this round, for how long, and who loses."""
        plans, (pair, side) = self.plans(crowd), np.divmod(np.arange(len(crowd)), 2)
        place, length, loser = self._random.random((3, (len(crowd) + 1) // 2))[:, pair]
        reach = max(0.33 * self._cast.height, 0.6 * self._cast.body)
        plans[:, 3] = plans[:, 2] + (2 * place - 1) * _MELEE_DEPTH * self._cast.height - (1 - 2 * side) * reach
        plans[:, 4] = self._random.random(len(crowd)) * 0.9
        plans[:, 5], plans[:, 6] = np.interp(length, (0, 1), _FIGHT_SECONDS), (loser < 0.5) == side

    def _arrived(self, crowd: Crowd) -> Mask:
        """Who was at the goal of its present state at the last step."""
        return crowd.column("battle.arrived", np.bool_)

    def __call__(self, crowd: Crowd, seconds: float) -> None:
        plans, machine, walker, height = self.plans(crowd), self.machine, self._walker, self._cast.height
        late = np.flatnonzero(np.isnan(plans[:, 0]))  # spawned by a script; they fight where they stand
        plans[late, :4] = crowd.positions[late][:, [0, 2, 2, 2]]
        if self._round != (current := int(crowd.time // self._period)):
            self._round = current
            self.draw_lots(crowd)
        charging, returning, waiting = (machine.in_state(name) for name in ("charge", "return", "wait"))
        ids = np.flatnonzero(charging | returning | waiting | machine.in_state("line up"))
        charging, returning, toward = charging[ids], returning[ids], 1 - 2 * (ids % 2)
        # A robot walks a little past its place and turns there, so that it ends up facing the enemy.
        goals = np.where(charging, plans[ids, 3], plans[ids, 1] - returning * toward * 0.5 * height)
        way = np.where(returning, -toward, toward)
        left = (goals - crowd.positions[ids, 2]) * way
        going = (left > 0.03 * height) & ~waiting[ids]
        courses = np.arctan2(plans[ids, 0] - crowd.positions[ids, 0], way * np.maximum(left, height))
        walker.step(
            crowd, courses, walker.arriving(left, np.where(charging, walker.run, walker.walk)) * going, seconds, ids
        )
        arrived = self._arrived(crowd)
        arrived[:] = False
        arrived[ids] = ~going & ~waiting[ids]


def _opponents(crowd: Crowd) -> Indices:
    """Each robot's opponent; the odd one out is its own."""
    return np.minimum(np.arange(len(crowd)) ^ 1, len(crowd) - 1)
