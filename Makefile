# Needs only Python 3.11 or newer. Without a uv on the PATH, one is installed under build/.
PYTHON ?= python3
UV := $(if $(shell command -v uv),uv,build/uv/bin/uv)
BIN := .venv/bin

.PHONY: figures studies test lint benchmark lab

figures: .venv/.synced
	$(BIN)/paretonet reproduce $(ARGS)

studies: .venv/.synced
	$(BIN)/paretonet reproduce --all $(ARGS)

test: .venv/.synced
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile $(ARGS)

lint: .venv/.synced
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --cache-dir build/import-linter

benchmark: .venv/.synced
	$(UV) sync --frozen --inexact --group benchmark
	$(BIN)/python benchmarks/speed.py $(ARGS)

lab: .venv/.synced
	$(BIN)/jupyter lab $(ARGS)

# --inexact keeps what you installed yourself.
.venv/.synced: pyproject.toml uv.lock | $(filter build/%,$(UV))
	$(UV) sync --frozen --inexact $(if $(wildcard $(BIN)/python),,--python "$(PYTHON)")
	touch $@

build/uv/bin/uv:
	$(PYTHON) -m venv build/uv
	build/uv/bin/python -m pip install --quiet uv
