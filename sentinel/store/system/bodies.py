"""The JSON that subscribers receive. docs/faults.md describes it, and changes with it."""

from dataclasses import asdict

from sentinel.store.bodies import event_body, timestamp
from sentinel.store.system.records import Event


def system_body(event: Event) -> str:
    alert, camera = event.alert, event.camera
    data: dict[str, object] = {
        "id": alert.id,
        "sequence": alert.sequence,
        "kind": alert.kind,
        "text": event.text,
        "test": all(subject.test for subject in event.subjects),
        "raised_at": timestamp(alert.raised_at),
    }
    if camera:
        data["camera"] = {"id": camera.id, "name": camera.name, "location": camera.location}
    else:
        data |= {
            "subjects": [asdict(subject) for subject in alert.subjects],
            "acknowledged_at": timestamp(alert.acknowledged_at),
            "acknowledged_by": alert.acknowledged_by,
            "cleared_at": timestamp(alert.cleared_at),
        }
    return event_body(event.type, event.at, data)
