"""Writing a report's files."""

from pathlib import Path

from viewer.output.files import explained, replacing
from viewer.stress.report import Report

CHART_SUFFIXES = (".png", ".svg", ".pdf", ".jpg")


def save_report(report: Report, json: Path | None, csv: Path | None, chart: Path | None) -> None:
    for path, text in ((json, report.to_json()), (csv, report.to_csv())):
        if path:
            with explained(path), replacing(path) as draft:
                draft.write_text(text, encoding="utf-8")
    if chart:
        from viewer.stress.chart import save_chart  # Matplotlib takes a second to import

        with explained(chart), replacing(chart) as draft:
            save_chart(report, draft, chart.suffix.lower())
