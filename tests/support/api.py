"""In-process clients of the whole app, signed in with a role."""

import re

from sentinel.config.server import Server
from sentinel.server.app import create_app

PASSWORD = "correct horse battery"


def app_of(site, server=None):
    app = create_app(site, server or Server(), "key")
    app.testing = True
    return app


def entry_link(site, role, name=None):
    """The path that signs in the user `name` (by default named after the role), made if need be."""
    name = name or role
    user = site.users.named(name) or site.users.add(name, PASSWORD, role)
    return site.invitations.to_enter_as(user)


def csrf_token(client, path="/login"):
    return re.search(r'name="csrf_token"[^>]* value="(.+?)"', client.get(path).text)[1]


def signed_in_client(site, role="admin", name=None, app=None):
    """A Flask test client with a browser's cookie, which sends its CSRF token by itself."""
    client = (app or app_of(site)).test_client()
    client.get(entry_link(site, role, name))
    client.environ_base["HTTP_X_CSRFTOKEN"] = csrf_token(client)
    return client


def audited(site):
    """The audit log as (actor, action, subject), oldest first, without the logins."""
    entries = reversed(site.audit.latest(500))
    return [(e.actor, e.action, e.subject) for e in entries if not e.action.startswith("login.")]


def bearer(site, role="admin"):
    """An Authorization header with a new token, which belongs to the user "admin"."""
    owner = site.users.named("admin") or site.users.add("admin", PASSWORD, "admin")
    return f"Bearer {site.tokens.add('script', role, owner.id)[1]}"
