"""Files that are either whole or absent, and that say which format they are in."""

import json
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from spreccc_core.errors import BankError

Json = dict[str, Any]
PARTIAL_SUFFIX = ".partial"


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a temporary sibling to write, which replaces `path` if the block succeeds.

    A kill, a full disk or an exception leaves the old file as it was.
    """
    temporary = path.with_name(f".{path.name}.{uuid.uuid4().hex[:12]}{PARTIAL_SUFFIX}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        yield temporary
        with temporary.open("rb+") as written:
            os.fsync(written.fileno())
        temporary.replace(path)
    except OSError as error:
        raise BankError(
            f"Could not write {path} ({error.strerror or error}). "
            "Check the free space and the folder's permissions."
        ) from error
    finally:
        with suppress(OSError):
            temporary.unlink()
    _sync_folder(path.parent)


def _sync_folder(folder: Path) -> None:
    # Makes the rename survive a power cut. Windows cannot open a folder, and needs no such step.
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def write_json(path: Path, kind: str, version: int, payload: Any) -> None:
    """Save `payload` atomically, stamped with its kind and the version of its format."""
    text = json.dumps({"kind": kind, "version": version, "payload": payload}, separators=(",", ":"))
    with replacing(path) as temporary:
        temporary.write_text(text + "\n", encoding="utf-8")


def read_json(path: Path, kind: str, version: int) -> Any:
    """Return the payload that `write_json` saved, or raise a `BankError` that says what to do."""
    try:
        document = json.loads(path.read_bytes())
    except (OSError, ValueError, RecursionError) as error:
        raise unreadable(path, kind, error) from error
    check_stamp(path, document, kind, version)
    if "payload" not in document:
        raise unreadable(path, kind)
    return document["payload"]


def check_stamp(path: Path, stamp: object, kind: str, version: int) -> None:
    """Refuse a file whose `{"kind", "version"}` stamp is not the one that this release writes."""
    if not isinstance(stamp, dict) or stamp.get("kind") != kind:
        raise BankError(f"{path} is not a SPreCC {kind} file. Move it away or choose another path.")
    found = stamp.get("version")
    if not isinstance(found, int):
        raise unreadable(path, kind)
    if found > version:
        raise BankError(
            f"{path} is from a newer release (format {found}; this one reads {version}). "
            "Upgrade SPreCC to open it."
        )
    if found < version:
        raise BankError(
            f"{path} is from an older release (format {found}; this one reads {version}). "
            "Move it away and make it again."
        )


def unreadable(path: Path, kind: str, cause: Exception | None = None) -> BankError:
    """The refusal for a saved file that is missing, forbidden or damaged."""
    if isinstance(cause, FileNotFoundError):
        return BankError(f"The {kind} file {path} is missing. Restore it or make it again.")
    if isinstance(cause, PermissionError):
        return BankError(f"The {kind} file {path} cannot be read. Check its permissions.")
    return BankError(
        f"The {kind} file {path} is damaged. Restore it, or move it away and make it again."
    )
