"""The models by name, with the parameters that go with a bank."""

from collections.abc import Callable
from pathlib import Path

from spreccc_core.bank import Bank
from spreccc_core.errors import InputError
from spreccc_core.models.baseline import BaselineModel
from spreccc_core.models.interface import Model
from spreccc_core.models.published import (
    VARIANTS,
    PublishedModel,
    load_variants,
    save_variants,
    train_variants,
)
from spreccc_core.progress import Progress, silent
from spreccc_core.resources import shipped
from spreccc_core.search import MashProgram

MODELS = ("published", "baseline")
PUBLISHED_FILE = "published.json"
PARAMETER_FILES = (PUBLISHED_FILE,)


def parameter_file(bank: Bank, name: str) -> Path:
    """The bank's own parameters if it was trained, else the shipped ones."""
    if bank.folder and (bank.folder / name).exists():
        return bank.folder / name
    return shipped("data", "models", name)


def train_all(
    bank: Bank, folder: Path, *, epochs: int = 5, seed: int = 0, progress: Progress = silent
) -> None:
    """Fit every model to `bank`, and write `PARAMETER_FILES` into `folder`."""
    variants = train_variants(bank, epochs=epochs, seed=seed, progress=progress)
    save_variants(variants, folder / PUBLISHED_FILE)


def load_model(
    bank: Bank, name: str = MODELS[0], *, variant: str = VARIANTS[0], mash_program: bool = False
) -> Model:
    """A model, ready to predict. `variant` and `mash_program` apply to the published one."""

    def published() -> Model:
        variants = load_variants(parameter_file(bank, PUBLISHED_FILE))
        if variant not in variants:
            raise InputError(f"There is no variant {variant!r}: choose {', '.join(variants)}.")
        return PublishedModel(variants[variant], engine=MashProgram if mash_program else None)

    makers: dict[str, Callable[[], Model]] = {"published": published, "baseline": BaselineModel}
    if name not in makers:
        raise InputError(f"There is no model {name!r}: choose {', '.join(MODELS)}.")
    return makers[name]().fit(bank)
