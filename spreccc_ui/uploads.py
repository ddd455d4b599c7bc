"""An upload as a file, for the readers that take a path."""

import re
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from streamlit.runtime.uploaded_file_manager import UploadedFile


@contextmanager
def on_disk(upload: UploadedFile) -> Iterator[Path]:
    """The name is kept for messages and for its ending, but cannot leave the private folder."""
    name = re.sub(r"[^\w .()+-]", "_", upload.name)[-80:].strip(". ") or "upload"
    with tempfile.TemporaryDirectory(prefix="spreccc-") as folder:
        path = Path(folder, name)
        path.write_bytes(upload.getvalue())
        yield path
