"""What pages, commands and scripts call."""

from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

from spreccc_core.bank import Bank
from spreccc_core.evaluation import Evaluation
from spreccc_core.models import MODELS, Model, Prediction, load_model
from spreccc_core.progress import Progress, silent
from spreccc_core.queries import read_construct, read_queries
from spreccc_core.report import prediction_json
from spreccc_core.sequence import Construct
from spreccc_core.workspace import Workspace

__all__ = [
    "MODELS",
    "Workspace",
    "build",
    "evaluate",
    "fetch",
    "load_model",
    "open_bank",
    "plate",
    "predict",
    "prediction_json",
    "read_construct",
    "read_queries",
]

if TYPE_CHECKING:
    from spreccc_core.plates.plate import Plate

Folder = Path | str | None


def open_bank(folder: Folder = None) -> Bank:
    """The bank in `folder`, by default the user's. An empty data folder gives the starter bank."""
    workspace = Workspace(folder)
    unused = workspace.folder.is_dir() and all(
        path.name.startswith("spreccc-") for path in workspace.folder.iterdir()
    )
    # A mistyped folder must not quietly answer from the starter bank.
    return workspace.bank() if folder is None or unused else workspace.store.open()


def build(
    records: Path | str,
    folder: Folder = None,
    *,
    before: date | None = None,
    progress: Progress = silent,
) -> Bank:
    """Make the bank in `folder` from a table or from mmCIF files."""
    return Workspace(folder).build(Path(records), before=before, progress=progress)[0]


def fetch(folder: Folder = None, *, progress: Progress = silent) -> Bank:
    """Download the PDB from RCSB, or what has changed in it, and make the bank in `folder`."""
    return Workspace(folder).fetch(progress=progress)[0]


def evaluate(
    folder: Folder = None, *, split: date = date(2018, 1, 1), progress: Progress = silent
) -> Evaluation:
    """Measure the models on the bank in `folder`, and save the tables there."""
    from spreccc_core.evaluation import run

    workspace = Workspace(folder)
    evaluation, _ = run.evaluate(workspace.store.open(), split=split, progress=progress)
    evaluation.save(workspace.evaluation_file)
    return evaluation


def predict(query: str | Construct, model: Model, *, sample: str | None = None) -> Prediction:
    """Predict for one construct, or for pasted text that holds one.

    `sample` overrules the suggested type: "soluble", "detergent" or "lipidic cubic phase".
    """
    if isinstance(query, str):
        query = read_construct(query, model.bank)
    neighbours = model.find(query)
    return model.predict(query, neighbours.with_sample(sample or neighbours.sample))


def plate(prediction: Prediction, wells: int = 96, **wishes: Any) -> "Plate":
    """Design a plate from the default stocks. `wishes` are the other fields of `Wishes`."""
    from spreccc_core.plates.design import Wishes, design_plate
    from spreccc_core.plates.mixing import Bench, default_volume

    wanted = Wishes(wells, **wishes)
    return design_plate(prediction, Bench(default_volume(wells)), wanted)
