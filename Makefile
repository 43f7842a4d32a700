PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin
AXE := build/axe/node_modules/axe-core/axe.min.js
# One process a core. A file stays in one process, since its tests share servers and models.
PYTEST := $(BIN)/pytest -n auto --maxprocesses 4 --dist loadfile

.PHONY: demo test pytest test-postgres lint models

demo: $(VENV)/installed
	$(BIN)/evenhand check examples/article.md

# With --jobs, the two run side by side.
test: lint pytest

pytest: models $(AXE)
	$(PYTEST)

# Only studies and comparisons go through a browser again. What other pages store is tested on both.
test-postgres: $(VENV)/installed-for-tests $(AXE)
	.ci/postgres $(PYTEST) tests/workbench -k "not (_page.py or _pages.py or test_rechecking)"

models: $(VENV)/installed-for-tests
	$(BIN)/evenhand models fetch encoder embedder generator tagger spanish-tagger

lint: $(VENV)/installed-for-tests
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(VENV)/installed: pyproject.toml
	$(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --no-compile --editable .
	touch $@

# The tests compare every graph with PyTorch, so they need it though users do not.
$(VENV)/installed-for-tests: $(VENV)/installed
	$(BIN)/pip install --quiet --no-compile torch==2.13.0
	$(BIN)/pip install --quiet --no-compile --editable ".[train,test]"
	touch $@

# Without npm, the accessibility tests skip.
$(AXE):
	-npm install --silent --no-audit --no-fund --no-package-lock --prefix build/axe axe-core@4
