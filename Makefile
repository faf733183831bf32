PYTHON ?= python3
BIN := .venv/bin
BUNDLES := server/treadle/shell/static/built/shell.js
FRONTEND := $(shell find frontend \( -name node_modules -o -name generated \) -prune -o -type f -print)
# Linting loads the settings, which would otherwise make a real data folder.
SCRATCH := TREADLE_DATA_DIR=.venv/scratch
# Tests start many processes, each of which would otherwise compile the source again.
PYTEST := PYTHONDONTWRITEBYTECODE= OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/pytest
PARALLEL := --numprocesses 2 --dist loadfile --no-loadscope-reorder

.PHONY: run test quick lint types format bench setup tools

run: setup
	@echo "To use the treadle command in another terminal, first run: source $(CURDIR)/$(BIN)/activate"
	$(BIN)/treadle serve $(if $(PORT),--port $(PORT)) $(if $(LAN),--lan)

test: setup
	$(PYTEST) $(or $(ARGS),$(PARALLEL))

quick: setup
	$(PYTEST) $(PARALLEL) -m "not (browser or model or service or slow)"

lint: types
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(SCRATCH) $(BIN)/mypy
	$(BIN)/lint-imports --no-logo
	$(SCRATCH) $(BIN)/treadle makemigrations --check --dry-run
	cd frontend && npm run --silent lint

# The browser's types for API calls and socket events.
types: setup
	mkdir -p frontend/generated
	$(SCRATCH) $(BIN)/treadle export_openapi_schema --api treadle.api.api --output frontend/generated/openapi.json
	cd frontend && npm run --silent types

format: setup
	$(BIN)/ruff check --fix-only --quiet .
	$(BIN)/ruff format --quiet .
	cd frontend && npm run --silent format

bench: setup
	@$(BIN)/python -m benchmarks $(NAME) $(if $(JSON),--json) $(ARGS)

setup: .venv/installed $(BUNDLES)

tools:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null || \
		{ echo "Treadle needs Python 3.11 or later, and '$(PYTHON)' is missing or older. Install it, or give PYTHON=/path/to/python."; exit 1; }
	@node -e 'process.exit(+(parseInt(process.versions.node) < 20))' 2>/dev/null && command -v npm >/dev/null || \
		{ echo "Treadle needs Node 20 or later, with npm, and it is missing or older. See https://nodejs.org."; exit 1; }

.venv/installed: requirements.txt pyproject.toml | tools
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet -r requirements.txt
	touch $@

frontend/node_modules/installed: frontend/package-lock.json | tools
	cd frontend && npm ci --no-audit --no-fund --loglevel=error
	touch $@

$(BUNDLES): frontend/node_modules/installed $(FRONTEND)
	cd frontend && npm run --silent build
