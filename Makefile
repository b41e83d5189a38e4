PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed
# Word files need pandoc. The extra brings one, unless the system has its own that is new enough.
EXTRAS := sos,cluster,models,dev$(shell pandoc --sandbox --version >/dev/null 2>&1 || echo ,word)

.PHONY: all install review sync publish test test-full lint schemas pipelines lock constraints

all: $(INSTALLED)
	$(BIN)/dvc repro

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"Python 3.11 or newer is needed. Name one, as in: make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --constraint constraints.txt --editable '.[$(EXTRAS)]'
	touch $@

review: all
	$(BIN)/curate review start

# The commands, unlike the stages of the same names, fail when no server is set up.
sync: $(INSTALLED)
	$(BIN)/curate review pull
	$(BIN)/dvc repro
	$(BIN)/curate review push

# As in: make publish PUBLISH_FLAGS=--allow-draft
publish: $(INSTALLED)
	CURATE_PUBLISH='upload $(PUBLISH_FLAGS)' $(BIN)/dvc repro pipelines/publish/dvc.yaml

test: $(INSTALLED)
	$(BIN)/pytest -m 'not slow'

test-full: $(INSTALLED)
	$(BIN)/pytest $(PYTEST_FLAGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy --strict

schemas: $(INSTALLED)
	$(BIN)/python -m curation.records.schemas

pipelines: $(INSTALLED)
	$(BIN)/python -m curation.workspace.pipeline

# After a change to code or problems: commit schemas/, each dvc.yaml and dvc.lock, and the funnel.
lock: schemas pipelines
	$(BIN)/dvc repro --force
	$(BIN)/dvc commit --force pipelines/review/dvc.yaml pipelines/publish/dvc.yaml

# Pins what is installed now. Upgrade a package in .venv first, to move its pin.
constraints:
	$(BIN)/python -m pip list --format=freeze --exclude-editable \
		--exclude pip --exclude setuptools > constraints.txt
