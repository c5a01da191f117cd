"""Slows down the guessing of passwords."""

from typing import Any

from flask import Flask, request
from flask_limiter import Limiter
from flask_limiter.util import get_remote_address

from sentinel.server.visitor import visitor
from sentinel.store.credentials import LONGEST_NAME, folded

_TOO_MANY = "Too many attempts. Wait a minute, then try again."


def throttle_guessing(app: Flask) -> None:
    # Kept on the app, since the limits refer to their limiter only weakly.
    limiter = app.extensions["login_limiter"] = Limiter(
        get_remote_address, app=app, storage_uri="memory://"
    )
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
