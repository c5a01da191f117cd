"""The pages. Each is a shell, which its script fills from the API."""

from dataclasses import dataclass
from typing import Any

from flask import Blueprint, render_template

from sentinel.server.site import current_site
from sentinel.server.visitor import needs
from sentinel.store.credentials import SHORTEST_PASSWORD
from sentinel.store.roles import Role

blueprint = Blueprint("pages", __name__)


@dataclass(frozen=True, slots=True)
class Page:
    name: str
    """Also the name of its template."""
    path: str
    role: Role
    label: str = ""
    """Puts it in the navigation, with the icon of its name."""
    section: str = ""
    """The page under which one without a label belongs."""


PAGES = (
    Page("wall", "/", "viewer", "Live"),
    Page("alert", "/alerts/<uuid:alert_id>", "viewer", section="history"),
    Page("commands", "/commands", "viewer", "Commands"),
    Page("review", "/review", "viewer", "Review"),
    Page("history", "/history", "viewer", "History"),
    Page("system", "/system", "viewer", section="history"),
    Page("footage", "/footage", "operator", "Footage"),
    Page("recording", "/footage/<recording_id>", "operator", section="footage"),
    Page("cameras", "/cameras", "viewer", "Cameras"),
    Page("camera", "/cameras/<camera_id>", "admin", section="cameras"),
    Page("machines", "/machines", "viewer", section="cameras"),
    Page("deliveries", "/deliveries", "admin", "Deliveries"),
    Page("users", "/users", "admin", "Users"),
    Page("audit", "/audit", "admin", "Audit"),
    Page("account", "/account", "viewer"),
)


@blueprint.context_processor
def _for_every_page() -> dict[str, Any]:
    takes_commands = bool(current_site().commands.posts())
    pages = [page for page in PAGES if page.name != "commands" or takes_commands]
    return {
        "pages": pages,
        "takes_commands": takes_commands,
        "shortest_password": SHORTEST_PASSWORD,
    }


def _add(page: Page) -> None:
    @needs(page.role)
    def show(**arguments: Any) -> str:
        return render_template(f"{page.name}.html", page=page, **arguments)

    blueprint.add_url_rule(page.path, page.name, show)


for _page in PAGES:
    _add(_page)
