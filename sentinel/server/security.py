"""The defences that cover every route: host check, role, CSRF, cookies and headers."""

import hashlib
import ipaddress
from datetime import timedelta
from urllib.parse import urlsplit

from flask import Flask, Response, abort, current_app, redirect, request, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user
from flask_wtf.csrf import CSRFError, CSRFProtect, validate_csrf
from werkzeug.datastructures import WWWAuthenticate
from werkzeug.exceptions import Unauthorized
from wtforms import ValidationError

from sentinel.config.server import Server
from sentinel.server.requests import apply_body_limit
from sentinel.server.visitor import needed_role, recognise_visitors, visitor

PUBLIC_ENDPOINTS = {
    "static",
    "health.healthz",
    "access.login",
    "access.setup",
    "access.enter",
    "shared.clip",
    "shared.snapshot",
}
"""Everything else is closed until it says which role it needs."""

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
        "media-src 'self' blob:; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def secure(app: Flask, server: Server, session_key: str) -> None:
    app.config.update(
        SECRET_KEY=session_key,
        # Cookies ignore ports, so two servers on one machine would sign each other's users out.
        SESSION_COOKIE_NAME=f"sentinel-{hashlib.sha256(session_key.encode()).hexdigest()[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_COOKIE_SECURE=server.is_encrypted,
        SESSION_REFRESH_EACH_REQUEST=False,
        # The longest that browsers allow. The database decides when a login ends.
        PERMANENT_SESSION_LIFETIME=timedelta(days=400),
        # The dashboard stays open for days, and its buttons must still work.
        WTF_CSRF_TIME_LIMIT=None,
        WTF_CSRF_CHECK_DEFAULT=False,
        HOST_NAMES=server.names,
    )
    recognise_visitors(app)
    CSRFProtect(app)
    for step in (_check_host, _check_role, _check_csrf, apply_body_limit):
        app.before_request(step)
    app.after_request(_add_headers)


def _check_host() -> None:
    """Stops DNS rebinding. That takes a name, so any numeric address may pass."""
    try:
        host = urlsplit(f"//{request.host}").hostname or ""
        if host not in current_app.config["HOST_NAMES"]:
            ipaddress.ip_address(host)
    except ValueError:
        abort(400, "Sentinel does not know itself by this name. Set server.public_url to it.")


def _check_role() -> ResponseReturnValue | None:
    if request.routing_exception or request.endpoint in PUBLIC_ENDPOINTS:
        return None
    if not current_user.is_authenticated:
        return _ask_to_sign_in()
    role = needed_role(current_app.view_functions[request.endpoint or ""])
    if role is None:
        abort(403, "This is not open to any role.")
    if not visitor().may(role):
        abort(403, f"This needs the {role} role, and yours is {visitor().role}. Ask an admin.")
    return None


def _ask_to_sign_in() -> ResponseReturnValue:
    if request.path.startswith("/api/"):
        raise Unauthorized("Sign in first.", www_authenticate=WWWAuthenticate("bearer"))
    returns = request.method == "GET" and request.path != "/"
    return redirect(
        url_for("access.login", next=request.full_path.rstrip("?") if returns else None)
    )


def _check_csrf() -> None:
    if request.routing_exception or request.method in ("GET", "HEAD", "OPTIONS"):
        return
    if not request.path.startswith("/api/"):
        token = request.form.get("csrf_token")
    elif visitor().is_program:
        # No browser adds an API token by itself, so another site cannot borrow one.
        return
    else:
        # Looking in the form would read an upload before its route could.
        token = request.headers.get("X-CSRFToken")
    try:
        validate_csrf(token)
    except ValidationError:
        raise CSRFError from None


def _add_headers(response: Response) -> Response:
    for name, value in _HEADERS.items():
        response.headers.setdefault(name, value)
    if request.endpoint == "static" and response.status_code == 200:
        response.headers["Cache-Control"] = "max-age=31536000, immutable"
    response.headers.setdefault("Cache-Control", "no-store")
    return response
