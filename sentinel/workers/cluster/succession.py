"""Ends the actors of a server that was replaced. Frozen or cut off, it would keep their cores.

Import it after `load_ray`.
"""

import hashlib
import logging
import time
import uuid
from contextlib import suppress

import ray
from ray.exceptions import RayError

log = logging.getLogger(__name__)


class Succession:
    """Each actor's name says when its server took charge, and the latest server prevails."""

    def __init__(self, site_key: str) -> None:
        """`site_key` is a secret that the servers of one site share, and no other site has."""
        self.namespace = hashlib.sha256(f"actors of {site_key}".encode()).hexdigest()
        self._since_ns = time.time_ns()

    def new_name(self) -> str:
        return f"{self._since_ns}-{uuid.uuid4().hex}"

    def end_earlier_actors(self) -> None:
        """Call it again and again, since a server that knows no better makes new ones."""
        with suppress(RayError, ConnectionError):
            for name in filter(self._is_earlier, self._names()):
                # It may have ended since it was listed.
                with suppress(ValueError):
                    ray.kill(ray.get_actor(name, self.namespace))
                    log.warning("Ended a camera worker of a server that was replaced.")

    def _names(self) -> list[str]:
        actors = ray.util.list_named_actors(all_namespaces=True)
        return [actor["name"] for actor in actors if actor["namespace"] == self.namespace]

    def _is_earlier(self, name: str) -> bool:
        return int(name.partition("-")[0]) < self._since_ns
