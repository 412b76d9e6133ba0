"""The chart of frame time against the number of robots."""

from pathlib import Path

from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter, StrMethodFormatter

from viewer.stress.report import Report


def save_chart(report: Report, path: Path, suffix: str) -> None:
    runs = sorted(report.runs, key=lambda run: run.robots)
    counts = [run.robots for run in runs]
    p50, p95, p99 = ([run.frame_ms[name] for run in runs] for name in ("p50", "p95", "p99"))
    figure = Figure(figsize=(8, 4.5), dpi=140, layout="constrained")
    axes = figure.subplots()
    axes.fill_between(counts, p50, p99, color="#2f7ed8", alpha=0.15, linewidth=0, label="p50 to p99")
    axes.loglog(counts, p50, "o-", color="#2f7ed8", label="p50")
    axes.loglog(counts, p95, "--", color="#2f7ed8", linewidth=1, label="p95")
    fps = report.target_fps or 60
    axes.axhline(1000 / fps, color="#d8552f", linewidth=1, label=f"{fps:g} fps")
    axes.set(xlabel="Robots", ylabel="Frame time (ms)")
    axes.set_title("\n".join(report.heading()), fontsize=10, loc="left", parse_math=False)
    axes.yaxis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    for axis, pattern in ((axes.xaxis, "{x:,.0f}"), (axes.yaxis, "{x:g}")):
        axis.set_major_formatter(StrMethodFormatter(pattern))
        axis.set_minor_formatter(NullFormatter())
    axes.grid(alpha=0.25)
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(frameon=False)
    figure.savefig(path, format=suffix[1:])
