"""Makes a certificate for a site that has no certificate authority.

Phones trust only certificates that come from an authority, so one is made too. Its key signs once
and is never stored: a device that trusts it trusts this server's names and nothing else.
"""

import ipaddress
from datetime import datetime, timedelta
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID

from sentinel.store.folder import private_file

AUTHORITY_FILE = "authority.crt"
_SERVER_FILE = "server.pem"
# Apple's devices refuse a certificate that lasts more than 825 days.
_LIFETIME = timedelta(days=820)
_RENEWED_WITHIN = timedelta(days=60)
_CLOCK_SLACK = timedelta(days=1)


def own_certificate(folder: Path, names: set[str], now: datetime) -> Path:
    """A file with both certificate and key. It is replaced if it is old or lacks a name."""
    path, subjects = private_file(folder / _SERVER_FILE), [_subject(name) for name in sorted(names)]
    if not (_serves(path, subjects, now) and (folder / AUTHORITY_FILE).exists()):
        authority, certificate_and_key = _issue(subjects, now)
        (folder / AUTHORITY_FILE).write_bytes(authority)
        path.write_bytes(certificate_and_key)
    return path


def fingerprint(path: Path) -> str:
    """The SHA-256, as browsers show it."""
    return x509.load_pem_x509_certificate(path.read_bytes()).fingerprint(hashes.SHA256()).hex()


def _subject(name: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ipaddress.ip_address(name))
    except ValueError:
        return x509.DNSName(name.encode("idna").decode())


def _serves(path: Path, subjects: list[x509.GeneralName], now: datetime) -> bool:
    try:
        certificate = x509.load_pem_x509_certificate(path.read_bytes())
    except ValueError:
        return False
    named = certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    return set(subjects) <= set(named) and now + _RENEWED_WITHIN < certificate.not_valid_after_utc


def _issue(subjects: list[x509.GeneralName], now: datetime) -> tuple[bytes, bytes]:
    authority_key, key = (ec.generate_private_key(ec.SECP256R1()) for _ in range(2))
    issuer = _named(f"Sentinel authority {now:%Y-%m-%d %H:%M:%S}")

    def draft(name: x509.Name, public: ec.EllipticCurvePublicKey) -> x509.CertificateBuilder:
        signer = x509.AuthorityKeyIdentifier.from_issuer_public_key(authority_key.public_key())
        return (
            x509.CertificateBuilder()
            .subject_name(name)
            .issuer_name(issuer)
            .public_key(public)
            .serial_number(x509.random_serial_number())
            .not_valid_before(now - _CLOCK_SLACK)
            .not_valid_after(now + _LIFETIME)
            .add_extension(x509.SubjectKeyIdentifier.from_public_key(public), critical=False)
            .add_extension(signer, critical=False)
        )

    authority = (
        draft(issuer, authority_key.public_key())
        .add_extension(x509.BasicConstraints(ca=True, path_length=0), critical=True)
        .add_extension(_signs_certificates(), critical=True)
        .sign(authority_key, hashes.SHA256())
    )
    certificate = (
        draft(_named("Sentinel"), key.public_key())
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]), critical=False)
        .add_extension(x509.SubjectAlternativeName(subjects), critical=False)
        .sign(authority_key, hashes.SHA256())
    )
    private = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    return authority.public_bytes(Encoding.PEM), private + certificate.public_bytes(Encoding.PEM)


def _named(name: str) -> x509.Name:
    return x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, name)])


def _signs_certificates() -> x509.KeyUsage:
    return x509.KeyUsage(
        key_cert_sign=True,
        crl_sign=False,
        digital_signature=False,
        content_commitment=False,
        key_encipherment=False,
        data_encipherment=False,
        key_agreement=False,
        encipher_only=False,
        decipher_only=False,
    )
