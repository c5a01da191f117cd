"""Posts messages to one subscriber, signed as Standard Webhooks specifies."""

from datetime import UTC, datetime

import httpx
import standardwebhooks

from sentinel.config.site import Webhook
from sentinel.delivery.courier import DeliveryError
from sentinel.store.tables.outbox import Message

_TIMEOUT_S = 15.0


class WebhookChannel:
    def __init__(self, webhook: Webhook) -> None:
        self._url = webhook.url
        self._signer = standardwebhooks.Webhook(webhook.secret.get_secret_value())
        # A proxy from the environment would be a host that the configuration does not name.
        self._client = httpx.Client(
            timeout=_TIMEOUT_S,
            follow_redirects=False,
            trust_env=False,
            verify=httpx.create_ssl_context(),
            headers={"content-type": "application/json", "user-agent": "Sentinel"},
        )

    def send(self, message: Message) -> None:
        now = datetime.now(UTC)
        headers = {
            "webhook-id": message.id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": self._signer.sign(message.id, now, message.body),
        }
        url = self._url.get_secret_value()
        try:
            # Streamed, so that a reply's body is never read, however long or slow it is.
            with self._client.stream("POST", url, content=message.body, headers=headers) as reply:
                status = reply.status_code
        except httpx.TimeoutException:
            raise DeliveryError(f"no answer within {_TIMEOUT_S:g} s") from None
        except httpx.TransportError as error:
            raise DeliveryError(str(error).removesuffix(".") or "the connection failed") from None
        except (httpx.InvalidURL, UnicodeError):
            raise DeliveryError("its address is not valid") from None
        if httpx.codes.is_redirect(status):
            raise DeliveryError(f"it answered {status}, and redirects are not followed")
        if not httpx.codes.is_success(status):
            raise DeliveryError(f"it answered {status}")

    def close(self) -> None:
        self._client.close()
