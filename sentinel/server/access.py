"""Signing in and out, and the one-time links."""

import re

from flask import Blueprint, abort, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_login import current_user, login_user

from sentinel.server.forms import LoginForm, SetupForm
from sentinel.server.site import current_site
from sentinel.server.visitor import Visitor, audit, needs, visitor
from sentinel.store.tables.users import User

_USED_LINK = (
    "This link has been used, or is from an earlier start. Sign in, or start Sentinel again."
)
_OWN_PAGE = re.compile(r"(/[\w-]+)+(\?[\w=&%+.,:~-]*)?", re.ASCII)

blueprint = Blueprint("access", __name__)


@blueprint.route("/login", methods=["GET", "POST"])
def login() -> ResponseReturnValue:
    users, form = current_site().users, LoginForm()
    if form.validate_on_submit():
        if user := users.check_password(form.name.data, form.password.data):
            return _sign_in(user)
        _log_failure(users.named(form.name.data))
        form.password.errors.append("The name or the password is wrong.")
    return render_template("login.html", form=form, has_account=users.exist())


@blueprint.post("/logout")
@needs("viewer")
def logout() -> ResponseReturnValue:
    current_site().users.end_login(visitor().id)
    audit("login.ended")
    session.clear()
    return redirect(url_for("access.login"))


@blueprint.route("/setup/<token>", methods=["GET", "POST"])
def setup(token: str) -> ResponseReturnValue:
    site, form = current_site(), SetupForm()
    with site.invitations.lock:
        # `sentinel users add` may have made the first account since the link was printed.
        if not site.invitations.allows_setup(token) or site.users.exist():
            return _refuse_link()
        if not form.validate_on_submit():
            return render_template("setup.html", form=form)
        user = site.users.add(form.name.data, form.password.data, "admin", as_first=True)
        site.invitations.withdraw_setup()
    site.audit.record(user.name, "user.added", user.name, user.role, request.remote_addr or "")
    return _sign_in(user)


@blueprint.get("/enter/<token>")
def enter(token: str) -> ResponseReturnValue:
    user = current_site().invitations.redeem_entry(token)
    return _sign_in(user) if user else _refuse_link()


def _refuse_link() -> ResponseReturnValue:
    if not current_user.is_authenticated:
        abort(410, _USED_LINK)
    return redirect(url_for("pages.wall"))


def _log_failure(user: User | None) -> None:
    # A name that is nobody's may be a password typed into the wrong box.
    subject, detail = (user.name, "wrong password") if user else ("", "unknown name")
    current_site().audit.record("", "login.failed", subject, detail, request.remote_addr or "")


def _sign_in(user: User) -> ResponseReturnValue:
    token = current_site().users.start_login(user)
    if token is None:
        return redirect(url_for("access.login"))
    session.clear()
    session.permanent = True
    login_user(Visitor(user.id, user.name, user.role, token))
    audit("login.started")
    wanted = request.args.get("next", "")
    return redirect(wanted if _OWN_PAGE.fullmatch(wanted) else url_for("pages.wall"))
