"""What the sample's type means for a plate."""

from spreccc_core.bank import SAMPLES, Bank
from spreccc_core.models import BaselineModel, Neighbours, Prediction
from spreccc_core.sequence import Construct

CUBIC_PHASE = "lipidic cubic phase"
NO_SCREEN_SUITS = (
    "No shipped screen suits lipidic cubic phase, which mostly crystallizes from 25-40% PEG 400 "
    "with a salt and a buffer."
)


def sample_of(prediction: Prediction) -> str:
    """The type whose background the prediction drew on, or else the one that was suggested."""
    used, backgrounds = prediction.ranking.background, prediction.bank.backgrounds
    return next((s for s in SAMPLES if backgrounds[s] is used), prediction.neighbours.sample)


def without_sequence(bank: Bank, sample: str = SAMPLES[0]) -> Prediction:
    """Recent practice for a sample type, whatever the protein."""
    nobody = Neighbours().with_sample(sample)
    return (
        BaselineModel(bank.backgrounds[sample])
        .fit(bank)
        .predict(Construct("no sequence", ()), nobody)
    )
