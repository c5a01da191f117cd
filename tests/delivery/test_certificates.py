import ssl
from contextlib import closing

import pytest
import trustme
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization

from sentinel.config.delivery import Webhook
from sentinel.delivery.channel import DeliveryError
from sentinel.delivery.webhook import WebhookChannel
from sentinel.store.bodies import TEST
from sentinel.store.outbox import new_letter
from tests.support.receiver import SECRET, receiving


@pytest.fixture
def send(tmp_path, monkeypatch):
    """To a receiver that `authority` has certified, trusting only the PEM `trusted`."""

    def send(authority, trusted):
        (tmp_path / "trusted.pem").write_bytes(trusted)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "trusted.pem"))
        tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        authority.issue_cert("127.0.0.1").configure_cert(tls)
        with (
            receiving(tls=tls) as receiver,
            closing(WebhookChannel(Webhook(id="a", url=receiver.url, secret=SECRET))) as channel,
        ):
            channel.send(new_letter("a", TEST, "{}"))
        return receiver.bodies

    return send


def without_key_usage(authority):
    """As `openssl req -x509` makes it."""
    whole = x509.load_pem_x509_certificate(authority.cert_pem.bytes())
    key = serialization.load_pem_private_key(authority.private_key_pem.bytes(), None)
    builder = x509.CertificateBuilder(
        whole.issuer,
        whole.subject,
        key.public_key(),
        whole.serial_number,
        whole.not_valid_before_utc.replace(tzinfo=None),
        whole.not_valid_after_utc.replace(tzinfo=None),
        extensions=[it for it in whole.extensions if not isinstance(it.value, x509.KeyUsage)],
    )
    return builder.sign(key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)


def test_a_receiver_is_reached_only_if_its_authority_is_trusted(send):
    authority = trustme.CA()
    assert send(authority, authority.cert_pem.bytes()) == [{}]
    with pytest.raises(DeliveryError, match="not trusted"):
        send(authority, trustme.CA().cert_pem.bytes())


def test_a_malformed_authority_is_told_from_an_untrusted_one(send):
    authority = trustme.CA()
    with pytest.raises(DeliveryError, match=r"malformed.*key usage"):
        send(authority, without_key_usage(authority))
