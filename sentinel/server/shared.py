"""Serves the evidence that a signed link names, to whoever holds the link."""

from flask import Blueprint, Response, abort

from sentinel.server.clip_files import send_clip_file
from sentinel.server.site import current_site
from sentinel.store.links import Grant
from sentinel.store.vault.access import VaultError

blueprint = Blueprint("shared", __name__, url_prefix="/shared/<token>")

_DELETED = "This evidence is no longer kept."
_LATER = "This evidence is not available just now. Try again later."


@blueprint.get("/clip.mp4")
def clip(token: str) -> Response:
    site, grant = current_site(), _grant(token)
    alert = site.alerts.get(grant.alert_id) or abort(404, _DELETED)
    clips = {each.id: each for each in site.evidence.clips_of(alert)}
    granted = clips.get(grant.clip_id) or abort(404, _DELETED)
    # It was made, but is still on another server.
    if granted.state == "pending" and granted.problem:
        abort(503, _LATER)
    try:
        return send_clip_file(granted.video or abort(404, _DELETED), "video/mp4", _DELETED)
    except VaultError:
        # Whoever holds a link is not to learn where the store is.
        abort(503, _LATER)


@blueprint.get("/snapshot.jpg")
def snapshot(token: str) -> Response:
    jpeg = current_site().alerts.snapshot(_grant(token).alert_id) or abort(404, _DELETED)
    return Response(jpeg, mimetype="image/jpeg")


@blueprint.after_request
def _let_subscribers_show_it(response: Response) -> Response:
    response.headers["Cross-Origin-Resource-Policy"] = "cross-origin"
    response.cache_control.no_store = True
    return response


def _grant(token: str) -> Grant:
    links = current_site().alerts.reports.links
    grant = links.read(token) if links else None
    if grant is None:
        abort(404)
    if grant.has_expired:
        abort(410, "This link has expired. Sign in to see the alert.")
    return grant
