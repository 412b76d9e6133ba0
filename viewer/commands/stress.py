"""`robot-crowd stress`: how many robots this machine can draw."""

from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from viewer.commands.options import CONTEXT, OUTPUT, Number, crowd_options, make_spec, parse_robots
from viewer.commands.terminal import say
from viewer.gl.context import hidden_context, require_display
from viewer.output.files import require_writable
from viewer.render.settings import EFFECTS, Settings
from viewer.stress.plan import CAMERAS, DEFAULT_COUNTS, MOTIONS, StressPlan
from viewer.stress.saving import CHART_SUFFIXES, save_report
from viewer.ui.showing import open_sized_window

if TYPE_CHECKING:
    from viewer.stress.runner import StressTest

_INTERRUPTED = "interrupted"
_EFFECT = click.Choice(EFFECTS)


@click.command(context_settings=CONTEXT)
@click.option(
    "-n",
    "--robots",
    "counts",
    metavar="N,N...",
    callback=lambda _, __, text: text and tuple(parse_robots(word) for word in text.split(",")),
    help="The crowd sizes to time.  [default: 100,1k,10k,100k,1m]",
)
@click.option("--target-fps", type=Number(0.1, 10_000), help="Search for the largest crowd that holds this at p95.")
@click.option("--frames", type=click.IntRange(1), default=60, metavar="N", help="Frames to time for each crowd.")
@click.option("--camera", type=click.Choice(CAMERAS), default="overview", help="See all, or stand among them.")
@click.option(
    "--motion",
    type=click.Choice(MOTIONS),
    default="standing",
    help="Whether the grid stands, is placed by a script at every frame, or is placed and walks with Gait.",
)
@click.option("--changing", type=Number(0, 60), default=0.2, help="The share of a grid that changes clip each second.")
@click.option("--windowed/--headless", default=False, help="Draw into a window, with vsync off, or offscreen.")
@click.option(
    "--samples", type=click.IntRange(1, 16), metavar="N", help="Multisampling.  [default: 4, or 1 in software]"
)
@click.option("--with", "on", type=_EFFECT, multiple=True, help="Switch an effect on. The default is the window's.")
@click.option("--without", "off", type=_EFFECT, metavar="EFFECT", multiple=True, help="Switch one off.")
@click.option("--json", type=OUTPUT, help="Write the report as JSON.")
@click.option("--csv", type=OUTPUT, help="Write it as CSV.")
@click.option("--chart", type=OUTPUT, help="Draw frame time against N, as PNG, SVG, PDF or JPEG.")
@crowd_options
def stress(
    counts: tuple[int, ...] | None,
    target_fps: float | None,
    frames: int,
    camera: str,
    motion: str,
    changing: float,
    windowed: bool,
    samples: int | None,
    on: tuple[str, ...],
    off: tuple[str, ...],
    json: Path | None,
    csv: Path | None,
    chart: Path | None,
    size: tuple[int, int],
    quality: str,
    **crowd: Any,
) -> int:
    """Time finished frames for several crowd sizes. Ctrl-C keeps the rows already measured."""
    if counts and target_fps:
        raise click.UsageError("Give -n or --target-fps, not both.")
    if motion != "standing" and crowd["scene"] != "grid":
        raise click.UsageError(f"--motion {motion} moves the grid scene; the {crowd['scene']} scene moves by itself.")
    if chart and chart.suffix.lower() not in CHART_SUFFIXES:
        raise click.UsageError(f"The chart {chart} must end in one of {', '.join(CHART_SUFFIXES)}.")
    for path in filter(None, (json, csv, chart)):
        require_writable(path)
    spec = make_spec(0, **crowd)
    with ExitStack() as stack:
        drive = _in_window(stack, size) if windowed else _headless(stack)
        from viewer.gl.capabilities import Capabilities
        from viewer.stress.runner import StressTest

        settings = Settings.interactive(Capabilities.query().is_software, quality)
        switches: dict[str, Any] = dict.fromkeys(on, True) | dict.fromkeys(off, False)
        settings = replace(settings, samples=samples or settings.samples, **switches)
        counts = counts or tuple(count for count in DEFAULT_COUNTS if quality == "auto" or count <= 10_000)
        test = StressTest(
            StressPlan(spec, settings, size, counts, target_fps, frames, camera, changing, windowed, motion)
        )
        _run(test, drive)
    report = test.report
    if not report.runs:
        raise click.Abort if report.stopped_by == _INTERRUPTED else click.ClickException(str(report.stopped_by))
    say(report.to_table())
    save_report(report, json, csv, chart)
    return 0 if report.complete else 130 if report.stopped_by == _INTERRUPTED else 1


Driver = Callable[[Callable[[], bool]], None]  # calls a frame function until that returns False


def _headless(stack: ExitStack) -> Driver:
    stack.enter_context(hidden_context())

    def drive(frame: Callable[[], bool]) -> None:
        while frame():
            pass

    return drive


def _in_window(stack: ExitStack, size: tuple[int, int]) -> Driver:
    require_display()
    window = open_sized_window(size, caption="robot-crowd stress test", vsync=False)
    stack.callback(window.close)
    from viewer.ui.loop import run_frames

    return lambda frame: run_frames(window, frame)


def _run(test: "StressTest", drive: Driver) -> None:
    from tqdm import tqdm

    frames = test.plan.frames
    total = None if test.plan.target_fps else frames * len(test.plan.counts)
    # Without miniters=0, tqdm would not redraw while a crowd warms up, since no frame is counted then.
    with tqdm(total=total, unit="frame", leave=False, mininterval=0.5, miniters=0) as bar:

        def frame() -> bool:
            going = test.step()
            bar.set_description_str(test.status, refresh=False)
            bar.update(len(test.report.runs) * frames + test.timed % frames - bar.n)
            return going

        try:
            drive(frame)
        except KeyboardInterrupt:
            pass
        finally:
            test.stop(_INTERRUPTED)
