"""The defences that cover every route: host check, login, CSRF, cookies and headers."""

import hashlib
import ipaddress
from urllib.parse import urlsplit

from flask import Flask, Response, abort, current_app, redirect, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user
from flask_wtf import CSRFProtect

from sentinel.config.server import Server
from sentinel.store.users import LOGIN_LIFETIME

PUBLIC_ENDPOINTS = {"static", "health.healthz", "access.login", "access.setup", "access.enter"}
"""Everything else needs a login, so a new route is closed until it is listed here."""

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def secure(app: Flask, server: Server, session_key: str) -> None:
    public = urlsplit(server.public_url or "")
    app.config.update(
        SECRET_KEY=session_key,
        # Cookies ignore ports, so two servers on one machine would sign each other's users out.
        SESSION_COOKIE_NAME=f"sentinel-{hashlib.sha256(session_key.encode()).hexdigest()[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=public.scheme == "https",
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=LOGIN_LIFETIME,
        # The dashboard stays open for days, and its buttons must still work.
        WTF_CSRF_TIME_LIMIT=None,
        MAX_CONTENT_LENGTH=64 * 1024,
        HOST_NAMES={"localhost", server.host.lower(), public.hostname} - {None},
    )
    app.before_request(_check_host)
    app.before_request(_require_login)
    CSRFProtect(app)
    app.after_request(_add_headers)


def _check_host() -> None:
    """Stops DNS rebinding. That takes a name, so any numeric address may pass."""
    try:
        host = urlsplit(f"//{request.host}").hostname or ""
        if host not in current_app.config["HOST_NAMES"]:
            ipaddress.ip_address(host)
    except ValueError:
        abort(400, "Sentinel does not know itself by this name. Set server.public_url to it.")


def _require_login() -> ResponseReturnValue | None:
    if request.routing_exception or request.endpoint in PUBLIC_ENDPOINTS:
        return None
    if current_user.is_authenticated:
        return None
    if request.path.startswith("/api/"):
        abort(401, "Sign in first.")
    return redirect(url_for("access.login"))


def _add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response
