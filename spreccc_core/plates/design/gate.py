"""Whether a condition may go on the plate, and can be mixed at this bench."""

from spreccc_core.plates.design.condition import Candidate, Components, ph_of
from spreccc_core.plates.design.wishes import Wishes
from spreccc_core.plates.mixing import Bench, Mixture, Unmixable, mix
from spreccc_core.plates.rules import risks


class Gate:
    def __init__(self, bench: Bench, wishes: Wishes) -> None:
        self.bench, self.wishes = bench, wishes
        self.mixtures: dict[Components, Mixture] = {}

    def admits(self, candidate: Candidate) -> bool:
        """Only a real precedent may break a rule. What is admitted is in `mixtures`."""
        parts, wishes = candidate.components, self.wishes
        if not wishes.allows_ph(ph_of(parts)) or not all(map(wishes.allows, parts)):
            return False
        if candidate.source != "precedent" and risks(parts, wishes.sample_buffer):
            return False
        if parts not in self.mixtures:
            try:
                self.mixtures[parts] = mix(parts, self.bench)
            except Unmixable:
                return False
        return True
