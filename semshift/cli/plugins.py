from pathlib import Path
from typing import Annotated

from typer import Argument

from semshift.cli.arguments import Load, Output
from semshift.cli.output import Format, print_rows
from semshift.domain.errors import unknown


def plugins(
    name: Annotated[str | None, Argument(help="List the options of this scorer or trainer.")] = None,
    load: Load = None,
    format: Output = Format.table,
) -> None:
    """List scorers, readers, taggers and trainers, or the options of one."""
    from semshift.plugin.registry import KINDS, Registry

    file = Path(name) if name and name.endswith(".py") else None
    registry = Registry([*(load or ()), *([file] if file else ())])
    entries = [entry for kind in KINDS for entry in registry.entries(kind).values()]
    if name is None:
        rows = [(entry.kind, entry.name, entry.summary) for entry in entries]
        rows += (("broken", origin, problem) for origin, problem in registry.broken.items())
        print_rows(("kind", "name", "summary"), rows, format)
        return
    named = [registry.find("scorer", name)] if file else [entry for entry in entries if entry.name == name]
    if not named:
        raise unknown("plugin", name, {entry.name for entry in entries})
    options = [(entry.kind, *option) for entry in named if entry.options for option in entry.options.describe()]
    print_rows(("kind", "option", "type", "default", "help"), options, format)
