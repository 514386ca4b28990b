"""How a process starts and ends."""

import os
import re
import shutil
import subprocess
import sys

import pymorphy3_dicts_ru
import pytest
from conftest import write

from semshift.cli import COMMANDS, TASKS

ON_WINDOWS = """
import dawg

class RecordDAWG(dawg.RecordDAWG):
    def load(self, path):
        if not path.isascii():
            raise OSError("It's not possible to read file stream")
        return super().load(path)

dawg.RecordDAWG = RecordDAWG
from semshift.text.dictionary import analyser, parses
assert not str(analyser().dictionary.path).isascii()
assert [parses(form)[0].lemma for form in ("ёлки", "бутявкой")] == ["елка", "бутявка"]
"""
# nanobind, in torch's libraries, reports at exit every object of its own that was not collected.
WITH_A_CYCLE = """
import os, sys, types
from semshift.cli import main

sys.modules["torch"] = types.ModuleType("torch")

class Native:
    def __del__(self, write=os.write):
        write(1, b"collected")

def make():
    cycle = Native()
    cycle.itself = cycle

try:
    main()
finally:
    make()
"""


def test_the_dictionary_loads_under_a_cyrillic_path():
    folder = shutil.copytree(pymorphy3_dicts_ru.get_path(), "Иван/dictionary")
    command = [sys.executable, write("script.py", ON_WINDOWS)]
    subprocess.run(command, env=os.environ | {"PYMORPHY2_DICT_PATH": folder}, check=True)


def test_objects_in_cycles_are_collected_at_exit():
    command = [sys.executable, write("script.py", WITH_A_CYCLE), "--version"]
    assert b"collected" in subprocess.run(command, capture_output=True, check=True).stdout


def test_help_lists_commands_by_task_and_imports_nothing_heavy(cli):
    result = cli("--help", PYTHONPROFILEIMPORTTIME="1")
    assert re.findall(r"^(\w.*):$", result.out, re.MULTILINE) == ["Options", *TASKS]
    assert re.findall(r"^  (\w+)  ", result.out, re.MULTILINE) == COMMANDS
    imported = {line.rpartition("|")[2].strip() for line in result.err.splitlines()}
    assert imported & {"typer", "numpy", "duckdb", "torch", "pydantic", "rich"} == {"typer"}


@pytest.mark.parametrize("group", [(), ("senses",), ("documents",)])
def test_help_cuts_no_summary_short(cli, group):
    summaries = cli(*group, "--help", COLUMNS="50").out.partition("Options:")[2]
    assert summaries
    assert not re.search(r"\w\.\.\.$", summaries, re.MULTILINE)


def test_a_command_leaves_pandas_alone_but_a_plugin_may_use_it(cli, demo):
    imported = cli("usages", "река", "--db", demo, PYTHONPROFILEIMPORTTIME="1").err
    assert "numpy.linalg" in imported and "pandas.core" not in imported
    assert "framed" not in cli("plugins", "--load", write("framed.py", "import pandas")).err
