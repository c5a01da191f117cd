"""Starts a channel and a courier for each subscriber."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from queue import SimpleQueue

from sentinel.config.delivery import Broker, Notification, Webhook
from sentinel.delivery.channel import Channel, CommandChannel
from sentinel.delivery.clerk import Clerk
from sentinel.delivery.courier import Courier
from sentinel.delivery.dispatcher import Dispatcher
from sentinel.delivery.sensors import Sensors
from sentinel.delivery.webhook import WebhookChannel
from sentinel.store.commands.records import Errand
from sentinel.store.lane import Lane
from sentinel.store.outbox import Outbox


@contextmanager
def delivering(
    outbox: Outbox, sensors: Sensors, errands: SimpleQueue[Errand | None]
) -> Iterator[None]:
    with ExitStack() as stack:
        stack.enter_context(closing(Clerk(outbox)))
        couriers, for_commands = [], {}
        for name, lane in outbox.lanes.items():
            channel = stack.enter_context(closing(_channel(lane, sensors)))
            couriers.append(stack.enter_context(closing(Courier(lane, channel))))
            if isinstance(channel, CommandChannel):
                for_commands[name] = channel
        stack.enter_context(closing(Dispatcher(errands, outbox.lanes, for_commands)))
        try:
            yield
        finally:
            # All at once, so that slow subscribers do not add up to a slow stop.
            for courier in couriers:
                courier.stop()


def _channel(lane: Lane, sensors: Sensors) -> Channel:
    """Only those who use MQTT or Apprise wait for their import."""
    match lane.subscriber:
        case Webhook() as webhook:
            return WebhookChannel(webhook)
        case Broker() as broker:
            from sentinel.delivery.mqtt import MqttChannel

            return MqttChannel(broker, sensors.read, lane.note_contact)
        case Notification() as notification:
            from sentinel.delivery.notification import NotificationChannel

            return NotificationChannel(notification)
    raise TypeError(f'No channel reaches "{lane.subscriber.id}".')
