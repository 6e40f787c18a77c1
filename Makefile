PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)
export PYTHONPATH := $(CURDIR)/pipeline
INSTALLED := .venv/.installed

.PHONY: install dvc-ready repro keywords test weights

install: $(INSTALLED)

$(INSTALLED): requirements.txt pyproject.toml
	test -x .venv/bin/python || $(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --requirement requirements.txt
	.venv/bin/python -m pip install --quiet --no-deps --editable .
	touch $@

# DVC needs a repository, and refuses to start if a full disk cut off its own lock file.
dvc-ready: $(INSTALLED)
	@test -e .git || git init --quiet
	@.venv/bin/python -m json.tool .dvc/tmp/rwlock > /dev/null 2>&1 || rm -f .dvc/tmp/rwlock

# DATA is written to params.yaml, so that a later plain `dvc repro` uses the same data.
repro: dvc-ready
	@test -z "$$DATA" || .venv/bin/python pipeline/tools/set_param.py data source "$$DATA"
	.venv/bin/dvc repro
	@.venv/bin/python pipeline/tools/show_results.py

keywords: dvc-ready
	@test -z "$$DATA" || .venv/bin/python pipeline/tools/set_param.py keywords source "$$DATA"
	@test -z "$$TRAIN_ON" || .venv/bin/python pipeline/tools/set_param.py keywords train_on "$$TRAIN_ON"
	.venv/bin/dvc repro keywords/dvc.yaml

test: $(INSTALLED)
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	OMP_NUM_THREADS=1 .venv/bin/pytest --quiet --numprocesses 2 --dist loadfile

weights: $(INSTALLED)
	.venv/bin/python pipeline/tools/train_bundled.py
