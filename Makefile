PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: demo test test-all lint format install

demo: $(READY)  ## play one booking, then serve the examples
	$(BIN)/sayso demo

test: $(READY)  ## the quick tests; set SAYSO_TEST_DATABASE_URL to run them on PostgreSQL too
	$(BIN)/pytest -q -n auto -m "not slow"

test-all: $(READY)  ## also those that need Chromium and Node.js, or take long
	$(BIN)/pytest -q -n auto

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(READY)
	$(BIN)/ruff check --fix
	$(BIN)/ruff format

install: $(READY)

$(READY): pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Sayso needs Python 3.11 or later: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[dev]'
	touch $@
