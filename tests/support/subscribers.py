"""A store that delivers to real subscribers, with retries that take no time."""

import socket
import threading
from contextlib import ExitStack, closing, contextmanager, suppress

from sentinel.config.delivery import Webhook
from sentinel.delivery.clerk import Clerk
from sentinel.delivery.courier import Courier
from sentinel.delivery.webhook import WebhookChannel
from sentinel.store.alerts import Alerts
from sentinel.store.database import open_database
from sentinel.store.outbox import Outbox
from tests.support.receiver import SECRET


def webhook(receiver, name="dispatch", **settings):
    return Webhook(**{"id": name, "url": receiver.url, "secret": SECRET, **settings})


class Sender(ExitStack):
    def __init__(
        self, folder, *subscribers, retry_delays_s=(0.01,) * 5, channel=WebhookChannel, url=None
    ):
        super().__init__()
        self.database = self.enter_context(open_database(url, folder))
        self.outbox = Outbox(self.database, subscribers)
        self.alerts = Alerts(self.database, self.outbox)
        self.enter_context(closing(Clerk(self.outbox)))
        for lane in self.outbox.lanes.values():
            opened = self.enter_context(closing(channel(lane.subscriber)))
            self.enter_context(closing(Courier(lane, opened, retry_delays_s)))

    def messages(self, state=None):
        return self.outbox.latest(100, state=state)


@contextmanager
def trickling():
    """The port of a server whose answer never ends, though it is never silent for long."""
    done = threading.Event()

    def answer(listener):
        with suppress(OSError), listener.accept()[0] as connection:
            connection.sendall(b"HTTP/1.1 404 No\r\nx-slow: ")
            while not done.wait(0.02):
                connection.sendall(b"x")

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=answer, args=[listener], daemon=True).start()
        try:
            yield listener.getsockname()[1]
        finally:
            done.set()
