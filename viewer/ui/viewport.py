"""Viewport: the picture behind the panels. It shows the world, or a stress test while one runs."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from robots.crowd.crowd import Crowd
from robots.geometry.arrays import Image
from viewer.app.state import ViewerState
from viewer.gl.capabilities import Capabilities
from viewer.gl.errors import GraphicsError
from viewer.output.legend import Legend, with_cards
from viewer.render.renderer import Renderer, TooManyTriangles
from viewer.stress.plan import StressPlan
from viewer.stress.runner import StressTest
from viewer.world.picking import Pixel, robot_at
from viewer.world.world import Item, Paint, drawn_for

_BAKE_SECONDS = 0.012  # of each frame may go to baking impostors
_PAGES_UNNOTICED = 32


class Viewport:
    def __init__(self, state: ViewerState, capabilities: Capabilities) -> None:
        self._state = state
        self.renderer = Renderer(state.settings, capabilities)
        self._legend_for = lru_cache(maxsize=1)(Legend)
        self.stress: StressTest | None = None  # the last test, which is under way while `stress_running`
        self.stress_running = False
        self._drawn: Sequence[Item] = ()  # the list that the renderer's labels refer to

    @property
    def under_way(self) -> tuple[float, str] | None:
        """How far the work has come that the picture still waits for, and what it is."""
        stats = self.renderer.stats
        if self.stress_running:
            return None
        if stats.levels_done < 1:
            return stats.levels_done, "Making levels of detail"
        if stats.pages_to_bake > _PAGES_UNNOTICED:
            return 1 - stats.pages_to_bake / stats.pages, "Baking distant robots"
        return None

    def close(self) -> None:
        self.stop_stress()
        self.renderer.close()

    def draw(self) -> None:
        if self.stress and self.stress_running:
            if self.stress.plan.size != self._state.size:  # times at two sizes could not be compared
                self.stop_stress("the window changed size")
                self._state.tell("The window changed size, which ends a stress test.")
            elif self.stress.step():
                return
            self.stop_stress()
        state, target = self._state, self.renderer.target
        items, self._drawn = state.drawn, ()
        try:
            paints, saving = state.paints(), state.capture.wants_picture
            if saving:  # the selection's glow belongs to the window, like the panels
                self._draw(items, {crowd: Paint(paint.colors) for crowd, paint in paints.items()}, None)
                state.capture.save(self._with_legend(target.read()))
            if not saving or state.selection.count:
                self._draw(items, paints, _BAKE_SECONDS)
            target.present()
            self._drawn = items
        except GraphicsError as error:
            state.tell(str(error), is_error=True)
            target.present_blank()

    def _with_legend(self, picture: Image) -> Image:
        if not (replays := self._state.world.replays):
            return picture
        return with_cards(picture, self._legend_for(self._state.size).cards(replays))

    def try_drawing(self, items: Sequence[Item]) -> None:
        """Raises GraphicsError if these items do not fit on the GPU."""
        self._drawn = ()
        self._draw(items, {}, 0.0)

    def _draw(self, items: Sequence[Item], paints: Mapping[Crowd, Paint], bake_seconds: float | None) -> None:
        """Without `bake_seconds` it waits for levels of detail and impostors, as a picture that is saved must."""
        state = self._state
        items = state.parts.all_as_drawn(items)
        paints = {state.parts.as_drawn(crowd): paint for crowd, paint in paints.items()}
        frame = items, state.navigator.camera, state.size, state.look, paints, bake_seconds, bake_seconds is None
        try:
            self.renderer.draw(*frame, most_triangles=state.most_triangles)
        except TooManyTriangles as refused:
            state.leave_full_detail(refused.count)
            self.renderer.draw(*frame)

    def pick(self, pixel: Pixel) -> tuple[Crowd, int] | None:
        """The robot that the last frame drew at a pixel, or within a few."""
        try:
            hit = robot_at(self.renderer.read_labels(), pixel) if self._drawn else None
        except GraphicsError as error:
            self._state.tell(str(error), is_error=True)
            return None
        return (crowd, hit[1]) if hit and isinstance(crowd := drawn_for(self._drawn[hit[0]]), Crowd) else None

    def start_stress(self, plan: StressPlan) -> None:
        self.stress, self.stress_running = StressTest(plan), True

    def stop_stress(self, reason: str = "cancelled") -> None:
        if self.stress and self.stress_running:
            self.stress.stop(reason)
            self.stress_running = False
