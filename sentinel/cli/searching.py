"""One run of `sentinel analyze`: from the paths given to what is printed and kept."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import typer

from sentinel.cli.findings import Report
from sentinel.cli.joins import Joins
from sentinel.cli.keeping import Keeper
from sentinel.config.site import Config
from sentinel.events import Event
from sentinel.store.footage.names import shown
from sentinel.store.footage.notes import Ended, Note, Source
from sentinel.store.footage.unfinished import keeping_unfinished
from sentinel.video.recordings import recordings_in
from sentinel.workers.batch import Batch
from sentinel.workers.footage.pieces import Video


def search(
    paths: Sequence[Path],
    config: Config,
    cores: int,
    folder: Path | None,
    *,
    join: bool,
    as_json: bool,
    fps: float | None = None,
) -> bool:
    """Whether everything could be read. Without a data `folder`, it keeps and reuses nothing."""
    files = {path: recordings_in(path, fps) for path in paths}
    videos = [Video(path, shown(str(path)), fps) for found in files.values() for path in found]
    command = repr(([path.absolute() for path in files], join))
    with (
        keeping_unfinished(folder, command, cores) as unfinished,
        Batch(videos, config, cores, join=join, unfinished=unfinished) as batch,
        Report(len(videos), as_json=as_json) as report,
    ):
        keeper = Keeper(folder, batch.method, report.warn, unfinished.run if unfinished else None)
        if batch.method.notice:
            report.warn(batch.method.notice)
        findings, joins = iter(batch), Joins()
        for path, found in files.items():
            if not found:
                report.fail(f'"{path}" has no videos in it. Name them if their suffix is unusual.')
            for video in found:
                with report.reading(video), keeper.keeping(video):
                    source = _pass_on(findings, report, keeper)
                if join and (doubt := joins.doubt(video, source)):
                    report.warn(doubt)
        # Only a batch that is read to its end counts as finished.
        next(findings, None)
    if keeper.notice and not as_json:
        typer.echo(keeper.notice, err=True)
    return not report.failures


def _pass_on(findings: Iterator[Event | Note], report: Report, keeper: Keeper) -> Source | None:
    """One file's. Gives its source, if it could be opened."""
    source = None
    for found in findings:
        report.add(found)
        if not isinstance(found, Event):
            keeper.keep(found)
        if isinstance(found, Source):
            source = found
        if isinstance(found, Ended):
            break
    return source
