"""Drawables: the GPU's side of the world's list, made when an item joins it and freed when the item leaves."""

from collections.abc import Sequence

from robots.character.rig import Rig
from robots.crowd.crowd import Crowd
from robots.props.prop import Prop
from viewer.gl.device import Device
from viewer.render.crowd_drawable import CrowdDrawable
from viewer.render.gpu_rig import GpuRig
from viewer.render.impostors.plan import BUDGET_BYTES, divide_budget
from viewer.render.posing import PosePass
from viewer.render.progress import Progress
from viewer.render.prop_drawable import PropDrawable
from viewer.world.world import Item, drawn_for

# A rig with no levels of detail yet is drawn in full, while its robots have no more than this.
_FULL_TRIANGLES = 500_000


class Drawables:
    def __init__(self, device: Device) -> None:
        self._device, self._poses = device, PosePass(device)
        self.rigs: dict[Rig, GpuRig] = {}
        self.crowds: dict[Crowd, CrowdDrawable] = {}
        self.props: dict[Prop, PropDrawable] = {}
        self.impostor_budget = BUDGET_BYTES  # for all rigs together

    def follow(self, items: Sequence[Item]) -> None:
        """Nothing is freed until all that is new has been made, so after a failure the old list draws at once."""
        drawn = [drawn_for(item) for item in items]
        for crowd, drawable in list(self.crowds.items()):
            if drawable.missed_changes != drawable.crowd.observers.missed:  # any of its rows may be stale
                self.crowds.pop(crowd).close()
        for item in drawn:
            if isinstance(item, Prop):
                if item not in self.props:
                    self.props[item] = PropDrawable(self._device, item)
            elif item not in self.crowds:
                if item.rig not in self.rigs:
                    self.rigs[item.rig] = GpuRig(self._device, self._poses, item.rig)
                self.crowds[item] = CrowdDrawable(self._device, self._poses, self.rigs[item.rig], item)
        for crowd in self.crowds.keys() - drawn:
            self.crowds.pop(crowd).close()
        for prop in self.props.keys() - drawn:
            self.props.pop(prop).close()
        for rig in self.rigs.keys() - {crowd.rig for crowd in self.crowds}:
            self.rigs.pop(rig).close()

    def make_levels(self, wait: bool, progress: Progress) -> None:
        """Finish every rig's levels of detail; or without `wait`, take one step toward them."""
        for rig in self.rigs.values():
            if wait:
                rig.make_levels(progress)
            elif rig.levels_done < 1:
                rig.advance_levels()
                robots = sum(len(crowd) for crowd in self.crowds if crowd.rig is rig.rig)
                rig.drafting = robots * rig.full.geometry.triangle_count > _FULL_TRIANGLES

    def plan_impostors(self) -> None:
        """Give each rig its part of the budget, for the clips that its crowds play."""
        budgets = divide_budget(self.impostor_budget, [int(rig.atlas.counts.sum()) for rig in self.rigs.values()])
        for rig, budget in zip(self.rigs.values(), budgets, strict=True):
            in_use = (crowd.clips_in_use.clips().every for crowd in self.crowds.values() if crowd.rig is rig)
            rig.atlas.replan(sorted(set().union(*in_use)), budget)
