"""StressTest: times frames one at a time, so that a command or a window can drive it and stop it."""

import ctypes
import time
from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from robots.compiled import thread_count
from robots.crowd.crowd import Crowd
from robots.crowd.view import CrowdView
from viewer.gl.capabilities import Capabilities
from viewer.gl.errors import GraphicsError
from viewer.gl.opengl import GL
from viewer.output.text import counted
from viewer.render.renderer import Renderer
from viewer.stress.plan import StressPlan
from viewer.stress.report import Report, Run
from viewer.stress.search import largest_holding, next_count
from viewer.stress.workload import BLEND, Workload

_STEP = 1 / 60  # simulated seconds a frame, so that every machine draws the same frames
_WARM_UP_FRAMES = 5
_MOST_LEAD_IN_STEPS = 330
_MOST_LEAD_IN_WORK = 5_000_000  # steps times robots
_BAKE_SECONDS = 0.05


class _FrameTimes(NamedTuple):
    """In seconds."""

    total: float  # until the GPU had finished
    cpu: float  # until the frame was submitted
    gpu: float
    host: float


class StressTest:
    """Use it with an OpenGL context current. `report` holds the rows measured so far."""

    def __init__(self, plan: StressPlan) -> None:
        self.plan = plan
        rig = plan.spec.rig
        self.report = Report(
            renderer=Capabilities.query().renderer,
            character=rig.name,
            scene=plan.spec.scene,
            camera=plan.camera,
            size=plan.size,
            quality=plan.settings.quality,
            effects=plan.settings.effects(),
            windowed=plan.windowed,
            frames=plan.frames,
            changing=plan.changing,
            keyframe_bytes=rig.animations.keyframe_bytes,
            baked_bytes=rig.animations.baked_bytes,
            motion=plan.motion if plan.spec.scene == "grid" else "steered",
            threads=thread_count(),
            target_fps=plan.target_fps,
        )
        self.count = 0  # the crowd being measured
        self.timed = 0  # its frames so far; 0 while it warms up
        self._frames = self._measure_all()

    @property
    def status(self) -> str:
        return counted(self.count, "robot") + ("" if self.timed else ", warming up")

    def step(self) -> bool:
        """Draw one frame, into the window if there is one. False once the test is over."""
        try:
            return next(self._frames, False)
        except (GraphicsError, MemoryError) as error:
            self.report.stopped_by = str(error) or f"there is not enough memory for {counted(self.count, 'robot')}"
            return False

    def stop(self, reason: str) -> None:
        """Free what the test holds. The rows already measured stay."""
        self._frames.close()
        if not self.report.complete:
            self.report.stopped_by = self.report.stopped_by or reason

    def _counts(self) -> Iterator[int]:
        if self.plan.target_fps is None:
            yield from self.plan.counts
            return
        held: dict[int, bool] = {}
        while (count := next_count(held)) is not None:
            yield count
            held[count] = self.report.runs[-1].frame_ms["p95"] <= 1000 / self.plan.target_fps
            self.report.max_robots = largest_holding(held)

    def _measure_all(self) -> Generator[bool, None, None]:
        query = int(np.ravel(GL.glGenQueries(1))[0])
        try:
            with closing(Renderer(self.plan.settings, progress=True)) as renderer:
                for count in self._counts():
                    self.count = count
                    yield from self._measure(renderer, query)
                    renderer.load([Crowd(self.plan.spec.rig)])  # frees the robots, and keeps their impostors
        finally:
            GL.glDeleteQueries(1, [query])
        self.report.complete = True

    def _measure(self, renderer: Renderer, query: int) -> Iterator[bool]:
        plan, self.timed = self.plan, 0
        crowd = replace(plan.spec, count=self.count).build()
        workload = Workload(crowd, plan)
        # Simulate first, so that the timed frames have robots in mid-blend. Large steered crowds get fewer steps.
        for _ in range(min(_MOST_LEAD_IN_STEPS, _MOST_LEAD_IN_WORK // len(crowd)) if crowd.controllers else 6):
            workload.simulate(seconds := _STEP if crowd.controllers else BLEND / 6)
            workload.advance(seconds)
        settled = 0
        while settled < _WARM_UP_FRAMES:
            self._frame(renderer, workload, query)
            settled = 0 if renderer.stats.pages_to_bake else settled + 1
            yield True
        times = []
        while self.timed < plan.frames:
            self.timed += 1
            times.append(self._frame(renderer, workload, query))
            if self.timed == plan.frames:
                self.report.runs.append(_summary(times, crowd, renderer))
            yield True

    def _frame(self, renderer: Renderer, workload: Workload, query: int) -> _FrameTimes:
        workload.simulate(_STEP)
        GL.glFinish()
        started = time.perf_counter()
        workload.advance(_STEP)
        advanced = time.perf_counter()
        GL.glBeginQuery(GL.GL_TIME_ELAPSED, query)
        try:
            renderer.draw([workload.crowd], workload.camera, self.plan.size, bake_seconds=_BAKE_SECONDS)
            renderer.target.present() if self.plan.windowed else renderer.target.resolve()
        finally:
            GL.glEndQuery(GL.GL_TIME_ELAPSED)
        submitted = time.perf_counter()
        GL.glFinish()
        finished = time.perf_counter()
        nanoseconds = ctypes.c_uint64()
        GL.glGetQueryObjectui64v(query, GL.GL_QUERY_RESULT, ctypes.byref(nanoseconds))
        # Some drivers' timers give 0, or hours. The GPU was busy for at least as long as the CPU waited for it.
        gpu = nanoseconds.value / 1e9
        gpu = gpu if finished - submitted < gpu < finished - started else finished - submitted
        host = advanced - started + renderer.drawables.crowds[workload.crowd].seconds_to_prepare
        return _FrameTimes(total=finished - started, cpu=submitted - started, gpu=gpu, host=host)


def _summary(times: list[_FrameTimes], crowd: Crowd, renderer: Renderer) -> Run:
    total, cpu, gpu, host = 1000 * np.array(times).T
    percentiles = np.percentile(total, (50, 95, 99, 100)).round(3).tolist()
    stats = renderer.stats
    return Run(
        robots=len(crowd),
        frame_ms=dict(zip(("p50", "p95", "p99", "worst"), percentiles, strict=True)),
        cpu_ms=round(float(np.median(cpu)), 3),
        gpu_ms=round(float(np.median(gpu)), 3),
        visible=stats.visible,
        triangles=stats.triangles,
        draw_calls=stats.draw_calls,
        bytes_per_robot=CrowdView(crowd).bytes_per_robot,
        gpu_bytes_per_robot=renderer.drawables.crowds[crowd].buffers.row_bytes,
        impostor_bytes=stats.impostor_bytes,
        host_ms=round(float(np.median(host)), 3),
    )
