import socket
import ssl
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta

import httpx
import pytest
import trustme
from pydantic import ValidationError

from sentinel.config.server import Server
from sentinel.errors import SentinelError
from sentinel.server.listener import listen
from sentinel.server.transport.certificates import AUTHORITY_FILE, fingerprint, own_certificate
from tests.support.api import PASSWORD, app_of, csrf_token


@pytest.fixture
def serve(site):
    with ExitStack() as stack:

        def start(**settings):
            server = Server(port=0, **settings)
            return stack.enter_context(listen(app_of(site, server), server, site.folder))

        yield start


def client_of(address, trusted=None, **options):
    verify = ssl.create_default_context(cadata=trusted) if trusted else True
    if trusted:
        verify.verify_flags |= ssl.VERIFY_X509_STRICT
    return httpx.Client(base_url=address, verify=verify, trust_env=False, **options)


def issue(folder):
    """Writes a certificate and key from a new authority, and gives that authority's certificate."""
    authority = trustme.CA()
    issued = authority.issue_cert("127.0.0.1")
    issued.cert_chain_pems[0].write_to_path(folder / "site.crt")
    issued.private_key_pem.write_to_path(folder / "site.key")
    return authority.cert_pem.bytes().decode()


def with_files(folder):
    return {"https": True, "certificate": str(folder / "site.crt"), "key": str(folder / "site.key")}


def connect(address):
    return socket.create_connection(("127.0.0.1", httpx.URL(address).port), timeout=5)


def test_staff_sign_in_over_https_with_the_sites_certificate(serve, site, tmp_path):
    site.users.add("guard", PASSWORD)
    trusted = issue(tmp_path)
    with client_of(serve(**with_files(tmp_path)), trusted) as client:
        form = {"name": "guard", "password": PASSWORD, "csrf_token": csrf_token(client)}
        assert "Secure" in client.post("/login", data=form).headers["Set-Cookie"]
        assert client.get("/api/v1/account").json()["name"] == "guard"


def test_a_renewed_certificate_is_used_at_once_and_a_broken_one_is_not(serve, tmp_path, caplog):
    issue(tmp_path)
    address = serve(**with_files(tmp_path))
    renewed = issue(tmp_path)
    for _ in ("renewed", "broken"):
        with client_of(address, renewed) as client:
            assert client.get("/login").status_code == 200
        (tmp_path / "site.key").write_text("half written")
    assert "previous certificate stays" in caplog.text


def test_unusable_files_are_explained(serve, tmp_path):
    with pytest.raises(SentinelError, match="No such file"):
        serve(**with_files(tmp_path))
    issue(tmp_path)
    trustme.CA().private_key_pem.write_to_path(tmp_path / "site.key")
    with pytest.raises(SentinelError, match="not a matching pair"):
        serve(**with_files(tmp_path))


def test_without_a_certificate_sentinel_makes_one_that_devices_can_trust(serve, site):
    address = serve(https=True)
    authority = (site.folder / AUTHORITY_FILE).read_text()
    assert "PRIVATE" not in authority
    assert (site.folder / "server.pem").stat().st_mode & 0o077 == 0
    with client_of(address, authority) as client:
        assert client.get("/login").status_code == 200


def test_its_own_certificate_is_kept_until_it_is_old_or_lacks_a_name(tmp_path):
    def made(names, days):
        now = datetime(2030, 1, 1, tzinfo=UTC) + timedelta(days)
        return fingerprint(own_certificate(tmp_path, names, now))

    first = made({"watch.example"}, 0)
    assert made({"watch.example"}, 700) == first
    renamed = made({"watch.example", "192.0.2.5"}, 0)
    assert first != renamed != made({"watch.example", "192.0.2.5"}, 800)


def test_stalled_handshakes_hold_up_nobody_even_when_they_outnumber_the_threads(serve, site):
    address = serve(https=True)
    with ExitStack() as stack:
        for first_bytes in [b"", b"\x16\x03\x01"] * 70:
            stack.enter_context(connect(address)).sendall(first_bytes)
        with client_of(address, (site.folder / AUTHORITY_FILE).read_text()) as client:
            assert client.get("/login").status_code == 200


def test_plain_http_is_told_to_use_https(serve):
    with client_of(serve(https=True).replace("https", "http")) as client:
        assert "https://" in client.get("/").text


def test_a_refused_upload_is_answered_without_being_read(serve):
    with connect(serve()) as connection:
        connection.sendall(
            b"POST /api/v1/users HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000000\r\n\r\n"
        )
        assert connection.recv(12) == b"HTTP/1.1 401"


@pytest.mark.parametrize(
    ("proxies", "forwarded", "logged"),
    [
        ([], "192.0.2.7", "127.0.0.1"),
        (["127.0.0.1"], "192.0.2.1, 192.0.2.7", "192.0.2.7"),
        (["127.0.0.1", "198.51.100.0/24"], "192.0.2.7, 198.51.100.3", "192.0.2.7"),
        (["127.0.0.1"], "unknown", "127.0.0.1"),
    ],
)
def test_only_a_trusted_proxy_can_name_the_visitor(serve, site, proxies, forwarded, logged):
    site.users.add("guard", PASSWORD)
    with client_of(serve(trusted_proxies=proxies), headers={"X-Forwarded-For": forwarded}) as proxy:
        form = {"name": "guard", "password": "guess", "csrf_token": csrf_token(proxy)}
        proxy.post("/login", data=form)
    assert site.audit.latest(1)[0].address == logged


def test_behind_an_https_proxy_links_and_redirects_stay_on_its_address(serve, site):
    public = "https://watch.example"
    assert serve(public_url=public) == public
    site.users.add("guard", PASSWORD)
    proxy = app_of(site, Server(public_url=public)).test_client()
    form = {"name": "guard", "password": PASSWORD, "csrf_token": csrf_token(proxy)}
    reply = proxy.post("/login", data=form, headers={"Referer": f"{public}/login"})
    assert reply.location == "/"
    assert "Secure" in reply.headers["Set-Cookie"]


@pytest.mark.parametrize(
    ("settings", "advice"),
    [
        ({"https": True, "key": "a"}, "both certificate and key"),
        ({"certificate": "a", "key": "b"}, "https: true"),
        ({"https": True, "public_url": "http://watch.example"}, "must start with"),
        ({"https": True, "host": "0.0.0.0"}, "public_url"),
    ],
)
def test_half_set_up_https_is_refused(settings, advice):
    with pytest.raises(ValidationError, match=advice):
        Server(**settings)
