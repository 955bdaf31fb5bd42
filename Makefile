PYTHON ?= python3
BIN := .venv/bin
# The folder of corpora, news and name lists that docs/models.md describes.
DATA ?= ../shared/data

.PHONY: install dev demo test lint bench models

install: .venv/.installed

# With the test tools and PyTorch.
dev: .venv/.dev

.venv/.installed: pyproject.toml setup.py
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --editable .
	touch $@

.venv/.dev: .venv/.installed
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	touch $@

demo: install
	$(BIN)/hewal demo

test: dev
	$(BIN)/pytest --numprocesses 2 --dist loadfile

lint: dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/pyright

bench: install
	$(BIN)/python -m pip install --quiet --editable ".[bench]"
	$(BIN)/python -m bench $(DATA) $(BENCH)

# One thread and a fixed hash seed make the weights the same each time.
models: install
	$(BIN)/python -m pip install --quiet --editable ".[models,neural]"
	PYTHONHASHSEED=0 OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1 $(BIN)/python scripts/make_models.py $(DATA) $(LANGUAGES)
