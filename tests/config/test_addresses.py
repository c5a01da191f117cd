from urllib.parse import quote, unquote

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sentinel.config.addresses import Address, with_encoded_login


@pytest.mark.parametrize(
    "url",
    [
        "rtsp://me:p%40ss@camera/main",
        "rtsp://camera:554/user@home",
        "http://me:pw@camera/video?user=me@example.com",
        "rtsp://me:pw@192.0.2.1/relay@192.0.2.2",
        "rtsp://camera.example:554/relay@192.0.2.2",
        "clips/me:pw@home.mp4",
    ],
)
def test_an_address_that_reads_well_as_it_stands_is_kept(url):
    assert with_encoded_login(url) == url


@pytest.mark.parametrize("password", ["p#w", "/pw", "p@ss#1", "50%", "p@ss%41", "p?w:"])
def test_a_raw_password_before_a_bare_name_is_encoded(password):
    encoded = with_encoded_login(f"rtsp://me:{password}@camera/main")
    assert encoded == f"rtsp://me:{quote(password, safe='')}@camera/main"


@given(st.text("@#/%:?x7 ", max_size=10), st.sampled_from(["192.0.2.1:554", "[2001:db8::1]"]))
def test_any_punctuation_before_an_ip_address_is_the_password(password, host):
    url = with_encoded_login(f"rtsp://me:{password}@{host}/main")
    address = Address.parse(url)
    assert (address.host, address.rest) == (host, "/main")
    assert unquote(address.login) in (f"me:{password}", unquote(f"me:{password}"))
    assert with_encoded_login(url) == url
