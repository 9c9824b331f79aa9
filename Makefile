PYTHON ?= python3
# Each version of Python gets its own environment, so that PYTHON=... always counts.
VENV := .venv/$(shell $(PYTHON) -c "import platform; print(platform.python_version())")
# Tools run as modules, because their scripts in bin/ break when the directory moves.
RUN = $(VENV)/bin/python -m

TIMEIT = $(RUN) timeit --number 1 --setup "import contextlib, random, test_tiny_nn, tiny_nn" \
	--setup "xs, ys = tiny_nn.XS, tiny_nn.YS; random.seed(0)"
# Rows of three inputs, with labels that depend on the first. $(1) is the row count.
TABLE = --setup "rows = [[random.gauss() for _ in range(3)] for _ in range($(1))]" \
	--setup "ys = [row[0] > random.gauss() for row in rows]"

.PHONY: demo test test-all lint bench clean

demo:
	$(PYTHON) tiny_nn.py

test: $(VENV)/bin/pytest
	$(RUN) pytest

test-all: $(VENV)/bin/pytest
	$(RUN) pip install --quiet "numpy>=2.6" "pandas>=3.1.2"
	$(MAKE) test

lint: $(VENV)/bin/mypy
	$(RUN) ruff check .
	$(RUN) ruff format --check .
	$(RUN) mypy --strict tiny_nn.py

bench: $(VENV)/bin/pytest
	$(TIMEIT) --repeat 25 "test_tiny_nn.train_textbook(xs, ys)"
	$(TIMEIT) --repeat 25 "with contextlib.redirect_stdout(None): tiny_nn.train(xs, ys)"
	$(TIMEIT) $(call TABLE,10_000) "tiny_nn.fit(rows, ys)"
	$(TIMEIT) $(call TABLE,100_000) "tiny_nn.fit(rows, ys)"

clean:
	rm -rf .venv build dist *.egg-info __pycache__ .pytest_cache .ruff_cache .mypy_cache

$(VENV)/bin/pytest:
	$(PYTHON) -m venv $(VENV)
	$(RUN) pip install --quiet "pytest>=9.2"

$(VENV)/bin/mypy: | $(VENV)/bin/pytest
	$(RUN) pip install --quiet "ruff>=0.17.8" "mypy>=2.5"
