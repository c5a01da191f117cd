"""Prometheus metrics. They are read afresh at each scrape, so nothing has to keep count."""

import shutil
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from typing import get_args

from flask import Response
from prometheus_client import CollectorRegistry, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4
from prometheus_client.registry import Collector

from sentinel.server.api.base import FILE, api_blueprint, needs
from sentinel.server.shortfall import current_loads
from sentinel.server.site import Site, current_site
from sentinel.store.records import CameraFault, CameraState
from sentinel.store.tables.alerts import AlertState
from sentinel.store.tables.outbox import MessageState

_COUNTS = {
    "frames_analysed": "Pictures that reached its pipeline.",
    "frames_unchanged": "Pictures left out between two key frames of the same empty scene.",
    "frames_skipped": "Pictures that were left out for want of time.",
    "searches_declined": "Times that a search for people was put off.",
    "glances_declined": "Times that a look at a low hand or a distant person was put off.",
}

blueprint = api_blueprint("metrics")


@blueprint.get("/metrics")
@needs("viewer")
@blueprint.output(FILE, content_type="text/plain")
def metrics() -> Response:
    """Get the metrics, in Prometheus's text format."""
    registry = CollectorRegistry()
    registry.register(_SiteCollector(current_site()))
    ProcessCollector(registry=registry)
    return Response(generate_latest(registry), content_type=CONTENT_TYPE_PLAIN_0_0_4)


class _SiteCollector(Collector):
    def __init__(self, site: Site) -> None:
        self._site = site

    def collect(self) -> Iterator[Metric]:
        yield from _cameras(self._site)
        yield from _loads(self._site)
        yield from _stored(self._site)
        yield from _commands(self._site)
        faults = len(self._site.watchdog.open_alerts())
        yield _gauge(
            "system_alerts_open", "Faults of Sentinel's own that have not cleared.", faults
        )
        disk = shutil.disk_usage(self._site.folder)
        yield _gauge("disk_free_bytes", "Free on the data folder's disk.", disk.free)
        yield _gauge("disk_size_bytes", "The size of that disk.", disk.total)


def _cameras(site: Site) -> Iterator[Metric]:
    statuses = {camera.id: status for camera, status in site.board.standing()}.items()
    watched = {(key,): now.watched for key, now in statuses}
    states = {(key, s): now.state == s for key, now in statuses for s in get_args(CameraState)}
    faults = {(key, f): now.fault == f for key, now in statuses for f in get_args(CameraFault)}
    yield _gauges("camera_watched", "1 while it can raise alerts.", watched, "camera")
    yield _gauges("camera_state", "1 for the state that it is in.", states, "camera", "state")
    yield _gauges("camera_fault", "1 for the fault that it has.", faults, "camera", "fault")


def _loads(site: Site) -> Iterator[Metric]:
    loads = current_loads(site.board).items()
    delays = {(key,): load.delay_s for key, load in loads}
    yield _gauges(
        "camera_delay_seconds", "The longest wait of a picture in 10 s.", delays, "camera"
    )
    for name, meaning in _COUNTS.items():
        family = CounterMetricFamily(f"sentinel_camera_{name}", meaning, labels=["camera"])
        for key, load in loads:
            family.add_metric([key], getattr(load.total, name))
        yield family


def _stored(site: Site) -> Iterator[Metric]:
    counts, now = site.gauges.read(), datetime.now(UTC)
    alerts = {(state,): counts.alerts.get(state, 0) for state in get_args(AlertState)}
    waited_s = max((now - (counts.unanswered_since or now)).total_seconds(), 0)
    unstored, unreviewed = len(site.recorder.unstored()), site.reviews.count("open")
    yield _gauges("alerts", "Stored alerts, without tests and trials.", alerts, "state")
    yield _gauge("alert_unanswered_seconds", "How long the oldest new alert has waited.", waited_s)
    yield _gauge("alerts_unstored", "Alerts that the database has yet to take.", unstored)
    yield _gauge("possible_signals_open", "Possible signals that await review.", unreviewed)

    failing = site.outbox.failing_subscribers()
    names = sorted({name for name, _ in counts.messages}.union(site.outbox.lanes))
    kinds = [(name, state) for name in names for state in get_args(MessageState)]
    messages = {kind: counts.messages.get(kind, 0) for kind in kinds}
    fails = {(name,): name in failing for name in names}
    yield _gauges("messages", "Messages in the outbox.", messages, "subscriber", "state")
    yield _gauges("subscriber_failing", "1 while it takes no messages.", fails, "subscriber")


def _commands(site: Site) -> Iterator[Metric]:
    posts = site.commands.posts().items()
    taken = {(key,): not post.hindrance for key, post in posts}
    suspended = {(key,): bool(post.suspension) for key, post in posts}
    if posts:
        yield _gauges("commands_taken", "1 while its commands would be sent.", taken, "camera")
        yield _gauges("commands_suspended", "1 while they are suspended.", suspended, "camera")


def _gauge(name: str, meaning: str, value: float) -> Metric:
    return GaugeMetricFamily(f"sentinel_{name}", meaning, value)


def _gauges[Labels: tuple[str, ...]](
    name: str, meaning: str, values: Mapping[Labels, float], *labels: str
) -> Metric:
    family = GaugeMetricFamily(f"sentinel_{name}", meaning, labels=labels)
    for key, value in values.items():
        family.add_metric(key, value)
    return family
