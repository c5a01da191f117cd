"""Posts messages to one subscriber, signed as Standard Webhooks specifies."""

from datetime import UTC, datetime

import httpx
import standardwebhooks
from werkzeug.http import parse_date

from sentinel.config.delivery import Webhook
from sentinel.delivery.channel import TIMEOUT_S, DeliveryError, GoneError
from sentinel.delivery.connections import explain, guarded_attempt
from sentinel.store.commands.records import Errand
from sentinel.store.lane import Letter


class WebhookChannel:
    def __init__(self, webhook: Webhook, timeout_s: float = TIMEOUT_S) -> None:
        self._url = webhook.url
        self._timeout_s = timeout_s
        self._signers = [
            standardwebhooks.Webhook(secret.get_secret_value())
            for secret in (webhook.secret, webhook.previous_secret)
            if secret
        ]
        self._client = httpx.Client(
            # Leaves time for a name's next address.
            timeout=httpx.Timeout(timeout_s, connect=timeout_s / 2),
            follow_redirects=False,
            # A proxy from the environment would be a host that the configuration does not name.
            trust_env=False,
            # An attempt can only cut a connection that it opened.
            limits=httpx.Limits(max_keepalive_connections=0),
            verify=httpx.create_ssl_context(),
            headers={"content-type": "application/json", "user-agent": "Sentinel"},
        )

    def send(self, letter: Letter) -> None:
        self._send(letter, self._timeout_s)

    def send_command(self, errand: Errand, within_s: float) -> None:
        self._send(errand.letter, within_s)

    def close(self) -> None:
        self._client.close()

    def _send(self, letter: Letter, timeout_s: float) -> None:
        with guarded_attempt(timeout_s):
            reply = self._post(letter)
        status = reply.status_code
        if status == httpx.codes.GONE:
            raise GoneError("it answered 410 Gone")
        if httpx.codes.is_redirect(status):
            raise DeliveryError(f"it answered {status}, and redirects are not followed")
        if not httpx.codes.is_success(status):
            raise DeliveryError(f"it answered {status}", retry_after_s(reply.headers))

    def _post(self, letter: Letter) -> httpx.Response:
        now = datetime.now(UTC)
        signatures = [signer.sign(letter.id, now, letter.body) for signer in self._signers]
        headers = {
            "webhook-id": letter.id,
            "webhook-timestamp": str(int(now.timestamp())),
            "webhook-signature": " ".join(signatures),
        }
        url = self._url.get_secret_value()
        try:
            # Streamed, so that a reply's body is never read, however long or slow it is.
            with self._client.stream("POST", url, content=letter.body, headers=headers) as reply:
                return reply
        except httpx.TransportError as error:
            raise DeliveryError(explain(error)) from None
        except httpx.InvalidURL, UnicodeError:
            raise DeliveryError("its address is not valid") from None


def retry_after_s(headers: httpx.Headers) -> float:
    """A date is read by the subscriber's own clock, where its reply gives that."""
    asked = headers.get("retry-after", "")
    if asked.isascii() and asked.isdigit():
        return float(asked)
    if until := parse_date(asked):
        now = parse_date(headers.get("date")) or datetime.now(UTC)
        return max(0.0, (until - now).total_seconds())
    return 0.0
