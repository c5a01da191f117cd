"""A camera worker as a Ray actor. This is the side that runs on the cluster's machines."""

import threading
from pathlib import Path

import ray

from sentinel.config.site import Config
from sentinel.workers.cluster.mailbox import Bundle, Mailbox, Receipt
from sentinel.workers.entry import work
from sentinel.workers.messages import Orders, Stop
from sentinel.workers.pressure import Pressure


class CameraActor:
    def __init__(self, config: Config) -> None:
        context = ray.get_runtime_context()
        self._machine_id: str = context.get_node_id()
        self._mailbox = Mailbox()
        self._stopping = threading.Event()
        # A machine gets a new id when it rejoins, so no time from before a reboot is read.
        pressure = Pressure(Path(context.get_temp_dir(), f"pressure-{self._machine_id}"))
        threading.Thread(target=self._work, args=(config, pressure), daemon=True).start()

    def exchange(
        self, news: Orders | Stop | None, receipt: Receipt, least_wait_s: float = 0.0
    ) -> tuple[str, Bundle]:
        """Gives its machine's id and its reports. Repeating a call does no harm."""
        if isinstance(news, Stop):
            self._stopping.set()
        elif news:
            self._mailbox.orders = news
        return self._machine_id, self._mailbox.collect(receipt, least_wait_s)

    def _work(self, config: Config, pressure: Pressure) -> None:
        work(config, pressure, self._mailbox, self._stopping)
        self._mailbox.close()
