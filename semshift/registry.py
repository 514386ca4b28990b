"""Finding plugins. One that fails to load is reported and stops nothing else."""

import hashlib
import importlib.util
import inspect
import os
import re
import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property, partial
from importlib import import_module
from importlib.metadata import entry_points
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pluggy

from semshift import hookspecs
from semshift.console import log
from semshift.errors import SemshiftError, unknown
from semshift.files import Source, StrPath
from semshift.outputs import note_input

if TYPE_CHECKING:
    from semshift.options import Options
    from semshift.readers.document import Reader
    from semshift.text.tagging import Tagger

KINDS = ("scorer", "reader", "tagger", "trainer")
DEFAULT_TAGGER = "context"
_BUNDLED = ("semshift.readers.bundled", "semshift.text.bundled", "semshift.similarity.bundled")


@dataclass(frozen=True)
class Entry:
    """One thing that a plugin registered."""

    kind: str
    name: str
    origin: str
    call: Callable[..., Any]
    options: "type[Options] | None" = None
    reader: "Reader | None" = None

    @property
    def summary(self) -> str:
        return (inspect.getdoc(self.call) or "").partition("\n")[0]

    def parse(self, values: Mapping[str, object]) -> "Options":
        from semshift.options import Options

        for value in map(str, values.values()):  # A model, a list of words: whatever an option names, it reads.
            for name in {value, *re.split(r"[,;=\s]", value)}:
                note_input(name)
        try:
            return (self.options or Options).parse(values)
        except SemshiftError as error:
            raise SemshiftError(f"{self.name}: {error} See `semshift plugins {self.name}`.") from error

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Turn a crash inside the plugin into an error that names it and the line."""
        try:
            yield
        except (SemshiftError, OSError, MemoryError):
            raise
        except Exception as error:
            raise SemshiftError(f"the {self.kind} '{self.name}' failed: {_describe(error)}") from error


class Registry:
    """Bundled plugins, installed ones, and single files: those given and those in SEMSHIFT_PLUGINS."""

    def __init__(self, files: Iterable[StrPath] = (), quiet: bool = False) -> None:
        listed = [*filter(None, os.environ.get("SEMSHIFT_PLUGINS", "").split(os.pathsep)), *files]
        self.files = tuple(dict.fromkeys(str(Path(file).resolve()) for file in listed))
        self.broken: dict[str, str] = {}
        self._quiet = quiet
        self._entries: dict[str, dict[str, Entry]] = {}
        self._manager = pluggy.PluginManager("semshift")
        self._manager.add_hookspecs(hookspecs)
        # Ours first, so that a stranger's plugin cannot take a bundled name.
        points = sorted(
            entry_points(group="semshift"), key=lambda point: (not point.value.startswith("semshift."), point)
        )
        loaders: list[tuple[str, Callable[[], object]]] = [
            *((name, partial(import_module, name)) for name in _BUNDLED),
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
                add = self._add_reader if kind == "reader" else partial(self._add, kind)
                with self._tolerating(implementation.plugin_name):
                    implementation.function(partial(add, implementation.plugin_name))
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

    def tagger(self, name: str) -> "Tagger":
        entry = self.find("tagger", name)
        with entry.blamed():
            return entry.call()

    def reader(self, name: str) -> "Reader":
        reader = self.find("reader", name).reader
        assert reader
        return reader

    def reader_for(self, source: Source) -> "Reader":
        """The first that recognises the file, else the last that owns its suffix."""
        readers = [entry.reader for entry in self.entries("reader").values() if entry.reader]
        for reader in readers:
            if source.suffix in reader.also and reader.recognises and reader.recognises(source):
                return reader
        for reader in reversed(readers):
            if source.suffix in reader.suffixes:
                return reader
        raise source.error(
            "no reader knows this format. Save it as plain text, or pass --format (see `semshift plugins`)."
        )

    def _add(
        self, kind: str, origin: str, name: str, build: Callable[..., Any], options: Any = None, **rest: Any
    ) -> None:
        if taken := self._entries[kind].get(name):
            self._report(origin, f"the {kind} name '{name}' is taken by {taken.origin}")
        else:
            self._entries[kind][name] = Entry(kind, name, origin, build, options, **rest)

    def _add_reader(self, origin: str, name: str, read: Callable[..., Any], *args: Any, **keywords: Any) -> None:
        from semshift.readers.document import Reader

        self._add("reader", origin, name, read, reader=Reader(read, *args, **keywords))

    @contextmanager
    def _tolerating(self, origin: str) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            self._report(origin, _describe(error))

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


def _describe(error: BaseException) -> str:
    if isinstance(error, SemshiftError):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    place = "" if frame.filename == __file__ else f" ({frame.filename}, line {frame.lineno})"
    return f"{type(error).__name__}: {error}{place}"
