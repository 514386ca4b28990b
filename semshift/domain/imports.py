"""Keeping a slow import out of the processes that are ours: a command's, and its workers'."""

import sys
import traceback


class NoUnaskedPandas:
    """Where pandas is installed, DuckDB and Arrow import it to look at our arguments, which doubles a short run."""

    def find_spec(self, name: str, *_: object) -> None:
        if name == "pandas":
            modules = (frame.f_globals.get("__name__", "") for frame, _ in traceback.walk_stack(sys._getframe(1)))
            caller = next(module for module in modules if "importlib" not in module)
            if caller.startswith(("semshift.", "duckdb", "pyarrow.compute")) and caller != "semshift.domain.table":
                raise ModuleNotFoundError(name=name)
