"""Checks the subscribers' settings, and how they have fared. Nothing is sent to them."""

from collections.abc import Iterator, Mapping, Sequence

from sentinel.cli.checkup.verdict import Verdict
from sentinel.config.camera import Camera
from sentinel.config.delivery import Notification, Subscriber
from sentinel.config.site import Config
from sentinel.errors import SentinelError
from sentinel.store.commands.audience import unheard


def check_subscribers(
    config: Config, cameras: Sequence[Camera], failures: Mapping[str, str]
) -> Iterator[Verdict]:
    if not config.subscribers:
        text = "There are none, so only open pages sound an alert. Add one in config.yaml."
        yield Verdict("warning", "Subscribers", text)
    for warning in unheard(cameras, config.subscribers):
        yield Verdict("warning", "Commands", warning)
    for subscriber in config.subscribers:
        yield _check(subscriber, {camera.id for camera in cameras}, failures.get(subscriber.id))


def _check(subscriber: Subscriber, camera_ids: set[str], failure: str | None) -> Verdict:
    topic = f"Subscriber {subscriber.id}"
    if isinstance(subscriber, Notification):
        from sentinel.delivery.notification import NotificationChannel

        try:
            NotificationChannel(subscriber).close()
        except SentinelError as error:
            return Verdict("problem", topic, str(error))
    if failure:
        cure = "Mend it, then test or enable it on the dashboard's delivery log."
        return Verdict("problem", topic, f"It is not taking messages: {failure}. {cure}")
    if unknown := sorted(set(subscriber.cameras or ()) - camera_ids):
        text = f"No camera has the id {' or '.join(unknown)}. Correct its list of cameras."
        return Verdict("warning", topic, text)
    return Verdict("ok", topic, "Its settings are valid. Nothing was sent.")
