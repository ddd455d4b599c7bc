"""The real `mash` program, behind the interface of the in-process index."""

import shutil
import subprocess
import tempfile
import weakref
from pathlib import Path

import numpy as np

from spreccc_core.errors import ServiceError
from spreccc_core.search.mash import KMER, SKETCH_SIZE, MashHits
from spreccc_core.search.targets import Targets


class MashProgram:
    """Sketches the targets once, in a private temporary folder. Queries never touch the disk."""

    def __init__(self, targets: Targets) -> None:
        program = shutil.which("mash")
        if program is None:
            raise ServiceError("The mash program is not on the PATH: install it, or use the index.")
        self._program = program
        folder = tempfile.mkdtemp(prefix="spreccc-")
        weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
        self.sketch = Path(folder, "targets.msh")
        fasta = "".join(f">{number}\n{sequence}\n" for number, sequence in enumerate(targets))
        settings = ["-a", "-k", str(KMER), "-s", str(SKETCH_SIZE), "-i"]
        self._run(["sketch", *settings, "-o", str(self.sketch), "-"], fasta)

    def search(self, query: str, threshold: float) -> MashHits:
        lines = []
        if len(query) >= KMER:
            # Mash holds its limit as a 32-bit float, so the strict cut is made below.
            limit = f"{min(1.0, 2 * threshold):g}"
            command = ["dist", "-v", limit, "-i", str(self.sketch), "-"]
            lines = self._run(command, f">query\n{query}\n").replace("/", "\t").splitlines()
        rows = np.array([[row[0], *row[2:]] for row in map(str.split, lines)], dtype=float)
        rows = rows.reshape(-1, 5)
        target, distance, p_value, shared, union = rows[
            (rows[:, 3] > 0) & (rows[:, 2] < threshold)
        ].T
        return MashHits(
            target.astype(int), shared.astype(int), union.astype(int), distance, p_value
        )

    def _run(self, arguments: list[str], fasta: str) -> str:
        result = subprocess.run(
            [self._program, *arguments], input=fasta, capture_output=True, text=True, check=False
        )
        if result.returncode:
            raise ServiceError(f"mash {arguments[0]} failed: {' '.join(result.stderr.split())}")
        return result.stdout
