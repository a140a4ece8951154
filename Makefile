PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint envs/constraints.txt --editable
PYTEST := $(BIN)/python -m pytest --dist loadgroup --no-loadscope-reorder
SETTINGS := pyproject.toml envs/constraints.txt

.PHONY: study setup test test-fast lint benchmark reference

study: setup
	@$(BIN)/pqcycles run

setup: $(VENV)/.installed

# Many slow tests wait for SLURM or for a time limit, so two cores keep four workers busy.
WORKERS ?= 4
test: $(VENV)/.installed-test
	$(PYTEST) --numprocesses $(WORKERS) --durations 20 $(TESTS)

test-fast: $(VENV)/.installed-test
	$(PYTEST) --numprocesses 2 -m "not slow" $(TESTS)

lint: $(VENV)/.installed-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/snakefmt --check Snakefile workflow/rules
	$(BIN)/lint-imports
	$(BIN)/mypy
	shellcheck .ci/run .ci/action tests/support/*.sh

benchmark: setup
	$(BIN)/python -m benchmarks $(OPTIONS)

# Replaces the committed run by an anonymous copy of RUN.
RUN ?= results/simd
reference: setup
	$(BIN)/pqcycles pack "$(RUN)" --anonymous --out results/reference.tar.gz
	rm -rf results/reference
	mkdir results/reference
	tar -xzf results/reference.tar.gz -C results/reference --strip-components=1 \
		simd/run.json simd/builds simd/inputs simd/raw

$(VENV)/.installed: $(SETTINGS) | $(BIN)/pip
	@echo "Setting up $(VENV)"
	@$(INSTALL) .
	@touch $@

# A Python that is too old fetches a newer one from conda-forge, into $(VENV)/python.
# With FETCH_PYTHON=true, any Python does.
$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 9) or sys.exit("pqcycles needs Python 3.9 or later: make PYTHON=python3.9")'
	@set -e; python=$(PYTHON); \
	if [ "$(FETCH_PYTHON)" = true ] || $(PYTHON) -c 'import sys; sys.exit(sys.version_info >= (3, 11, 4))'; then \
		echo "Fetching Python 3.11, to use in place of $(PYTHON)"; \
		rm -rf $(VENV)/python; \
		$(PYTHON) -m venv $(VENV)/installer; \
		$(VENV)/installer/bin/python -m pip install --quiet --disable-pip-version-check --only-binary :all: 'py-rattler>=0.25,<0.31' PyYAML; \
		$(VENV)/installer/bin/python -I workflow/pqcycles/build/toolchains/conda_forge.py $(VENV)/python 'python>=3.11.4,<3.12'; \
		rm -rf $(VENV)/installer; \
		python=$(VENV)/python/bin/python3; \
	fi; \
	$$python -m venv $(VENV)

$(VENV)/.installed-%: $(VENV)/.installed
	$(INSTALL) '.[$*]'
	@touch $@
