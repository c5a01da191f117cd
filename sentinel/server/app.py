"""Puts the dashboard together."""

import hashlib
from pathlib import Path

from apiflask import APIFlask
from flask import Flask

from sentinel.config.server import Server
from sentinel.paths import shipped
from sentinel.server import access, health, pages, refusals, shared
from sentinel.server.api import (
    alerts,
    audit,
    cameras,
    commands,
    deliveries,
    document,
    evidence,
    footage,
    history,
    live,
    machines,
    metrics,
    pins,
    recordings,
    reviews,
    system,
    tokens,
    users,
)
from sentinel.server.requests import read_strictly
from sentinel.server.security import secure
from sentinel.server.site import Site, serve_site
from sentinel.server.throttle import throttle_guessing

_PARTS = (
    access,
    pages,
    refusals,
    health,
    shared,
    alerts,
    audit,
    cameras,
    commands,
    deliveries,
    document,
    evidence,
    footage,
    history,
    live,
    machines,
    metrics,
    pins,
    recordings,
    reviews,
    system,
    tokens,
    users,
)


def create_app(site: Site, server: Server, session_key: str) -> Flask:
    web = shipped("web")
    app = APIFlask(
        __name__,
        title="Sentinel",
        version="1",
        # APIFlask's own routes are public, and its viewer loads from a CDN.
        spec_path=None,
        docs_path=None,
        json_errors=False,
        template_folder=str(web / "templates"),
        static_folder=str(web / "static"),
        static_url_path=f"/static/{_edition(web / 'static')}",
    )
    serve_site(app, site)
    read_strictly(app)
    secure(app, server, session_key)
    document.describe_api(app)
    for part in _PARTS:
        app.register_blueprint(part.blueprint)
    throttle_guessing(app)
    return app


def _edition(folder: Path) -> str:
    """Changes with any file in the folder, so that browsers can keep each for good."""
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()[:10]
