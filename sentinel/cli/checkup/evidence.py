"""Checks that the evidence store can be written, read and deleted from."""

import uuid
from collections.abc import Iterator

from sentinel.cli.checkup.verdict import Verdict
from sentinel.config.evidence import EvidenceStore
from sentinel.errors import SentinelError
from sentinel.store.vault.access import UnmarkedError, Vault, VaultError

_TOPIC = "Evidence store"


def check_store(settings: EvidenceStore | None) -> Iterator[Verdict]:
    if settings is None:
        return
    try:
        yield _try(Vault(settings))
    except VaultError as error:
        yield Verdict("warning", _TOPIC, f"{error} Clips wait in the data folder until it works.")
    except SentinelError as error:
        yield Verdict("problem", _TOPIC, str(error))


def _try(vault: Vault) -> Verdict:
    trial = f"trial-{uuid.uuid4()}"
    vault.write(trial, b"?", in_haste=True)
    try:
        vault.open(trial).close()
    finally:
        vault.delete(trial)
    try:
        vault.check()
    except UnmarkedError:
        cure = "If it should hold clips already, mount it or correct evidence.store."
        return Verdict("warning", _TOPIC, f'"{vault.name}" works, but has never been used. {cure}')
    return Verdict("ok", _TOPIC, f'"{vault.name}" can be written and read.')
