PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed

.PHONY: all install test test-full lint schemas lock constraints

all: $(INSTALLED)
	$(BIN)/dvc repro

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"Python 3.11 or newer is needed. Name one, as in: make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[sos,dev]'
	touch $@

test: $(INSTALLED)
	$(BIN)/pytest -m 'not slow'

test-full: $(INSTALLED)
	$(BIN)/pytest

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy --strict

schemas: $(INSTALLED)
	$(BIN)/python -m curation.stages.schemas

# After a change to code or problems: commit schemas/, dvc.lock and processed/funnel.json with it.
lock: schemas
	$(BIN)/dvc repro --force

# Pins what is installed now. Upgrade a package in .venv first, to move its pin.
constraints:
	$(BIN)/python -m pip list --format=freeze --exclude-editable \
		--exclude pip --exclude setuptools > constraints.txt
