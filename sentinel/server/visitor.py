"""Who is asking, and the role that each route needs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, cast

from flask import Flask, Request, request
from flask.sessions import SecureCookieSession, SecureCookieSessionInterface
from flask_login import LoginManager, UserMixin, current_user
from itsdangerous import BadSignature

from sentinel.server.site import current_site
from sentinel.store.roles import Role, includes, lesser


@dataclass
class Visitor(UserMixin):  # type: ignore[misc]
    user_id: int
    name: str
    role: Role
    id: str = ""
    """The token of this browser's login, which signing out makes worthless. Programs have none."""

    @property
    def is_program(self) -> bool:
        return not self.id

    def may(self, role: Role) -> bool:
        return includes(self.role, role)


class _AgelessCookies(SecureCookieSessionInterface):
    """The database decides when a login ends.

    Flask refuses a cookie that was signed in the future, as all are once the clock is set back.
    """

    def open_session(self, app: Flask, request: Request) -> SecureCookieSession | None:
        if not (serializer := self.get_signing_serializer(app)):
            return None
        cookie = request.cookies.get(self.get_cookie_name(app), "")
        try:
            return self.session_class(serializer.loads(cookie))
        except BadSignature:
            return self.session_class()


def recognise_visitors(app: Flask) -> None:
    app.session_interface = _AgelessCookies()
    # Flask-Login's own way looks the user up for every template, even for "the database is down".
    manager = LoginManager(app, add_context_processor=False)
    app.jinja_env.globals["current_user"] = current_user
    manager.user_loader(_by_cookie)
    manager.request_loader(_by_api_token)


def visitor() -> Visitor:
    """For use behind `needs`, where there always is one."""
    return cast(Visitor, current_user)


def needs[View: Callable[..., Any]](role: Role) -> Callable[[View], View]:
    """Opens a route to `role` and those above it. A route that declares none refuses everybody."""

    def declare(view: View) -> View:
        vars(view)["needed_role"] = role
        return view

    return declare


def needed_role(view: object) -> Role | None:
    return getattr(view, "needed_role", None)


def audit(action: str, subject: str = "", detail: str = "") -> None:
    """Logs what the visitor has just done, such as "camera.added". Never give it a secret."""
    current_site().audit.record(visitor().name, action, subject, detail, request.remote_addr or "")


def _by_cookie(login_token: str) -> Visitor | None:
    user = current_site().users.logged_in_as(login_token)
    return Visitor(user.id, user.name, user.role, login_token) if user else None


def _by_api_token(request: Request) -> Visitor | None:
    header = request.authorization
    if not (request.path.startswith("/api/") and header and header.type == "bearer"):
        return None
    if not (token := current_site().tokens.use(header.token or "")):
        return None
    owner = token.owner
    return Visitor(
        owner.id, f"{token.name} (token of {owner.name})", lesser(token.role, owner.role)
    )
