"""Finding plugins. One that fails to load is reported and stops nothing else."""

import hashlib
import importlib.util
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

import pluggy

from semshift.domain.console import log
from semshift.domain.errors import SemshiftError, unknown
from semshift.domain.settings import StrPath
from semshift.io.files import Source
from semshift.io.outputs import note_input
from semshift.plugin import bundled, hooks
from semshift.plugin.entries import Entry, describe_crash

KINDS = ("scorer", "reader", "tagger", "trainer")


class Registry:
    """Bundled plugins, installed ones, and single files: those given and those in SEMSHIFT_PLUGINS."""

    def __init__(self, files: Iterable[StrPath] = (), quiet: bool = False) -> None:
        listed = [*filter(None, os.environ.get("SEMSHIFT_PLUGINS", "").split(os.pathsep)), *files]
        self.files = tuple(dict.fromkeys(str(Path(file).resolve()) for file in listed))
        self.broken: dict[str, str] = {}
        self._quiet = quiet
        self._entries: dict[str, dict[str, Entry]] = {}
        self._manager = pluggy.PluginManager("semshift")
        self._manager.add_hookspecs(hooks)
        # Ours first, so that a stranger's plugin cannot take a bundled name.
        points = sorted(
            entry_points(group="semshift"), key=lambda point: (not point.value.startswith("semshift."), point)
        )
        loaders: list[tuple[str, Callable[[], object]]] = [
            (bundled.__name__, lambda: bundled),
            *((point.value, point.load) for point in points),
            *((file, partial(_import_file, file)) for file in self.files),
        ]
        for origin, load in dict(loaders).items():
            with self._tolerating(origin):
                self._manager.register(load(), origin)
        for plugin in self._manager.get_plugins():
            for hook in self._manager.get_hookcallers(plugin) or ():
                if not hook.has_spec():
                    self._report(str(self._manager.get_name(plugin)), f"there is no hook {hook.name}")

    @cached_property
    def files_digest(self) -> str:
        contents = [Path(file).read_bytes() for file in self.files if file not in self.broken]
        return hashlib.sha256(repr(contents).encode()).hexdigest()

    def entries(self, kind: str) -> dict[str, Entry]:
        if kind not in self._entries:
            self._entries[kind] = {}
            for implementation in getattr(self._manager.hook, f"register_{kind}s").get_hookimpls():
                with self._tolerating(implementation.plugin_name):
                    implementation.function(partial(self._add, kind, implementation.plugin_name))
        return self._entries[kind]

    def find(self, kind: str, name: str) -> Entry:
        """By name; a scorer also by the path of a plugin file that registers just one."""
        entries = self.entries(kind)
        if name.endswith(".py"):
            origin = str(Path(name).resolve())
            own = [entry for entry in entries.values() if entry.origin == origin]
            if len(own) == 1:
                return own[0]
            problem = self.broken.get(origin) or f"it registers {len(own)} {kind}s. Pass it to --load, and name one"
            raise SemshiftError(f"cannot use {name}: {problem}.")
        if name not in entries:
            failed = f" These plugins failed to load: {', '.join(self.broken)}." if self.broken else ""
            raise SemshiftError(f"{unknown('format' if kind == 'reader' else kind, name, entries)}{failed}")
        return entries[name]

    def offering(self, protocol: type) -> str:
        """The name of the first scorer that offers it."""
        for entry in self.entries("scorer").values():
            if protocol in entry.offers:
                return entry.name
        raise SemshiftError(f"no scorer offers {protocol.__name__}. Install semshift again.")

    def reader_for(self, source: Source) -> Entry:
        """The first that recognises the file, else the last that owns its suffix."""
        readers = self.entries("reader").values()
        for reader in readers:
            if source.suffix in reader.also and reader.recognises and reader.recognises(source):
                return reader
        for reader in reversed(readers):
            if source.suffix in reader.suffixes:
                return reader
        raise source.error(
            "no reader knows this format. Save it as plain text, or pass --format (see `semshift plugins`)."
        )

    def _add(self, kind: str, origin: str, name: str, call: Callable[..., Any], *rest: Any, **keywords: Any) -> None:
        if taken := self._entries[kind].get(name):
            self._report(origin, f"the {kind} name '{name}' is taken by {taken.origin}")
        else:
            positional = ("suffixes", "recognises", "also") if kind == "reader" else ("options",)
            self._entries[kind][name] = Entry(
                kind, name, origin, call, **dict(zip(positional, rest, strict=False)), **keywords
            )

    @contextmanager
    def _tolerating(self, origin: str) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            self._report(origin, describe_crash(error))

    def _report(self, origin: str, problem: str) -> None:
        self.broken[origin] = problem
        if not self._quiet:
            log.warning("The plugin %s is broken: %s", origin, problem)


def _import_file(file: str) -> object:
    note_input(file)
    name = f"semshift_plugin_{hashlib.sha256(file.encode()).hexdigest()[:12]}"
    spec = importlib.util.spec_from_file_location(name, file)
    if spec is None or not Path(file).is_file():
        raise SemshiftError("there is no such Python file")
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    # Compiled here, not by the loader, whose bytecode cache misses an edit made within a second.
    exec(compile(Path(file).read_bytes(), file, "exec", dont_inherit=True), module.__dict__)
    return module
