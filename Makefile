PYTHON ?= python3
BIN := .venv/bin
TORCH_CPU_INDEX ?= https://download.pytorch.org/whl/cpu
PIP_INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo test lint install

demo: install
	$(BIN)/semshift demo

test: install
	$(BIN)/python -m pytest --numprocesses 2

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

install: .venv/installed

# On Linux, PyPI's torch brings 3.2 GB of CUDA, which only an NVIDIA GPU can use.
.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	@[ "$$(uname)" != Linux ] || nvidia-smi -L > /dev/null 2>&1 \
		|| $(PIP_INSTALL) --no-deps --retries 0 --timeout 10 --index-url $(TORCH_CPU_INDEX) torch 2> /dev/null \
		|| echo "Cannot get torch's CPU build from $(TORCH_CPU_INDEX). Taking PyPI's, with 3.2 GB of CUDA."
	$(PIP_INSTALL) --editable ".[dev]"
	touch $@
