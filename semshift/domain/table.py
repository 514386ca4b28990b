"""Results as tables: for pandas, and for a notebook to show."""

from collections.abc import Iterable, Sequence
from html import escape
from itertools import islice
from typing import Any, TypeVar

from semshift.domain.console import format_number
from semshift.domain.errors import SemshiftError

Item = TypeVar("Item")
SHOWN_ROWS = 30


class Tabular:
    """A result with `columns` and `records()`."""

    columns: Sequence[str]

    def records(self) -> Iterable[Sequence[Any]]:
        """A row of plain values for each item."""
        raise NotImplementedError

    @property
    def caption(self) -> str:
        """What a reader must know of the rows."""
        return ""

    def to_pandas(self) -> Any:
        try:
            import pandas as pd
        except ImportError as error:
            raise SemshiftError("a frame needs pandas. Install it with: pip install pandas") from error
        return pd.DataFrame(list(self.records()), columns=list(self.columns))

    def _repr_html_(self) -> str:
        rows = list(islice(self.records(), SHOWN_ROWS + 1))
        head = "".join(f"<th>{escape(name)}</th>" for name in self.columns)
        body = "".join(f"<tr>{''.join(map(_cell, row))}</tr>" for row in rows[:SHOWN_ROWS])
        more = f" The first {SHOWN_ROWS} rows; to_pandas() has all." if len(rows) > SHOWN_ROWS else ""
        return f"<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table><p>{escape(self.caption)}{more}</p>"


class Table(list[Item], Tabular):
    def __init__(self, rows: Iterable[Item] = (), columns: Sequence[str] = ()) -> None:
        super().__init__(rows)
        self.columns = columns

    def records(self) -> Iterable[Any]:
        return self


def _cell(value: object) -> str:
    text = format_number(value) if isinstance(value, float) else "" if value is None else str(value)
    # A notebook would read text between dollar signs as a formula.
    return f'<td class="tex2jax_ignore mathjax_ignore">{escape(text)}</td>'
