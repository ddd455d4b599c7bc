"""Immunoglobulin variable domains, told from other Ig folds by their framework."""

import re
from functools import cache

import pyopal

# Germline-like V and J regions, model-written, a family each. The X run stands for the third loop.
_FRAMEWORKS = {
    "heavy 1": "QVQLVQSGAEVKKPGASVKVSCKASGYTFTSYYMHWVRQAPGQGLEWMGIINPSGGSTSYAQKFQGRVTMTRDTSTSTVY"
    "MELSSLRSEDTAVYYCARXXXXXXFDYWGQGTLVTVSS",
    "heavy 3": "EVQLVESGGGLVQPGGSLRLSCAASGFTFSSYAMSWVRQAPGKGLEWVSAISGSGGSTYYADSVKGRFTISRDNSKNTLY"
    "LQMNSLRAEDTAVYYCAKXXXXXXFDYWGQGTLVTVSS",
    "heavy 4": "QVQLQESGPGLVKPSETLSLTCTVSGGSISSYYWSWIRQPPGKGLEWIGYIYYSGSTNYNPSLKSRVTISVDTSKNQFSL"
    "KLSSVTAADTAVYYCARXXXXXXFDYWGQGTLVTVSS",
    "mouse heavy": "QVQLQQSGAELVRPGASVKLSCKASGYTFTSYWMHWVKQRPGQGLEWIGRIDPNSGGTKYNEKFKGKATLTVDKSS"
    "STAYMQLSSLTSEDSAVYYCARXXXXXXFDYWGQGTTLTVSS",
    "rabbit heavy": "QSLEESGGRLVTPGTPLTLTCTVSGFSLSSYAMSWVRQAPGKGLEWIGIISSSGSTYYASWAKGRFTISKTSTTV"
    "DLKITSPTTEDTATYFCARXXXXXXFNLWGPGTLVTVSS",
    "camelid heavy": "QVQLQESGGGLVQAGGSLRLSCAASGRTFSSYAMGWFRQAPGKEREFVAAISWSGGSTYYADSVKGRFTISRDN"
    "AKNTVYLQMNSLKPEDTAVYYCAAXXXXXXXXXXYDYWGQGTQVTVSS",
    "shark heavy": "ARVDQTPRSVTKETGESLTINCVLRDASYALGSTCWYRKKSGSTNEESISKGGRYVETVNSGSKSFSLRINDLTVE"
    "DGGTYRCGVXXXXXXXXXXXXYGDGTAVTVN",
    "kappa 1": "DIQMTQSPSSLSASVGDRVTITCRASQSISSYLNWYQQKPGKAPKLLIYAASSLQSGVPSRFSGSGSGTDFTLTISSLQP"
    "EDFATYYCQQSYSTPLTFGQGTKVEIK",
    "kappa 2": "DIVMTQSPLSLPVTPGEPASISCRSSQSLLHSNGYNYLDWYLQKPGQSPQLLIYLGSNRASGVPDRFSGSGSGTDFTLKI"
    "SRVEAEDVGVYYCMQALQTPLTFGGGTKLEIK",
    "kappa 3": "EIVLTQSPGTLSLSPGERATLSCRASQSVSSSYLAWYQQKPGQAPRLLIYGASSRATGIPDRFSGSGSGTDFTLTISRLE"
    "PEDFAVYYCQQYGSSPLTFGQGTKVEIK",
    "lambda 1": "QSVLTQPPSVSGAPGQRVTISCTGSSSNIGAGYDVHWYQQLPGTAPKLLIYGNSNRPSGVPDRFSGSKSGTSASLAITG"
    "LQAEDEADYYCQSYDSSLSGWVFGGGTKLTVL",
    "lambda 3": "SYELTQPPSVSVSPGQTARITCSGDALPKQYAYWYQQKPGQAPVLVIYKDSERPSGIPERFSGSSSGTTATLTISGVQA"
    "EDEADYYCQSADSSGTWVFGGGTKLTVL",
    "lambda 4": "QLVLTQSPSASASLGASVKLTCTLSSGHSSYAIAWHQQQPEKGPRYLMKLNSDGSHSKGDGIPDRFSGSSSGAERYLTI"
    "SSLQSEDEADYYCQTWGTGIWVFGGGTKLTVL",
    "mouse lambda": "QAVVTQESALTTSPGETVTLTCRSSTGAVTTSNYANWVQEKPDHLFTGLIGGTNNRAPGVPARFSGSLIGDKAAL"
    "TITGAQTEDEAIYFCALWYSNHWVFGGGTKLTVL",
}
_LEAST_SCORE = 200  # T-cell receptors, the nearest relatives, reach about 155.

# The core tryptophan with the tyrosine corner or the J region after it. No cysteine is asked for:
# some sequences of observed residues lack those in disulfides.
_CORE = re.compile(
    r"W(?=.{30,70}?D.[AGS].Y|[VIFYLA].[QKEH].{30,70}?(?:Y[YF]C|D...Y[YF]|[WF]G.G[TI])"
    r"|[VIFY][RKQ][QK].{50,105}?[WF]G.G)"
)
# The corner alone finds a domain whose tryptophan is mutated or unobserved.
_CORNER = re.compile("D.[AG].Y[YF]C")
_CORE_TO_CORNER = 50
_BEFORE_CORE, _AFTER_CORE = 45, 105
_ODD_LETTER = re.compile("[^ACDEFGHIKLMNPQRSTVWY]")


def is_antibody(masked: str) -> bool:
    """Whether a chain holds a heavy, kappa, lambda or single-domain variable region."""
    return any(_framework_score(masked, at) >= _LEAST_SCORE for at in _cores(masked))


def _cores(masked: str) -> list[int]:
    cores = [core.start() for core in _CORE.finditer(masked)]
    return cores + [max(0, corner.start() - _CORE_TO_CORNER) for corner in _CORNER.finditer(masked)]


def _framework_score(masked: str, core: int) -> int:
    domain = _ODD_LETTER.sub("X", masked[max(0, core - _BEFORE_CORE) : core + _AFTER_CORE])
    aligner, frameworks = _search()
    return max(result.score for result in aligner.align(domain, frameworks))


@cache
def _search() -> tuple[pyopal.Aligner, pyopal.Database]:
    aligner = pyopal.Aligner("BLOSUM62", gap_open=12, gap_extend=1)
    return aligner, pyopal.Database(_FRAMEWORKS.values(), aligner.alphabet)
