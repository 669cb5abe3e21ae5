PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt
# Without bytecode, each process that a test starts would compile Ardoise again.
PYTEST := PYTHONDONTWRITEBYTECODE= $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal
SLOW := benchmark or crash or install or long or simulation or (sweep and later_case)
LONG_BROWSER := browser and (later_case or not main_flow)
ON_POSTGRESQL := not simulation and (postgresql or every_case or not later_case)

.PHONY: run test test-browser test-slow test-sqlite test-postgresql lint lint-js bench

run: .venv/has-product
	$(BIN)/ardoise serve $(ARGS)

test: .venv/has-test
	$(PYTEST) -m "not ($(SLOW)) and not ($(LONG_BROWSER))" $(ARGS)

test-browser: .venv/has-test
	$(PYTEST) tests/browser -m "$(LONG_BROWSER)" $(ARGS)

test-slow: .venv/has-test
	$(PYTEST) -m "$(SLOW)" $(ARGS)

# The three above in one run, which starts its workers only once.
test-sqlite: .venv/has-test
	$(PYTEST) $(ARGS)

# On the server that PGHOST and its kin name.
test-postgresql: .venv/has-test
	$(PYTEST) tests/app tests/test_benchmarks.py --postgresql -m "$(ON_POSTGRESQL)" $(ARGS)

lint: .venv/has-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

# The only target that needs Node.js.
lint-js:
	bash .ci/js/check

bench: .venv/has-bench
	$(BIN)/python -m benchmarks $(ARGS)

.venv/has-product: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Ardoise needs Python 3.11 or newer. Name one: make PYTHON=python3.12")'
	@echo "Setting up .venv; this takes about a minute, once."
	$(PYTHON) -m venv .venv
	$(INSTALL) --editable .
	@touch $@

.venv/has-test .venv/has-lint .venv/has-bench: .venv/has-%: .venv/has-product
	$(INSTALL) --editable '.[$*]'
	@touch $@
