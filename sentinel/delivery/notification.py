"""Sends short texts to a phone, a chat or a mailbox, through Apprise."""

import logging
import re

import apprise
import requests.utils
from apprise.logger import quiet_logs

from sentinel.config.delivery import Notification
from sentinel.delivery.channel import TIMEOUT_S, DeliveryError
from sentinel.delivery.connections import guarded_attempt
from sentinel.delivery.wording import in_words
from sentinel.errors import SentinelError
from sentinel.store.lane import Letter

# These connect from threads of their own, where the check on addresses does not reach.
_UNCHECKED = {"mqtt": 'List the broker under "mqtt" instead.', "xmpp": "Use another service."}
_TONES = {
    "alert.raised": apprise.NotifyType.FAILURE,
    "alert.escalated": apprise.NotifyType.FAILURE,
    "camera.lost": apprise.NotifyType.WARNING,
    "system.raised": apprise.NotifyType.WARNING,
}
# Chats act on mentions, tags and links even in plain text, so look-alikes stand in for their marks.
_INERT = str.maketrans(
    {
        "@": "\N{FULLWIDTH COMMERCIAL AT}",
        "<": "\N{FULLWIDTH LESS-THAN SIGN}",
        ">": "\N{FULLWIDTH GREATER-THAN SIGN}",
        "[": "\N{FULLWIDTH LEFT SQUARE BRACKET}",
        "]": "\N{FULLWIDTH RIGHT SQUARE BRACKET}",
    }
)


class NotificationChannel:
    def __init__(self, notification: Notification, timeout_s: float = 2 * TIMEOUT_S) -> None:
        _confine_libraries()
        self._timeout_s = timeout_s
        # With a timeout of its own, Apprise would send from a pool that all subscribers share.
        asset = apprise.AppriseAsset(
            app_id="Sentinel",
            app_desc="Sentinel",
            async_mode=False,
            service_timeout=0,
            image_url_mask="",
            image_url_logo="",
        )
        with quiet_logs():
            service = apprise.Apprise.instantiate(notification.url.get_secret_value(), asset)
        if service is None:
            raise SentinelError(
                f'Apprise cannot use the url of the notification "{notification.id}". '
                "Check it against Apprise's page for that service, which also names any package "
                "that it needs."
            )
        if cure := _UNCHECKED.get(str(service.protocol)):
            raise SentinelError(
                f'The notification "{notification.id}" cannot use {service.protocol}, since '
                f"Sentinel could not keep it off link-local addresses. {cure}"
            )
        service.redirects = False
        self._apprise = apprise.Apprise(service, asset)

    def send(self, letter: Letter) -> None:
        words, remarks = in_words(letter.body), list[str]()
        lines = [line.translate(_INERT) for line in words.lines]
        with guarded_attempt(self._timeout_s):
            result = self._apprise.notify(
                "\n".join([*lines, words.link] if words.link else lines),
                words.title.translate(_INERT),
                _TONES.get(letter.type, apprise.NotifyType.INFO),
                body_format=apprise.NotifyFormat.TEXT,
                log_callback=lambda entry, _: remarks.append(entry.message),
            )
            if not result:
                raise DeliveryError(_reason(" ".join(remarks)))

    def close(self) -> None:
        self._apprise.clear()


def _reason(remarks: str) -> str:
    """Apprise's own remarks may quote the address, so only the status is taken from them."""
    if status := re.search(r"error=(\d{3})\b", remarks):
        return f"it answered {status[1]}"
    return "it could not be reached, or refused the login or the message"


def _confine_libraries() -> None:
    for name in ("apprise", "urllib3"):
        # Their warnings quote addresses.
        logging.getLogger(name).propagate = False
    # A proxy would connect on our behalf, past the check on addresses. Apprise has no setting for
    # that, and nothing else in the server uses `requests`.
    requests.utils.getproxies = dict  # type: ignore[attr-defined]
