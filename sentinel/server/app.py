"""Puts the dashboard together."""

from flask import Flask

from sentinel.config.site import Server
from sentinel.paths import shipped
from sentinel.server import api, health, pages
from sentinel.server.access import add_access
from sentinel.server.security import secure
from sentinel.server.site import Site


def create_app(site: Site, server: Server, session_key: str) -> Flask:
    web = shipped("web")
    app = Flask(__name__, template_folder=web / "templates", static_folder=web / "static")
    app.extensions["sentinel"] = site
    secure(app, server, session_key)
    add_access(app)
    for blueprint in (pages.blueprint, api.blueprint, health.blueprint):
        app.register_blueprint(blueprint)
    return app
