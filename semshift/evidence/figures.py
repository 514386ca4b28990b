"""Bar charts: described once, then drawn for a paper here, or on a page by its template."""

import base64
import io
import re
import textwrap
from collections.abc import Iterable, Mapping
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

from semshift.io.files import written_output

SENSE_COLOURS = "#0072b2 #e69f00 #009e73 #cc79a7 #d55e00 #56b4e9 #7a5195 #8c6d31 #b5bd00 #003f5c".split()
GREY = "#b8b8b8"
FORMATS = {"svg": "image/svg+xml", "png": "image/png", "pdf": "application/pdf"}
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


class Bar(NamedTuple):
    series: str
    value: float
    search: Mapping[str, str]
    """The filters of a concordance that give its sentences."""


class Group(NamedTuple):
    label: str
    note: str
    bars: list[Bar]


class Chart(NamedTuple):
    name: str
    title: str
    sample: str
    """What it rests on."""
    colours: Mapping[str, str]
    groups: list[Group]
    is_stacked: bool = True
    unit: str = ""
    """Empty for shares."""


def sense_colour(number: int) -> str:
    return SENSE_COLOURS[(number - 1) % len(SENSE_COLOURS)] if number else GREY


def draw(chart: Chart, format: str) -> bytes:
    import matplotlib
    from matplotlib.figure import Figure

    with matplotlib.rc_context(_STYLE):  # type: ignore[arg-type]
        figure = Figure(figsize=(6.8, 3.8), layout="constrained")
        _bars(figure.add_subplot(), chart)
        figure.suptitle(chart.title, x=0.01, ha="left", fontweight="bold")
        figure.supxlabel(textwrap.fill(chart.sample, 120), x=0.01, ha="left", fontsize=7, color="#444444")
        saved = io.BytesIO()
        figure.savefig(saved, format=format, dpi=300, metadata={"Date": None} if format == "svg" else None)
    return saved.getvalue()


def as_image(chart: Chart) -> str:
    """For a notebook."""
    content = base64.b64encode(draw(chart, "svg")).decode()
    return f'<img alt="{escape(chart.title)}" src="data:{FORMATS["svg"]};base64,{content}">'


def file_name(word: str, chart: Chart, format: str) -> str:
    return re.sub(r"[^\w-]", "_", word) + f"-{chart.name}.{format}"


def save_figures(word: str, charts: Iterable[Chart], folder: Path, format: str) -> list[Path]:
    files = {folder / file_name(word, chart, format): draw(chart, format) for chart in charts}
    for path, content in files.items():
        with written_output(path) as scratch:
            scratch.write_bytes(content)
    return list(files)


def _bars(axes: Any, chart: Chart) -> None:
    from matplotlib.ticker import PercentFormatter

    width, bottoms = 0.75 / (1 if chart.is_stacked else len(chart.colours)), [0.0] * len(chart.groups)
    drawn = []
    for place, (series, colour) in enumerate(chart.colours.items()):
        heights = [sum(bar.value for bar in group.bars if bar.series == series) for group in chart.groups]
        shift = 0 if chart.is_stacked else (place + 0.5) * width - 0.375
        drawn.append(axes.bar([at + shift for at in range(len(heights))], heights, width, bottoms, color=colour))
        if chart.is_stacked:
            bottoms = [bottom + height for bottom, height in zip(bottoms, heights, strict=True)]
    is_crowded = sum(max(len(group.label), len(group.note)) + 1 for group in chart.groups) > 75
    labels = [(", " if is_crowded else "\n").join(filter(None, group[:2])) for group in chart.groups]
    slant = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if is_crowded else {}
    axes.set_xticks(range(len(labels)), labels, fontsize=7 if is_crowded else 8, **slant)
    if chart.unit:
        axes.set_ylabel(chart.unit)
    else:
        axes.yaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    if any(chart.colours):
        names = [textwrap.fill(series, 24) for series in chart.colours]
        axes.legend(drawn, names, loc="upper left", bbox_to_anchor=(1, 1), reverse=chart.is_stacked)
