PYTHON ?= python3
BIN := .venv/bin
RUNS := .venv/.runs
READY := .venv/.ready
PEERS := build/peers

.PHONY: demo test test-all bench soak lint format install

demo: $(RUNS)  ## play one booking, then serve the examples; installs no extras and no tools
	$(BIN)/sayso demo

test: $(READY)  ## the quick tests; set SAYSO_TEST_DATABASE_URL to run them on PostgreSQL too
	$(BIN)/pytest -q -n auto -m "not slow"

test-all: $(READY)  ## also those that need Chromium and Node.js, or take long
	$(BIN)/pytest -q -n auto

bench: $(READY) $(PEERS)/.ready  ## the figures in docs/performance.md; Linux only
	$(BIN)/python -m bench.peers.run $(PEERS)/bin/python
	$(BIN)/python -m bench.turns
	$(BIN)/python -m bench.tenants
	$(BIN)/python -m bench.interfaces
	$(BIN)/python -m bench.console

soak: $(READY)  ## 10,000 bookings on two replicas while everything fails; needs PostgreSQL's and Redis's programs
	$(BIN)/python -m bench.soak.run

$(PEERS)/.ready: bench/peers/requirements.txt
	$(PYTHON) -m venv $(PEERS)
	$(PEERS)/bin/pip install --quiet --disable-pip-version-check --requirement $<
	touch $@

lint: $(READY)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

format: $(READY)
	$(BIN)/ruff check --fix
	$(BIN)/ruff format

install: $(READY)

$(READY): EXTRAS := [dev]
$(RUNS) $(READY): pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Sayso needs Python 3.11 or later: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.$(EXTRAS)'
	touch $(RUNS) $@
