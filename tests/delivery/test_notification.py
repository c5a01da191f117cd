import json
import socketserver
import threading
from email import message_from_bytes, policy

import pytest

from sentinel.config.delivery import Notification
from sentinel.delivery.notification import NotificationChannel
from sentinel.errors import SentinelError
from tests.support.receiver import receiving
from tests.support.sightings import sighting
from tests.support.subscribers import Sender
from tests.support.waiting import until


def phone(receiver):
    return Notification(id="phone", url=receiver.url.replace("http", "json") + "/hunter2")


def texts(receiver):
    return [json.loads(body) for _, body in receiver.requests]


def test_a_phone_gets_a_short_text_when_an_alert_begins_and_ends(tmp_path):
    with (
        receiving(lambda: 200, signed=False) as receiver,
        Sender(tmp_path, phone(receiver), channel=NotificationChannel) as sender,
    ):
        alert = sender.alerts.record(sighting(instructions="Use the east stairs."))
        sender.alerts.acknowledge(alert.id, "guard")
        sender.alerts.resolve(alert.id, "guard", "false")
        until(lambda: len(sender.messages("delivered")) == 2)
    raised, resolved = texts(receiver)
    place, _, instructions = raised["message"].splitlines()
    assert (raised["title"], place) == ("Signal for help: Lobby", "Ground floor")
    assert instructions == "Use the east stairs."
    assert resolved["message"].endswith("Resolved by guard.\nIt was a false alarm.")


def test_the_end_of_a_wave_cannot_be_taken_for_the_end_of_a_hand_signal(tmp_path):
    with (
        receiving(lambda: 200, signed=False) as receiver,
        Sender(tmp_path, phone(receiver), channel=NotificationChannel) as sender,
    ):
        sender.alerts.record(sighting())
        wave = sender.alerts.record(sighting(gesture="two_arm_wave"))
        sender.alerts.resolve(wave.id, "guard", "false")
        until(lambda: len(sender.messages("delivered")) == 3)
    messages = {text["title"]: text["message"] for text in texts(receiver)}
    assert messages["Two arm wave: Lobby"].endswith("Medium priority.")
    assert messages.keys() > {"Signal for help: Lobby", "Resolved: Two arm wave: Lobby"}


def test_users_text_mentions_nobody_and_a_test_camera_says_so(tmp_path):
    name = "@everyone <!here> [a](b)\n{camera}"
    with (
        receiving(lambda: 200, signed=False) as receiver,
        Sender(tmp_path, phone(receiver), channel=NotificationChannel) as sender,
    ):
        sender.alerts.record(sighting(camera_name=name, location=name * 50, test=True))
        (text,) = until(lambda: texts(receiver))
    assert text["title"].startswith("TEST: ")
    assert text["title"].endswith("(b) {camera}")
    assert set(text["title"] + text["message"]).isdisjoint("@<>[]")
    assert len(text["message"]) < 400


def test_a_refusal_is_retried_and_its_address_stays_out_of_the_log(tmp_path, caplog):
    caplog.set_level("DEBUG", "sentinel")
    with (
        receiving(iter([503, 200]).__next__, signed=False) as receiver,
        Sender(tmp_path, phone(receiver), channel=NotificationChannel) as sender,
    ):
        sender.alerts.record(sighting())
        assert until(lambda: sender.messages("delivered"))[0].attempts == 2
    assert "it answered 503" in caplog.text
    assert "hunter2" not in caplog.text
    assert "127.0.0.1" not in caplog.text


def test_a_bad_address_is_refused_without_being_repeated(caplog):
    with pytest.raises(SentinelError, match='notification "phone"') as refusal:
        NotificationChannel(Notification(id="phone", url="nonsense://hunter2"))
    assert "hunter2" not in str(refusal.value) + caplog.text


@pytest.mark.parametrize("scheme", ["mqtt", "mqtts"])
def test_a_service_that_connects_from_its_own_thread_is_refused(scheme):
    with pytest.raises(SentinelError, match='under "mqtt" instead'):
        NotificationChannel(Notification(id="phone", url=f"{scheme}://127.0.0.1/guards"))


class Mailbox(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        for line in self.rfile:
            if line.upper().startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                raw = b"".join(iter(self.rfile.readline, b".\r\n"))
                self.server.mails.append(message_from_bytes(raw, policy=policy.default))
            self.wfile.write(b"250 ok\r\n")


def test_an_alert_arrives_by_mail_and_a_camera_name_adds_no_header(tmp_path):
    with socketserver.TCPServer(("127.0.0.1", 0), Mailbox) as server:
        server.mails, port = [], server.server_address[1]
        threading.Thread(target=server.handle_request, daemon=True).start()
        url = f"mailto://127.0.0.1:{port}?from=sentinel@example.org&to=guards@example.org"
        mail = Notification(id="mail", url=url)
        with Sender(tmp_path, mail, channel=NotificationChannel) as sender:
            sender.alerts.record(sighting(camera_name="Café\r\nBcc: x"))
            until(lambda: sender.messages("delivered"))
    (received,) = server.mails
    assert (received["subject"], received["bcc"]) == ("Signal for help: Café Bcc: x", None)
