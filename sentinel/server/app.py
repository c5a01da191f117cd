"""Puts the dashboard together."""

from flask import Flask

from sentinel.config.server import Server
from sentinel.paths import shipped
from sentinel.server import health, pages
from sentinel.server.access import add_access
from sentinel.server.api import live
from sentinel.server.security import secure
from sentinel.server.site import Site


def create_app(site: Site, server: Server, session_key: str) -> Flask:
    web = shipped("web")
    app = Flask(__name__, template_folder=web / "templates", static_folder=web / "static")
    app.extensions["sentinel"] = site
    secure(app, server, session_key)
    add_access(app)
    for blueprint in (pages.blueprint, live.blueprint, health.blueprint):
        app.register_blueprint(blueprint)
    return app
