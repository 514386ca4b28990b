"""Kutuzov and Andreev's plots: each track's score against vector size and against window."""

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from semshift.io.files import written_output


def plot_sweep(rows: Sequence[tuple[str, int, int, str, float | None]], folder: Path) -> None:
    """Writes size.png and window.png, with a panel for each track and a line for each other setting."""
    tracks = list(dict.fromkeys(row[3] for row in rows))
    algorithms = list(dict.fromkeys(row[0] for row in rows))
    for name, varied, other_name, other in (("size", 1, "window", 2), ("window", 2, "size", 1)):
        figure = Figure(figsize=(3.4 * len(tracks) + 2, 3.4), layout="constrained")
        values = list(dict.fromkeys(row[other] for row in rows))
        for axes, track in zip(figure.subplots(1, len(tracks), squeeze=False)[0], tracks, strict=True):
            for algorithm, value in ((algorithm, value) for algorithm in algorithms for value in values):
                line = sorted(
                    (row[varied], row[4]) for row in rows if (row[0], row[other], row[3]) == (algorithm, value, track)
                )
                style = "--o" if algorithms.index(algorithm) else "-o"
                axes.plot(
                    *zip(*line, strict=True),
                    style,
                    color=f"C{values.index(value)}",
                    label=f"{algorithm}, {other_name} {value}",
                )
            axes.set(title=track, xlabel=name, xticks=[x for x, _ in line])
            axes.grid(alpha=0.3)
        figure.supylabel("Spearman or average precision", fontsize="medium")
        figure.legend(*axes.get_legend_handles_labels(), loc="outside right center")
        with written_output(folder / f"{name}.png") as scratch:
            figure.savefig(scratch, dpi=150)
