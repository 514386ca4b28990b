"""The list of commands in `--help`."""

from collections.abc import Iterable, Mapping
from typing import Any

from typer.core import TyperGroup


def listed_by(tasks: Mapping[str, Iterable[str]]) -> type[TyperGroup]:
    """A group that lists its commands under these headings, and wraps the summaries that typer would cut short."""

    class Listed(TyperGroup):
        def format_commands(self, ctx: Any, formatter: Any) -> None:
            width = max(map(len, self.commands))
            for task, names in (tasks or {"Commands": self.commands}).items():
                rows = [(name.ljust(width), self.commands[name].get_short_help_str(limit=1000)) for name in names]
                with formatter.section(task):
                    formatter.write_dl(rows)

    return Listed
