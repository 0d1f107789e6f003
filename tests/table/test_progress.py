import sys

import pytest

from p2pcats.table.node import Node
from p2pcats.table.record import read_record, write_record
from p2pcats.ui.plain import progress
from tests.tables import Table


@pytest.fixture(scope="module")
def table():
    return Table.together("trophy", 2).run()


def assert_rises_to_the_end(reports):
    done, totals = zip(*reports, strict=True)
    assert len(set(totals)) == 1
    assert list(done) == sorted(set(done))
    assert len(done) > 10 and done[-1] == totals[0]


def test_reading_a_record_reports_progress(table):
    reports = []
    read_record(write_record(table.referee), on_progress=lambda *report: reports.append(report))
    assert_rises_to_the_end(reports)


def test_restoring_reports_progress(table):
    reports = []
    Node(table.terms, [], print).restore(table.disks[0], lambda *report: reports.append(report))
    assert_rises_to_the_end(reports)


def shown(monkeypatch, capsys, terminal, seconds):
    """What a job of four equal parts, which takes this long in all, writes."""
    now = 0.0
    monkeypatch.setattr(progress.time, "monotonic", lambda: now)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    with progress.ProgressLine("Job") as report:
        for done in range(1, 5):
            now += seconds / 4
            report(done, 4)
    out, err = capsys.readouterr()
    assert not out
    return err


@pytest.mark.parametrize(
    ("terminal", "seconds", "expected"),
    [
        (True, 0.2, ""),
        (True, 1, "\rJob: 50%\rJob: 75%\rJob: 100%\r         \r"),
        (False, 4, ""),
        (False, 12, "Job: 50%\nJob: 100%\n"),
    ],
)
def test_only_a_long_job_shows_progress(monkeypatch, capsys, terminal, seconds, expected):
    assert shown(monkeypatch, capsys, terminal, seconds) == expected
