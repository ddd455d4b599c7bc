"""Figures of predicted densities."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import plotly.graph_objects as go

from spreccc_core.arrays import Floats
from spreccc_core.bank import PH, TEMPERATURE, Tally, any_size, length_of, unit_of
from spreccc_core.models import Density, Prediction
from spreccc_ui.theme import GREEN, GREY, MODEL_COLOURS, faded, figure


def axis_title(variable: str) -> str:
    named = {PH: "pH", TEMPERATURE: "Temperature (°C)"}
    return named.get(variable) or f"{variable} ({unit_of(variable)})"


def density_figure(variable: str, predictions: Mapping[str, Prediction], level: float) -> go.Figure:
    """The models' densities over each other. The first has its interval and neighbours drawn."""
    densities = {name: d for name, p in predictions.items() if (d := p.density(variable))}
    first, leading = next(iter(predictions.items()))
    estimate = densities[first].estimate(level)
    used = Tally.of(leading.outcomes.values[:, leading.variables.column[variable]])
    grid = _grid(
        variable,
        list(densities.values()),
        [estimate.low, estimate.high, estimate.mode, *used.values],
    )
    colour = MODEL_COLOURS[first]

    # Concentrations span decades. On their logarithmic axis, equal areas hold equal probability.
    logarithmic = variable not in (PH, TEMPERATURE)
    stretch = grid * np.log(10) if logarithmic else 1
    heights = {name: density.pdf(grid) * stretch for name, density in densities.items()}
    inside = (grid >= estimate.low) & (grid <= estimate.high)
    top = max(height.max() for height in heights.values())
    traces: list[dict[str, Any]] = [
        {
            "x": grid[inside],
            "y": heights[first][inside],
            "name": f"{level:.0%} interval",
            "mode": "none",
            "fill": "tozeroy",
            "fillcolor": faded(colour, 0.3),
            "hoverinfo": "skip",
        }
    ]
    for name, height in heights.items():
        line = {"color": MODEL_COLOURS[name], "dash": "dash" if name == "baseline" else "solid"}
        traces.append({"x": grid, "y": height, "name": name, "mode": "lines", "line": line})
    traces.append(
        {
            "x": [estimate.mode],
            "y": [np.interp(estimate.mode, grid, heights[first])],
            "name": "mode",
            "mode": "markers",
            "marker": {"color": colour, "size": 10, "symbol": "diamond"},
        }
    )
    if baseline := densities.get("baseline"):
        line = {"color": GREY, "dash": "dot"}
        at_mean = {"x": [baseline.mean] * 2, "y": [0, top], "mode": "lines", "line": line}
        traces.append(at_mean | {"name": "baseline mean"})
    if len(used):
        traces.append(_neighbours(used.values, np.full(len(used), -0.05 * top), used.weights))
    per = {PH: "pH unit", TEMPERATURE: "°C"}.get(variable, "tenfold")
    digits = (1, 1.5, 2, 3, 5, 7) if grid[-1] < 30 * grid[0] else (1, 3)
    ticks = [float(f"{digit}e{power}") for power in range(-7, 3) for digit in digits]
    axis = {"type": "log", "tickvals": ticks, "ticktext": [f"{tick:g}" for tick in ticks]}
    return figure(
        traces, axis_title(variable), f"Density (per {per})", xaxis=axis if logarithmic else {}
    )


def polymer_figure(
    polymer: str, prediction: Prediction, baseline: Prediction, level: float
) -> go.Figure:
    """The joint density of a polymer's concentration and length, over the baseline's contours."""
    variables = any_size(polymer), length_of(polymer)
    amount, length = (d.estimate(level) for v in variables if (d := prediction.density(v)))
    amounts = np.linspace(0, max(50, amount.high), 76)
    lengths = np.geomspace(min(150, length.low), max(24_000, length.high), 110)

    def surface(of: Prediction) -> dict[str, Any]:
        # On a logarithmic axis, equal areas must hold equal probability.
        heights = of.polymer_pdf(polymer, amounts, lengths) * lengths[:, None]
        scaled = np.sqrt(heights / (heights.max() or 1)).T.astype(np.float32)
        return {"x": lengths, "y": amounts, "z": scaled, "showscale": False, "hoverinfo": "skip"}

    colour = MODEL_COLOURS[prediction.model_name]
    traces = [
        surface(prediction)
        | {
            "type": "heatmap",
            "zsmooth": "best",
            "colorscale": [faded(colour, 0), faded(colour, 1)],
        },
        surface(baseline)
        | {
            "type": "contour",
            "name": "baseline",
            "showlegend": True,
            "contours": {"coloring": "none", "start": 0.25, "end": 0.75, "size": 0.5},
            "line": {"color": GREY, "dash": "dash"},
        },
        {
            "x": [length.low, length.high, length.high, length.low, length.low],
            "y": [amount.low, amount.low, amount.high, amount.high, amount.low],
            "name": f"{level:.0%} intervals",
            "mode": "lines",
            "line": {"color": colour},
            "fill": "toself",
            "fillcolor": faded(colour, 0.08),
        },
        _point("mode", length.mode, amount.mode, colour, "diamond"),
    ]
    means = [density.mean for v in variables if (density := baseline.density(v))]
    traces.append(_point("baseline mean", means[1], means[0], GREY, "x"))
    pairs = prediction.outcomes.values[:, [prediction.variables.column[v] for v in variables]]
    pairs, counts = np.unique(pairs[~np.isnan(pairs).any(axis=1)], axis=0, return_counts=True)
    if len(pairs):
        traces.append(_neighbours(pairs[:, 1], pairs[:, 0], counts.astype(float)))
    sizes = [200, 400, 1000, 2000, 4000, 8000, 20000]
    axis = {"type": "log", "tickvals": sizes, "ticktext": list(map(str, sizes))}
    return figure(traces, f"{polymer} length (Da)", f"{polymer} concentration (%)", xaxis=axis)


def _point(name: str, x: float, y: float, colour: str, symbol: str) -> dict[str, Any]:
    marker = {"color": colour, "size": 11, "symbol": symbol, "line": {"width": 1, "color": "white"}}
    return {"x": [x], "y": [y], "name": name, "mode": "markers", "marker": marker}


def _neighbours(x: Floats, y: Floats, counts: Floats) -> dict[str, Any]:
    size = 4 + 10 * np.sqrt(counts / max(counts.max(), 4))
    return {
        "x": x,
        "y": y,
        "customdata": counts,
        "name": "neighbours",
        "mode": "markers",
        "marker": {"color": faded(GREEN, 0.6), "size": size, "line": {"width": 0}},
        "hovertemplate": "%{x}: %{customdata} entries<extra></extra>",
    }


def _grid(variable: str, densities: list[Density], include: list[float]) -> Floats:
    ends = [*include, *(end for density in densities for end in density.interval(0.96))]
    low, high = min(ends), max(ends)
    if variable in (PH, TEMPERATURE):
        margin = 0.5 if variable == PH else 3
        return np.union1d(np.linspace(low - margin, high + margin, 240), include)
    return np.union1d(np.geomspace(low / 1.3, high * 1.3, 280), include)
