import csv

from viewer.stress.report import Report, Run


def test_a_name_from_a_file_stays_text():
    run = Run(10, {"p50": 2.0, "p95": 3.0, "p99": 4.0, "worst": 5.0}, 1.0, 1.0, 10, 99, 3, 200, 96, 0, 0.5)
    report = Report(
        "GPU", '=cmd("a,b")\x1b[2J', "grid", "overview", (4, 3), "auto", [], False, 5, 0.2, 1, 2, "gait", 2, runs=[run]
    )
    [row] = csv.DictReader(report.to_csv().splitlines())
    assert (row["character"], row["fps"]) == ('\'=cmd("a,b")?[2J', "500.0")
    assert "\x1b" not in report.to_table()
