BIN := .venv/bin
UV := $(or $(shell command -v uv),.tools/uv/bin/uv)
CONDA := $(firstword $(foreach tool,micromamba mamba conda,$(shell command -v $(tool))))
export PATH := $(CURDIR)/$(BIN):$(PATH):$(CURDIR)/.tools/kubernetes/bin

.PHONY: run test lint bench faults postgres

run: postgres
	$(BIN)/whydown serve $(ARGS)

test: .venv/.synced
	-@$(MAKE) --no-print-directory postgres
	$(BIN)/pytest $(ARGS)

lint: .venv/.synced
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: postgres
	$(UV) sync --quiet --frozen --all-extras --group bench
	$(BIN)/python -m bench $(ARGS)

faults: postgres
	$(BIN)/python -m tests.promises.faults $(ARGS)

.venv/.synced: pyproject.toml uv.lock | $(UV)
	$(UV) sync --quiet --frozen --all-extras
	$(BIN)/python -m compileall -q classifier corpus ingest store web whydown
	@touch $@

.tools/uv/bin/uv:
	python3 -m venv .tools/uv
	.tools/uv/bin/pip install --quiet uv

# Installs Postgres's programs only if whydown would find none.
postgres: .venv/.synced
	@if [ -n "$$WHYDOWN_DATABASE_URL$$WHYDOWN_POSTGRES_BIN" ]; then :; \
	elif $(BIN)/python -c 'from store.embedded.binaries import find_binaries as find; find()' 2>/dev/null; then :; \
	elif [ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null; then \
		apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq postgresql; \
	elif [ -n "$(CONDA)" ]; then "$(CONDA)" create -y -q -p "$(CURDIR)/.venv/postgres" -c conda-forge postgresql=17; \
	elif command -v brew >/dev/null; then brew install postgresql@17; \
	elif command -v apt-get >/dev/null; then sudo apt-get update -qq && sudo apt-get install -y postgresql; \
	else echo "Install Postgres 14 or newer, or set WHYDOWN_DATABASE_URL." >&2; exit 1; fi
