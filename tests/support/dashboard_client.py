"""A client of the API of a `sentinel serve` that has just started, as its first admin."""

import re
import time
from contextlib import contextmanager

import httpx

from tests.support.api import PASSWORD


@contextmanager
def first_admin(server):
    link = httpx.URL(server.link())
    with httpx.Client(base_url=link.join("/api/v1/"), trust_env=False, timeout=90) as client:
        form = {"name": "guard", "password": PASSWORD, "repeated": PASSWORD}
        client.post(link, data=form | {"csrf_token": _csrf_token(client, link)})
        client.headers["X-CSRFToken"] = _csrf_token(client, link.join("/account"))
        yield client


def placement(client):
    """The machine of each camera that is being watched. It is slow, since it is polled."""
    time.sleep(0.2)
    return {
        camera["id"]: machine["name"]
        for machine in client.get("machines").json()["machines"]
        for camera in machine["cameras"]
        if camera["state"] in ("live", "behind")
    }


def _csrf_token(client, url):
    return re.search(r'name="csrf_token"[^>]* value="(.+?)"', client.get(url).text)[1]
