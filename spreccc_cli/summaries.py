"""Results as readable text."""

import json
from collections import Counter
from collections.abc import Iterator

from spreccc_cli.terminal import printable
from spreccc_core.bank import Bank
from spreccc_core.chemistry import Recipe, describe, describe_with_ph
from spreccc_core.evaluation import Evaluation
from spreccc_core.models import Prediction
from spreccc_core.report import prediction_json
from spreccc_core.search import describe_set_aside
from spreccc_core.sequence import Refusal
from spreccc_core.sources import Reading
from spreccc_core.storage import Json

_SHOWN = 8


def bank_summary(bank: Bank) -> Iterator[str]:
    yield printable(f"The bank of {bank.provenance.source}:")
    yield from (f"{count:>9,}  {step}" for count, step in bank.funnel.steps())
    yield f"{bank.outliers():>9,}  outlying concentrations count for presence only"
    yield f"{len(bank.background.variables.chemicals):>9,}  chemicals modelled"
    if bank.borrows_background:
        yield "The bank is small, so it uses the shipped PDB-wide averages."


def reading_summary(reading: Reading, most: int | None = None) -> Iterator[str]:
    yield from map(printable, reading.notes)
    yield from (printable(f"Refused {row}") for row in reading.rejected[:most])
    if most and len(reading.rejected) > most:
        causes = Counter(row.cause for row in reading.rejected[most:])
        yield from (printable(f"Refused {n:,} more: {cause}") for cause, n in causes.most_common())


def recipe_summary(recipe: Recipe) -> str:
    roles = dict.fromkeys(component.role for component in recipe.components)
    parts = [
        f"{role}: {describe([part for part in recipe.components if part.role == role])}"
        for role in roles
    ] or ["no chemistry"]
    if recipe.ph is not None:
        parts.append(f"pH {recipe.ph:g}")
    if recipe.temperature_c is not None:
        parts.append(f"{recipe.temperature_c:.0f} C")
    for label, words in (
        ("not understood", recipe.unrecognised),
        ("implausible", recipe.implausible),
    ):
        if words:
            parts.append(f"{label}: {', '.join(words)}")
    return printable(" | ".join(parts))


def render_prediction(result: Prediction | Refusal, *, level: float, as_json: bool) -> str:
    if isinstance(result, Refusal):
        refused = {"name": result.name, "error": result.error}
        return json.dumps(refused) if as_json else printable(f"{result.name}: {result.error}")
    report = prediction_json(result, level)
    if as_json:
        return json.dumps(report, allow_nan=False)
    return "\n".join(map(printable, _prediction_lines(result, report, level)))


def _prediction_lines(prediction: Prediction, report: Json, level: float) -> Iterator[str]:
    construct = prediction.construct
    yield f"{construct.name}: {construct.describe()}"
    yield from construct.notes
    yield from (f"Set aside for the search: {part}" for part in describe_set_aside(construct))
    yield report["verdict"]

    if report["neighbours"]:
        yield from ("", "Closest entries")
    records = prediction.bank.records(prediction.neighbours.rows[:_SHOWN])
    for neighbour, record in zip(report["neighbours"], records, strict=False):
        score = (
            f"Mash similarity {neighbour['mash_similarity']:.2f}"
            if prediction.neighbours.identity is None
            else f"identity {neighbour['identity']:4.0%}, coverage {neighbour['coverage']:4.0%}"
        )
        label = f"{record.id} (the lab's own)" if record.own else record.id
        yield f"  {label}  {score}  {describe(record.reservoir) or 'no recipe'}"

    yield from ("", f"{'Chemical':<30}{'chance':>7}{'baseline':>10}  mode ({level:.0%} interval)")
    for entry in report["chemicals"][:_SHOWN]:
        yield (
            f"  {entry['name']:<28}{entry['probability']:>7.0%}{entry['baseline']:>10.0%}  "
            f"{_estimate(entry['concentration'])} {entry['unit']}"
        )
    technique, chance = next(iter(report["technique"].items()))
    yield ""
    yield f"pH           {_estimate(report['ph'])}"
    yield f"Temperature  {_estimate(report['temperature_c'])} C"
    yield f"Technique    {technique} ({chance:.0%})"
    yield f"Sample type  {report['sample']}"
    yield from ("", "Recipes")
    for recipe in prediction.recipes[:_SHOWN]:
        yield f"  {recipe.probability:4.0%}  {describe_with_ph(recipe.components, recipe.ph)}"


def evaluation_summary(evaluation: Evaluation) -> Iterator[str]:
    for period, years in evaluation.about["periods"].items():
        rows = evaluation.select("comparison", period=period, subset="all")
        models = dict.fromkeys(row["model"] for row in rows)
        yield f"{years}, {rows[0]['queries']:,} queries".ljust(28) + "".join(
            f"{m:>15}" for m in models
        )
        for measure in dict.fromkeys(row["measure"] for row in rows):
            values = [row["value"] for row in rows if row["measure"] == measure]
            cells = ("" if value is None else f"{value:.3f}" for value in values)
            yield f"  {measure:<26}" + "".join(f"{cell:>15}" for cell in cells)
    yield "The Evaluation page now shows these tables, with their intervals."


def _estimate(estimate: Json | None) -> str:
    return "{mode:.3g} ({low:.3g} to {high:.3g})".format(**estimate) if estimate else "unknown"
