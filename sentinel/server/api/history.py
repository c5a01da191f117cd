"""Past alerts: searching them, their figures over time, and exports."""

import threading
from collections.abc import Iterator
from contextlib import ExitStack
from datetime import datetime
from zoneinfo import ZoneInfo

from flask import Response, abort

from sentinel.server.api.alerts import AlertOut
from sentinel.server.api.base import FILE, api_blueprint, audit, needs
from sentinel.server.api.history_models import (
    CameraChoice,
    ChoicesOut,
    CsvQuery,
    HistoryPage,
    PageQuery,
    TrainingQuery,
    TrendOut,
    ZonedQuery,
    cursor_after,
)
from sentinel.server.site import current_site
from sentinel.store.history.spreadsheet import alerts_csv
from sentinel.store.history.training_set import FOLDER, find_examples, training_zip

blueprint = api_blueprint("history")

_cutting = threading.Lock()
"""Cutting clips takes a core that the cameras could use, so one export does it at a time."""


@blueprint.get("/history")
@needs("viewer")
@blueprint.input(PageQuery, location="query", arg_name="query")
@blueprint.output(HistoryPage)
def list_alerts(query: PageQuery) -> HistoryPage:
    """List alerts, latest first."""
    found = current_site().history.page(query.selection(), query.limit + 1, query.place())
    shown = found[: query.limit]
    return HistoryPage(
        alerts=[AlertOut.of(alert) for alert in shown],
        next=cursor_after(shown[-1]) if len(found) > len(shown) else None,
    )


@blueprint.get("/history/trend")
@needs("viewer")
@blueprint.input(ZonedQuery, location="query", arg_name="query")
@blueprint.output(TrendOut)
def read_trend(query: ZonedQuery) -> TrendOut:
    """Count alerts, false alerts and time to acknowledge, by a time zone's calendar."""
    trend = current_site().history.trend(query.selection(), ZoneInfo(query.zone))
    return TrendOut.model_validate(trend)


@blueprint.get("/history/choices")
@needs("viewer")
@blueprint.output(ChoicesOut)
def list_choices() -> ChoicesOut:
    """List the cameras, gestures and owners that can be filtered by."""
    site = current_site()
    stored = site.history.choices()
    present = {camera.id: camera.title for camera in site.board.cameras.values()}
    cameras = [
        CameraChoice(id=camera_id, name=name, removed=camera_id not in present)
        for camera_id, name in (stored.cameras | present).items()
    ]
    cameras.sort(key=lambda camera: (camera.removed, camera.name.casefold()))
    return ChoicesOut(cameras=cameras, gestures=stored.gestures, owners=stored.owners)


@blueprint.get("/history/alerts.csv")
@needs("operator")
@blueprint.input(CsvQuery, location="query", arg_name="query")
@blueprint.output(FILE, content_type="text/csv")
def export_csv(query: CsvQuery) -> Response:
    """Export every alert that matches, for a spreadsheet."""
    zone = ZoneInfo(query.zone)
    lines = alerts_csv(current_site().history, query.selection(), zone, query.separator)
    audit("history.exported", "CSV", query.summary())
    return _download(lines, f"alerts-{datetime.now(zone):%Y-%m-%d}.csv", "text/csv")


@blueprint.get("/history/training-set.zip")
@needs("operator")
@blueprint.input(TrainingQuery, location="query", arg_name="query")
@blueprint.output(FILE, content_type="application/zip")
@blueprint.doc(responses={400: "No alert has a clip and an outcome.", 409: "One is being made."})
def export_training_set(query: TrainingQuery) -> Response:
    """Export resolved alerts as a data set for `sentinel train`."""
    site = current_site()
    examples = find_examples(site.history, site.evidence, query.selection(), query.limit)
    response = _download(training_zip(examples), f"{FOLDER}.zip", "application/zip")
    if not _cutting.acquire(blocking=False):
        abort(409, "Another training set is being made. Try again when it is done.")
    with ExitStack() as held:
        held.callback(_cutting.release)
        audit("history.exported", "training set", query.summary())
        response.call_on_close(held.pop_all().close)
    return response


def _download(parts: Iterator[bytes], name: str, mimetype: str) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{name}"'}
    return Response(parts, mimetype=mimetype, headers=headers)
