from contextlib import suppress

from hypothesis import example, given
from hypothesis import strategies as st

from sentinel.config.addresses import redact
from sentinel.config.editing import edited, page_source

PIECES = st.lists(st.sampled_from([*"@:/?#%[]", "host", "554"]), max_size=8).map("".join)


@given(PIECES)
@example("host:/@")
def test_an_address_that_is_accepted_can_be_stored_and_hides_its_password(rest):
    url = None
    with suppress(ValueError):
        url = page_source(f"rtsp://me:hunter2@{rest}")
    if url:
        camera = edited(None, {"id": "lobby", "url": url})
        assert "hunter2" not in redact(camera.url.get_secret_value()) + camera.username
