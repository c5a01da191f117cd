"""Takes all that the workers find. Alerts have a thread to themselves, so nothing delays them."""

import logging
from collections.abc import Callable

from sentinel.store.alerts import Alerts
from sentinel.store.records import ClipPart, CommandReport, Finding, PossibleSighting, Sighting
from sentinel.store.spool import Spool
from sentinel.store.tables.alerts import StoredAlert
from sentinel.store.writer import Writer

log = logging.getLogger(__name__)


class Recorder:
    def __init__(
        self,
        alerts: Alerts,
        spool: Spool,
        on_raised: Callable[[StoredAlert], None],
        archive: Callable[[PossibleSighting | ClipPart], None] = lambda _: None,
        command: Callable[[CommandReport], None] = lambda _: None,
    ) -> None:
        """`archive` and `command` take the findings that are not alerts, and must not block."""
        self._command = command
        self._alerts = alerts
        self._on_raised = on_raised
        self._archive = archive
        self._writer = Writer(self._record, spool, alerts.report_unstored)

    def submit(self, finding: Finding) -> None:
        if isinstance(finding, Sighting):
            self._writer.submit(finding)
        elif isinstance(finding, CommandReport):
            try:
                self._command(finding)
            # The calling thread carries the camera's alerts too.
            except Exception:
                log.exception('A command from "%s" could not be given.', finding.camera_id)
        else:
            self._archive(finding)

    def unstored(self) -> list[Sighting]:
        """The sightings that the database is refusing, for showing some other way."""
        return self._writer.unstored()

    def close(self) -> None:
        self._writer.close()

    def _record(self, sighting: Sighting) -> None:
        if alert := self._alerts.record(sighting):
            try:
                self._on_raised(alert)
            except Exception:
                log.exception("Alert %s is stored, but announcing it failed.", alert.id)
