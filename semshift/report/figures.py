"""A word's figures."""

import io
import re
from collections.abc import Callable, Iterator
from pathlib import Path

import matplotlib
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import PercentFormatter

from semshift.evidence.explanation import Explanation
from semshift.io.files import written_output

SENSE_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9", "#8c6d31", "#777777")
MARKERS = "o^sDvP*X"
_STYLE = {
    "font.family": "DejaVu Sans",  # Bundled with matplotlib, and it has Cyrillic with the old letters.
    "font.size": 9,
    "text.parse_math": False,
    "pdf.fonttype": 42,
    "svg.hashsalt": "semshift",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "legend.fontsize": 8,
}


def render(explanation: Explanation, format: str, for_page: bool = False) -> Iterator[tuple[str, str, bytes]]:
    """The name, title and file of each figure that the evidence allows."""
    drawings: list[tuple[str, str, object, Callable[[Axes, Explanation], None]]] = [
        ("senses", "Shares of the senses", explanation.senses, _sense_shares),
        ("map", "Map of the usages", len(explanation.usages) > 2, _usage_map),
        ("cases", "Case and number", explanation.cases, _cases),
        ("decades", "Frequency by decade", len(explanation.decades) > 1, _decades),
    ]
    for name, title, _, draw in filter(lambda drawing: drawing[2], drawings):
        # A browser draws the page's text itself, which makes each figure a fifth of the size.
        with matplotlib.rc_context(_STYLE | {"svg.fonttype": "none" if for_page else "path"}):  # type: ignore[arg-type]
            figure = Figure(figsize=(5, 3))
            axes = figure.add_axes((0.12, 0.18, 0.62, 0.7))
            draw(axes, explanation)
            axes.set_title(
                title if for_page else f"{explanation.word.lemma}: {title.lower()}", loc="left", fontweight="bold"
            )
            saved = io.BytesIO()
            figure.savefig(saved, format=format, dpi=300, metadata={"Date": None} if format == "svg" else None)
        # With no fallback, a browser that lacks the font would use one with serifs.
        yield (
            name,
            title,
            saved.getvalue().replace(b"'DejaVu Sans'", b"'DejaVu Sans', sans-serif") if for_page else saved.getvalue(),
        )


def save_figures(explanation: Explanation, folder: Path, format: str) -> list[Path]:
    stem = re.sub(r"[^\w-]", "_", explanation.word.lemma)
    files = {folder / f"{stem}-{name}.{format}": content for name, _, content in render(explanation, format)}
    for path, content in files.items():
        with written_output(path) as scratch:
            scratch.write_bytes(content)
    return list(files)


def _sense_shares(axes: Axes, explanation: Explanation) -> None:
    periods = list(explanation.senses[0].shares)
    bottom = np.zeros(len(periods))
    for sense in explanation.senses:
        shares = list(sense.shares.values())
        axes.bar(periods, shares, 0.7, bottom, color=SENSE_COLOURS[sense.number - 1], label=f"sense {sense.number}")
        bottom += shares
    axes.yaxis.set_major_formatter(PercentFormatter(1))
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))


def _usage_map(axes: Axes, explanation: Explanation) -> None:
    colours = np.array([SENSE_COLOURS[sense - 1] for sense in explanation.usage_senses])
    handles = []
    for place, period in enumerate(explanation.senses[0].shares):
        own, marker = np.array([usage.period == period for usage in explanation.usages]), MARKERS[place % len(MARKERS)]
        x, y = explanation.usage_map[own].T
        axes.scatter(x, y, 20, colours[own].tolist(), marker=marker, alpha=0.7, linewidths=0)
        handles.append(Line2D([], [], color="#555555", marker=marker, linestyle="", label=period))
    axes.set(xticks=[], yticks=[], xlabel="near means alike; colours are senses")
    axes.legend(handles=handles, loc="upper left", bbox_to_anchor=(1, 1))


def _cases(axes: Axes, explanation: Explanation) -> None:
    cells = explanation.cases
    periods = list(cells[0].shares)
    width = 0.8 / len(periods)
    for place, period in enumerate(periods):
        grey = str(0.78 - 0.63 * place / max(1, len(periods) - 1))
        axes.bar(
            np.arange(len(cells)) + width * place,
            [cell.shares[period] for cell in cells],
            width,
            color=grey,
            label=period,
        )
    axes.set_xticks(
        np.arange(len(cells)) + 0.4 - width / 2,
        [f"{cell.case}\n{'sg' if cell.number == 'Sing' else 'pl'}" for cell in cells],
        fontsize=7,
    )
    for label, cell in zip(axes.get_xticklabels(), cells, strict=True):
        label.set_color("#b3261e" if cell.moved else "black")
    axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.legend(
        loc="upper left", bbox_to_anchor=(1, 1), title="red: moved" if any(cell.moved for cell in cells) else None
    )


def _decades(axes: Axes, explanation: Explanation) -> None:
    """A decade's bar is divided among the senses of its sampled usages, and is grey where there are none."""
    decades = explanation.decades
    middles, bottom = [decade.start + 5 for decade in decades], np.zeros(len(decades))
    axes.bar(middles, [decade.ipm for decade in decades], 8.5, color="#cccccc")
    for sense in explanation.senses:
        heights = [one.ipm * one.senses.get(sense.number, 0) / max(1, sum(one.senses.values())) for one in decades]
        axes.bar(middles, heights, 8.5, bottom, color=SENSE_COLOURS[sense.number - 1], label=f"sense {sense.number}")
        bottom += heights
    if (turn := explanation.turning_point) and turn.p < 0.05:
        axes.axvline(turn.first_after // 10 * 10, color="black", linestyle="--", linewidth=1, label="turning point")
    axes.set_ylabel("per million words")
    if explanation.senses:
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
