PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: demo test lint reference constraints

demo: $(READY)
	$(BIN)/forge run demo

test: $(READY)
	$(BIN)/pytest -n auto --dist loadfile

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Rewrites schemas/ and docs/reference/ from the code.
reference: $(READY)
	$(BIN)/python -m docs.generate

# Pins what .venv holds now. A local build tag (torch's +cpu) would not resolve everywhere.
constraints:
	$(BIN)/pip list --format freeze --exclude corpusforge --exclude pip --exclude en_core_web_sm \
		| sed 's/+.*//' > constraints.txt

$(READY): pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	touch $@
