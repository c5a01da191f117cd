"""The dashboard's page, and what is shown when a request fails."""

from flask import Blueprint, render_template, request
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from sqlalchemy.exc import OperationalError
from werkzeug.exceptions import BadRequest, HTTPException, ServiceUnavailable

from sentinel.store.database import cause_of

blueprint = Blueprint("pages", __name__)


@blueprint.get("/")
def dashboard() -> ResponseReturnValue:
    return render_template("dashboard.html")


@blueprint.app_errorhandler(HTTPException)
def refused(error: HTTPException) -> ResponseReturnValue:
    status = error.code or 500
    if request.path.startswith("/api/"):
        return {"error": error.description}, status
    return render_template("error.html", error=error), status


@blueprint.app_errorhandler(CSRFError)
def stale_form(_error: CSRFError) -> ResponseReturnValue:
    return refused(BadRequest("This page is out of date, or cookies are blocked. Reload it."))


@blueprint.app_errorhandler(OperationalError)
def database_down(error: OperationalError) -> ResponseReturnValue:
    return refused(ServiceUnavailable(f"The database is not available: {cause_of(error)}."))
