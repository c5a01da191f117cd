"""Where a worker process begins and ends."""

import logging
import os
import threading
import time
from multiprocessing.connection import Connection

from sentinel.config.site import Config
from sentinel.errors import SentinelError
from sentinel.workers.heap import keep_trimming
from sentinel.workers.messages import Failure
from sentinel.workers.pressure import Pressure
from sentinel.workers.uplink import PipeUplink, Uplink

log = logging.getLogger(__name__)

EXIT_GRACE_S = 2.0


def run_worker(connection: Connection, config: Config, pressure: Pressure) -> None:
    uplink, stopping = PipeUplink(connection), threading.Event()
    threading.Thread(target=_obey, args=(uplink, stopping), name="orders", daemon=True).start()
    work(config, pressure, uplink, stopping)
    # An ordinary exit would tear libraries down under threads that may be blocked inside them.
    os._exit(0 if stopping.is_set() else 1)


def work(config: Config, pressure: Pressure, uplink: Uplink, stopping: threading.Event) -> None:
    """Returns when it is told to stop, or has reported why it cannot go on."""
    uplink.forward_logs()
    threading.Thread(target=keep_trimming, name="heap", daemon=True).start()
    try:
        # Imported here so that the server's own process never loads the vision libraries.
        from sentinel.workers.group import watch_group

        watch_group(config, pressure, uplink, stopping)
    except SentinelError as error:
        uplink.send(Failure(str(error)))
    except Exception:
        log.exception("A camera worker failed.")


def _obey(uplink: PipeUplink, stopping: threading.Event) -> None:
    uplink.follow_orders()
    stopping.set()
    time.sleep(EXIT_GRACE_S)
    os._exit(0)
