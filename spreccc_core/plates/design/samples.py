"""What the sample's type means for a plate."""

from dataclasses import replace

from spreccc_core.bank import SAMPLES, TEMPERATURE, Bank
from spreccc_core.bank.samples import CUBIC_PHASE
from spreccc_core.models import BaselineModel, Neighbours, Prediction
from spreccc_core.plates.chelators import with_chelator_warnings
from spreccc_core.plates.plate import Drops, Plate
from spreccc_core.sequence import Construct

NO_SCREEN_SUITS = (
    "No shipped screen suits lipidic cubic phase, which mostly crystallizes from 25-40% PEG 400 "
    "with a salt and a buffer."
)
_CUBIC_PHASE_DROPS = Drops(protein_ul=0.05, reservoir_ul=0.8, protein_mg_ml=30.0)


def sample_of(prediction: Prediction) -> str:
    """The type whose background the prediction drew on, or else the one that was suggested."""
    used, backgrounds = prediction.ranking.background, prediction.bank.backgrounds
    return next((s for s in SAMPLES if backgrounds[s] is used), prediction.neighbours.sample)


def for_protein(plate: Plate, prediction: Prediction) -> Plate:
    """With the protein's name, sequence, sample type, drops, temperature and warnings."""
    sample, construct = sample_of(prediction), prediction.construct
    plate = replace(plate, sample=sample)
    if sample == CUBIC_PHASE:  # monoolein's cubic phase needs room temperature
        plate = replace(plate, drops=_CUBIC_PHASE_DROPS)
    elif density := prediction.density(TEMPERATURE):
        plate = replace(plate, temperature_c=float(round(density.mode)))
    if construct.chains:
        plate = replace(plate, sequence=construct.sequence, protein=construct.name)
    return with_chelator_warnings(plate)


def without_sequence(bank: Bank, sample: str = SAMPLES[0]) -> Prediction:
    """Recent practice for a sample type, whatever the protein."""
    nobody = Neighbours().with_sample(sample)
    return (
        BaselineModel(bank.backgrounds[sample])
        .fit(bank)
        .predict(Construct("no sequence", ()), nobody)
    )
