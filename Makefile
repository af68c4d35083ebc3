PYTHON ?= python3
BIN := .venv/bin
PYTEST := $(BIN)/python -m pytest --nbval-current-env -n 2 --dist loadscope --no-loadscope-reorder

.PHONY: lab test notebooks seeds lint test-browser test-install bench

lab: .venv/installed  ## Open JupyterLab on lesson 00 (LAB_OPTIONS="--port 9000" passes options on)
	$(BIN)/python -m course_utils.lab $(LAB_OPTIONS)

test: .venv/installed  ## Unit tests, and every lesson against its stored outputs
	$(PYTEST) --nbval -q

notebooks: .venv/installed  ## Refresh the stored outputs (LESSONS="03 04" for some)
	OMP_NUM_THREADS=1 $(BIN)/python -m tools.refresh_notebooks $(LESSONS)

seeds: .venv/installed  ## The lessons' assertions and exercises under five other seeds
	for seed in 1 2 3 4 5; do COURSE_SEED=$$seed $(PYTEST) --nbval-lax -q notebooks || exit 1; done

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

test-browser: .venv/installed-dev  ## Needs Chromium on PATH
	$(BIN)/python -m pytest -q -m browser tests

test-install: .venv/installed  ## Installs the wheel in a clean environment and runs the lessons there
	$(BIN)/python -m pytest -q -m install tests

bench: .venv/installed-dev  ## Every timing, beside its baseline
	$(BIN)/python -m benchmarks

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info[:2] <= (3, 13) or sys.exit("The course needs Python 3.11 to 3.13, and $(PYTHON) is " + sys.version.split()[0] + ". Name another, as in: make lab PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q -c constraints.txt -e ".[test]"
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install -q -c constraints.txt -e ".[test,dev]"
	touch $@
