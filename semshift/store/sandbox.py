"""A connection that can read the store and reach nothing else."""

import os
import threading
from pathlib import Path
from typing import Any

import duckdb

from semshift.store.location import NO_EXTENSIONS, cannot_open

_CONFIG: dict[str, Any] = NO_EXTENSIONS | {
    "allowed_configs": ["enable_progress_bar"],
    # Reusing buffers is quicker than filling fresh memory, and leaves a laptop room for the model.
    "memory_limit": f"{max(1000, 250 * (os.cpu_count() or 1))}MB",
}
_SETTING_UP = threading.Lock()


def open_sandbox(path: Path) -> duckdb.DuckDBPyConnection:
    # Readers run side by side, and in DuckDB's own folder they would spill into the same files.
    config = _CONFIG | {"temp_directory": f"{path.resolve()}.tmp{os.getpid()}"}
    try:
        with _SETTING_UP:
            connection = duckdb.connect(path.resolve(), read_only=True, config=config)
            # A process's connections to a file share their settings, so only the first sets them.
            if connection.execute("SELECT current_setting('lock_configuration')").fetchall() != [(True,)]:
                # read_only alone still lets a query read and write other files.
                connection.execute("SET enable_external_access = false; SET lock_configuration = true")
    except duckdb.Error as error:
        raise cannot_open(path, error) from error
    connection.execute("SET enable_progress_bar = false")  # It would draw on stdout.
    return connection
