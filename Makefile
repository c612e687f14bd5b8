PYTHON ?= $(shell command -v python3.11 || command -v python3)
BIN := .venv/bin
DEMO := build/demo
LOGOSDB := $(BIN)/logosdb

# Tests start hundreds of processes, and each would compile the source anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-all lint docs

demo: export LOGOSDB_DB = $(DEMO)/logos.db
demo: .venv/.installed
	@mkdir -p $(DEMO)
	$(LOGOSDB) ingest examples/hotels --replace
	$(LOGOSDB) tree
	$(LOGOSDB) audit
	$(LOGOSDB) query "MATCH (:Page)-[l:LINKS_TO]->() RETURN l.type, count(*) ORDER BY l.type"
	$(LOGOSDB) export -o $(DEMO)/site.gxl
	$(LOGOSDB) learn hotels --examples examples/hotels.jsonl
	$(LOGOSDB) extract hotels

test: .venv/.installed-test
	$(BIN)/pytest -n auto -m "not long" $(ARGS)

test-all: .venv/.installed-test
	$(BIN)/pytest -n auto $(ARGS)

lint: .venv/.installed-test .venv/.installed-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/.installed
	$(BIN)/python scripts/reference.py
	$(LOGOSDB) export --schema -o schema/logosdb-schema.gxl

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e .
	@touch $@

.venv/.installed-%: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e '.[$*]'
	@touch $@
