PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
INSTALLED := $(VENV)/.installed
# Word files need pandoc. The extra brings one, unless the system has its own that is new enough.
EXTRAS := sos,cluster,models,dev$(shell pandoc --sandbox --version >/dev/null 2>&1 || echo ,word)

.PHONY: all install review sync publish test test-full lint schemas pipelines lock constraints
.PHONY: examples test-lowest platforms

all: $(INSTALLED)
	$(BIN)/dvc repro

install: $(INSTALLED)

$(INSTALLED): pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"Python 3.11 or newer is needed. Name one, as in: make PYTHON=python3.12")'
	@$(PYTHON) -c 'import sys; sys.exit(sys.platform == "win32" and "On Windows, use WSL." or 0)'
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet --prefer-binary --constraint constraints.txt \
		--editable '.[$(EXTRAS)]'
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
# A pin keeps its marker, which lifts it where that version has no wheel.
constraints:
	$(BIN)/python -m pip list --format=freeze --exclude-editable \
		--exclude pip --exclude setuptools \
		| awk -F '==|;' 'NR == FNR { marker[$$1] = $$3; next } \
			{ print $$0 (marker[$$1] ? ";" marker[$$1] : "") }' constraints.txt - > constraints.partial
	mv constraints.partial constraints.txt

# The targets below keep their environments under .cache/, and leave .venv alone.
UV := .cache/uv/bin/uv
EXAMPLES := .cache/examples
LOWEST := .cache/lowest
RELEASE ?= processed/release
MODEL ?= HuggingFaceTB/SmolLM2-135M-Instruct
RUN := OMP_NUM_THREADS=1 $(EXAMPLES)/venv/bin
HARNESS := $(RUN)/lm_eval --model hf --model_args pretrained=$(MODEL),dtype=float32 --device cpu \
	--include_path examples/lm_eval --metadata '{"release": "$(RELEASE)"}' --apply_chat_template \
	--gen_kwargs max_gen_toks=16 --log_samples

$(UV):
	$(PYTHON) -m venv .cache/uv
	.cache/uv/bin/pip install --quiet uv

# Run `make` first, or name a RELEASE.
examples: $(UV)
	$(UV) venv --quiet --allow-existing --python $(PYTHON) $(EXAMPLES)/venv
	$(UV) pip install --quiet --python $(EXAMPLES)/venv --editable . -r examples/requirements.txt
	rm -rf $(EXAMPLES)/dev
	for format in sft trl verl; do \
		$(RUN)/curate export $(RELEASE) --format $$format $(EXAMPLES)/$$format.parquet || exit; done
	$(RUN)/python examples/trl_sft.py $(MODEL) $(EXAMPLES)/sft.parquet $(EXAMPLES)/sft
	$(RUN)/python examples/trl_grpo.py $(MODEL) $(EXAMPLES)/trl.parquet $(EXAMPLES)/grpo
	$(RUN)/python examples/verl_check.py $(MODEL) $(EXAMPLES)/verl.parquet $(EXAMPLES)/verl.val.parquet
	$(HARNESS) --tasks inequalities --output_path $(EXAMPLES)/dev
	$(RUN)/curate score $(EXAMPLES)/dev/*/samples_*.jsonl --key $(RELEASE)

LOWEST_TESTS ?= tests/scoring/test_training.py tests/scoring/test_answers.py \
	tests/publishing/test_faults.py tests/sources/test_hub.py tests/verification/test_exact.py \
	tests/review/test_sync.py::test_round_trip

# Each dependency at its lower bound, which needs Python 3.11.
# Label Studio's SDK asks for a newer NumPy than our code needs, so ours is put back.
test-lowest: $(UV)
	$(UV) venv --quiet --clear --python $(PYTHON) $(LOWEST)
	$(UV) pip install --quiet --python $(LOWEST) --resolution lowest-direct --editable . \
		'pytest>=9' 'hypothesis>=6.140'
	$(UV) pip install --quiet --python $(LOWEST) 'numpy<2' 'pandas<3'
	$(LOWEST)/bin/pytest -m 'not slow' $(LOWEST_TESTS)

PLATFORMS ?= x86_64-manylinux_2_28 aarch64-manylinux_2_28 aarch64-apple-darwin \
	x86_64-apple-darwin x86_64-pc-windows-msvc
PYTHONS ?= 3.11 3.12 3.13 3.14

# Resolves every extra from wheels, with the pins and without. The two exceptions are pure Python.
platforms: $(UV)
	for platform in $(PLATFORMS); do for python in $(PYTHONS); do \
		for pins in --constraint=constraints.txt ''; do \
			echo $$platform $$python $$pins; \
			MACOSX_DEPLOYMENT_TARGET=14.0 $(UV) pip compile --quiet pyproject.toml --all-extras $$pins \
				--only-binary :all: --no-binary antlr4-python3-runtime --no-binary jsonpath-rw \
				--python-platform $$platform --python-version $$python > /dev/null || exit; \
		done; done; done
