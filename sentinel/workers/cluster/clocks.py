"""Reads another machine's times, from one call to it."""

from dataclasses import replace

from sentinel.store.records import CommandReport
from sentinel.workers.cluster.mailbox import Bundle
from sentinel.workers.messages import Report

_SLOWEST_USEFUL_S = 0.5


def reports_in_own_time(bundle: Bundle, called_at_s: float) -> list[Report]:
    """The call is taken to have arrived at once. Any delay then makes a command older."""
    lead_s = called_at_s - bundle.asked_at_s
    return [
        replace(report, at_s=report.at_s + lead_s) if isinstance(report, CommandReport) else report
        for report in bundle.reports
    ]


def clock_ahead_s(bundle: Bundle, call_s: float, now: float) -> float | None:
    """`call_s` is how long the call took. None if it spent too long on its way to tell."""
    travel_s = call_s - bundle.held_s
    return bundle.sent_at + travel_s / 2 - now if travel_s < _SLOWEST_USEFUL_S else None
