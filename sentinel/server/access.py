"""Signing in and out, and the one-time links."""

from dataclasses import dataclass

from flask import Blueprint, Flask, abort, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_limiter import Limiter
from flask_limiter.util import get_remote_address
from flask_login import LoginManager, UserMixin, current_user, login_user

from sentinel.server.forms import LoginForm, SetupForm
from sentinel.server.site import current_site
from sentinel.store.tables.users import User

_TOO_MANY = "Too many attempts to sign in. Wait a minute, then try again."
_USED_LINK = (
    "This link has been used, or is from an earlier start. Sign in, or start Sentinel again."
)

blueprint = Blueprint("access", __name__)


@dataclass
class Visitor(UserMixin):  # type: ignore[misc]
    id: str
    """The token of this browser's login, which signing out makes worthless."""
    name: str


def add_access(app: Flask) -> None:
    LoginManager(app).user_loader(_load_visitor)
    app.register_blueprint(blueprint)
    limiter = app.extensions["login_limiter"] = Limiter(
        get_remote_address, app=app, storage_uri="memory://"
    )
    # Counted by address too, so that nobody can lock a guard out from elsewhere.
    by_name = limiter.limit(
        "5 per minute",
        key_func=lambda: f"{get_remote_address()} {request.form.get('name', '').strip().lower()}",
        methods=["POST"],
        deduct_when=lambda response: response.status_code != 302,
        error_message=_TOO_MANY,
    )
    by_address = limiter.limit("20 per minute", methods=["POST"], error_message=_TOO_MANY)
    app.view_functions["access.login"] = by_address(by_name(login))


@blueprint.route("/login", methods=["GET", "POST"])
def login() -> ResponseReturnValue:
    users, form = current_site().users, LoginForm()
    if form.validate_on_submit():
        if user := users.check_password(form.name.data, form.password.data):
            return _sign_in(user)
        form.password.errors.append("The name or the password is wrong.")
    return render_template("login.html", form=form, has_account=users.exist())


@blueprint.post("/logout")
def logout() -> ResponseReturnValue:
    current_site().users.end_login(current_user.id)
    session.clear()
    return redirect(url_for("access.login"))


@blueprint.route("/setup/<token>", methods=["GET", "POST"])
def setup(token: str) -> ResponseReturnValue:
    site, form = current_site(), SetupForm()
    with site.invitations.lock:
        if not site.invitations.allows_setup(token):
            return _refuse_link()
        if not form.validate_on_submit():
            return render_template("setup.html", form=form)
        user = site.users.add(form.name.data, form.password.data)
        site.invitations.withdraw_setup()
    return _sign_in(user)


@blueprint.get("/enter/<token>")
def enter(token: str) -> ResponseReturnValue:
    user = current_site().invitations.redeem_entry(token)
    return _sign_in(user) if user else _refuse_link()


def _refuse_link() -> ResponseReturnValue:
    if not current_user.is_authenticated:
        abort(410, _USED_LINK)
    return redirect(url_for("pages.dashboard"))


def _sign_in(user: User) -> ResponseReturnValue:
    session.clear()
    session.permanent = True
    login_user(Visitor(current_site().users.start_login(user), user.name))
    return redirect(url_for("pages.dashboard"))


def _load_visitor(token: str) -> Visitor | None:
    user = current_site().users.logged_in_as(token)
    return Visitor(token, user.name) if user else None
