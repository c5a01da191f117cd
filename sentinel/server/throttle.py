"""Limits the rate of requests, and slows down the guessing of passwords."""

import hashlib
import math
import time
from typing import Any

from flask import Flask, Response, current_app, request
from flask_limiter import ApplicationLimit, Limiter
from flask_limiter.util import get_remote_address

from sentinel.server.visitor import needed_role, visitor
from sentinel.store.credentials import LONGEST_NAME, folded

REQUESTS_PER_MINUTE = 6000
"""A browser's wall makes under 600, however many its tiles and tabs. A camera's page makes 280."""

_ALARM_FEED = "api_live.state"
_UNCOUNTED = ("static", "health.healthz")
_TOO_MANY = "Too many attempts. Wait a minute, then try again."


def throttle_guessing(app: Flask) -> None:
    """Call it after `secure`, so that only a login or token that is valid gets an allowance."""
    overall = ApplicationLimit(
        f"{REQUESTS_PER_MINUTE} per minute",
        key_function=_allowance,
        exempt_when=lambda: request.endpoint in _UNCOUNTED,
        error_message=f"Over the limit of {REQUESTS_PER_MINUTE} requests a minute. "
        "Wait a minute, then ask less often.",
    )
    # Kept on the app, since the limits refer to their limiter only weakly.
    limiter = app.extensions["throttle"] = Limiter(
        get_remote_address, app=app, application_limits=[overall], storage_uri="memory://"
    )
    _slow_guessing(app, limiter)

    @app.after_request
    def say_when_to_retry(response: Response) -> Response:
        if (limit := limiter.current_limit) and limit.breached:
            response.headers["Retry-After"] = max(math.ceil(limit.reset_at - time.time()), 1)
        return response


def _allowance() -> str:
    """Not by address or user, since guards share both. The alarm feed's is apart from the rest."""
    if needed_role(current_app.view_functions.get(request.endpoint or "")) is None:
        return get_remote_address()
    secret = visitor().id or (request.authorization and request.authorization.token) or ""
    # The limiter logs its keys.
    return f"{hashlib.sha256(secret.encode()).hexdigest()[:16]} {request.endpoint == _ALARM_FEED}"


def _slow_guessing(app: Flask, limiter: Limiter) -> None:
    by_name = limiter.limit(
        "5 per minute",
        key_func=_address_and_name,
        methods=["POST"],
        deduct_when=lambda response: response.status_code != 302,
        error_message=_TOO_MANY,
    )
    by_address = limiter.limit("20 per minute", methods=["POST"], error_message=_TOO_MANY)
    by_user = limiter.limit(
        "5 per minute", key_func=lambda: str(visitor().user_id), error_message=_TOO_MANY
    )
    views: dict[str, Any] = app.view_functions
    views["access.login"] = by_address(by_name(views["access.login"]))
    views["api_users.change_password"] = by_user(views["api_users.change_password"])


def _address_and_name() -> str:
    # Counted by address too, so that nobody can lock a guard out from elsewhere.
    return f"{get_remote_address()} {folded(request.form.get('name', ''))[:LONGEST_NAME]}"
