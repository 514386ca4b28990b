"""Notes and progress. Both go to stderr, so that stdout holds only rows."""

import logging
import sys
from typing import Any

from semshift.domain.work import watcher

log = logging.getLogger("semshift")


def format_number(value: float | None) -> str:
    """For people: three decimals, but a small p-value is not shown as zero."""
    return "" if value is None else f"{value:.0e}" if 0 < value < 0.0005 else f"{value:z.3f}"


def progress(description: str, total: float | None, unit: str, done: int = 0) -> Any:
    """A bar with the time remaining, which appears only once the work has proved to be long."""
    from tqdm import tqdm

    if watching := watcher.get():
        tell = watching

        class Watched(tqdm):  # type: ignore[misc]
            def display(self, *_: object, **__: object) -> None:
                tell(description, self.n, self.total)

        return Watched(total=total, initial=done, mininterval=0.2, miniters=0, leave=False)
    # In a log file each redraw stays, so redraw seldom.
    delay, interval = (1, 0.2) if sys.stderr.isatty() else (5, 20)
    return tqdm(
        desc=description,
        total=total,
        initial=done,
        unit=unit if unit == "B" else f" {unit}",
        unit_scale=unit == "B" or total is None,
        delay=delay,
        mininterval=interval,
        maxinterval=60,
        leave=False,
        smoothing=0.05,
    )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
