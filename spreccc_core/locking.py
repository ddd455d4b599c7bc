"""One writer at a time for a file that is read, changed and written back."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

from spreccc_core.errors import BankError


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Wait for any other writer of `path`. The lock goes when its process does."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(path.with_name(f"{path.stem}.lock")):
            yield
    except OSError as error:
        raise BankError(
            f"Cannot write to {path.parent}: {error.strerror or error}. "
            + ("Free some space, or choose" if error.errno == errno.ENOSPC else "Choose")
            + " another folder with --bank."
        ) from error
