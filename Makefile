PYTHON ?= python3
EXTRAS ?= dev
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)

.PHONY: verify test test-system lint bench

verify: .venv/installed
	$(BIN)/joey verify

test: .venv/installed-dev
	$(BIN)/pytest -q -n auto -m "not system"

test-system: .venv/installed-dev
	$(BIN)/pytest -q -n auto -m system

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed
	$(BIN)/joey bench

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/installed-dev: pyproject.toml | .venv/pyvenv.cfg
	$(BIN)/python -m pip install --quiet --editable ".[$(EXTRAS)]"
	touch $@ .venv/installed
