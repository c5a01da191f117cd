"""Schemathesis over the whole OpenAPI document, in process.

Generated text must lead nowhere: the camera inspector is a fake, nothing analyses uploads, and any
connection, new process or listing of a folder outside the test's own fails the test.
"""

import io
import os
import socket
import subprocess
from dataclasses import replace
from functools import partial
from multiprocessing.process import BaseProcess
from pathlib import Path

import pytest
import schemathesis
from flask import has_request_context
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode
from schemathesis.checks import not_a_server_error
from schemathesis.specs.openapi.checks import response_schema_conformance

from sentinel.config.camera import Camera
from sentinel.config.footage import Footage
from sentinel.config.schedule import time_zones
from sentinel.store.database import open_database
from sentinel.store.footage import names
from sentinel.store.footage.archive import Archive
from sentinel.store.outbox import Outbox
from sentinel.store.records import PossibleSighting
from tests.support.api import PASSWORD, app_of, bearer
from tests.support.cameras import FakeInspector
from tests.support.sightings import sighting

EXAMPLES = int(os.environ.get("SENTINEL_API_EXAMPLES", "10"))
"""For each operation, valid and invalid together. Raise it for a long search."""


@pytest.fixture
def shelf(tmp_path):
    folder = tmp_path / "shelf"
    folder.mkdir()
    (folder / "clip.mp4").write_bytes(b"not a video")
    return folder


@pytest.fixture
def cut_off(site, tmp_path, shelf, monkeypatch):
    """The site, with an archive that nothing analyses and no way to a camera."""
    site.cameras.inspector = FakeInspector()
    with open_database(None, tmp_path) as database:
        footage = Footage(folders=[shelf], keep_free_gb=0)
        # No courier empties this outbox.
        outbox = Outbox(database, ["dispatch"])
        outbox.send_test("dispatch")
        outbox.save()
        yield replace(site, footage=Archive(database, tmp_path, footage, cut=None), outbox=outbox)


@pytest.fixture
def escapes(cut_off, tmp_path):
    """Fills with what the product was stopped from doing. Lifted before the site is stopped."""
    time_zones()  # Lists the system's zones, once.
    tried = []

    def refuse(*arguments, **_):
        tried.append(arguments)
        raise PermissionError

    def list_own(lister, path):
        # The metrics count open files. Between requests, the test's own tools list folders.
        is_checked = has_request_context() and path != "/proc/self/fd"
        if is_checked and not Path(path).resolve().is_relative_to(tmp_path):
            refuse(path)
        return lister(path)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(socket.socket, "connect", refuse)
        patch.setattr(socket, "getaddrinfo", refuse)
        patch.setattr(subprocess.Popen, "__init__", refuse)
        patch.setattr(BaseProcess, "start", refuse)
        for name in ("scandir", "listdir"):
            patch.setattr(os, name, partial(list_own, getattr(os, name)))
        yield tried


def things_that_exist(site):
    """By path parameter. Generated ids alone would get no further than 404."""
    alert_id = site.alerts.record(sighting()).id
    possible = PossibleSighting(sighting(track=2), folds=1)
    site.reviews.add(possible)
    site.cameras.add(Camera(id="gate", url="rtsp://127.0.0.1/gate"))
    recording = site.footage.upload("clip.mp4", io.BytesIO(b"x"), 1, "admin", None)
    user = site.users.add("guard", PASSWORD, "admin")
    return {
        "alert_id": alert_id,
        "subject_id": alert_id,
        "signal_id": possible.sighting.id,
        "camera_id": "gate",
        "recording_id": recording.id,
        "number": 0,
        "subscriber_id": "dispatch",
        "message_id": site.outbox.latest(1)[0].id,
        "user_id": user.id,
        "token_id": site.tokens.add("door", "viewer", user.id)[0].id,
    }


def keep_on_shelf(case, shelf):
    for values in (case.query, case.body):
        if isinstance(values, dict) and values.get("path"):
            values["path"] = f"{names.to_text(shelf)}/{values['path']}".replace("..", "_")


def make_plausible(case, existing):
    """Puts in what no schema can describe, so that the rest of the request gets looked at."""
    case.path_parameters = {name: existing[name] for name in case.path_parameters or ()}
    if isinstance(case.body, dict):
        known = {"url": "rtsp://127.0.0.1/gate", "path": "clip.mp4"}
        case.body |= {key: value for key, value in known.items() if key in case.body}


def test_no_generated_request_causes_a_server_error(cut_off, shelf, escapes, subtests):
    app, headers = app_of(cut_off), {"Authorization": bearer(cut_off)}
    existing = things_that_exist(cut_off)

    def check(operation):
        @given(st.one_of([operation.as_strategy(mode) for mode in GenerationMode]), st.booleans())
        @settings(
            max_examples=EXAMPLES,
            phases=[Phase.generate],
            suppress_health_check=list(HealthCheck),
        )
        def send(case, as_generated):
            # The token's own user must outlast the run.
            if not as_generated or "{user_id}" in operation.path:
                make_plausible(case, existing)
            keep_on_shelf(case, shelf)
            upload = {"data": b"not a video"} if operation.path.endswith("/uploads") else {}
            reply = case.call(headers=headers, **upload)
            assert reply.status_code != 401
            case.validate_response(reply, checks=[not_a_server_error, response_schema_conformance])

        send()

    schema = schemathesis.openapi.from_wsgi("/api/v1/openapi.json", app, headers=headers)
    schema.config.generation.update(with_security_parameters=False)
    operations = [each.ok() for each in schema.get_all_operations()]
    # Things are removed last, and their parts before them.
    operations.sort(key=lambda each: (each.method.upper() == "DELETE", -len(each.path)))
    for operation in operations:
        with subtests.test(operation.label):
            check(operation)
    assert escapes == []
