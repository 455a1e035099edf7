PYTHON ?= python3
BIN := .venv/bin
# An editable install copies the shipped ontologies, so a change to them needs a new install.
INSTALL_INPUTS := pyproject.toml $(shell find ontologies -type f)

.PHONY: demo test lint bench sweep

demo: .venv/.installed
	$(BIN)/ontodex demo

test: .venv/.installed-dev
	$(BIN)/pytest

lint: .venv/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# ROWS chooses some of the rows, as in `make bench ROWS="hotho waiting"`.
bench: .venv/.installed-bench
	PYTHONPATH=benchmarks:tests $(BIN)/python -m speed $(ROWS)

# INPUTS chooses some of the inputs or parts, as in `make sweep INPUTS="100 long service"`.
sweep: .venv/.installed-bench
	PYTHONPATH=benchmarks:tests $(BIN)/python -m sweep $(INPUTS)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/.installed: $(INSTALL_INPUTS) | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.installed-%: $(INSTALL_INPUTS) | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$*]'
	touch $@ .venv/.installed
