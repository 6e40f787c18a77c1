PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(PATH)
export PYTHONPATH := $(CURDIR)/pipeline
INSTALLED := .venv/.installed
TOOL := "$(CURDIR)/.venv/bin/python" pipeline/tools
# DVC refuses to start if a full disk cut off its own lock file.
DROP_CUT_OFF_LOCK := { python -m json.tool .dvc/tmp/rwlock > /dev/null 2>&1 || rm -f .dvc/tmp/rwlock; }
# From make's command line only: a shell may use these names for something else.
set_if_given = $(if $(filter command,$(origin $1)),$(TOOL)/set_param.py $2 "$$$1",:)

.PHONY: install dvc-ready plan repro pull keywords test weights

install: $(INSTALLED)

$(INSTALLED): requirements.txt pyproject.toml
	test -x .venv/bin/python || $(PYTHON) -m venv .venv
	.venv/bin/python -m pip install --quiet --requirement requirements.txt
	.venv/bin/python -m pip install --quiet --no-deps --editable .
	touch $@

dvc-ready: $(INSTALLED)
	@test -e .git || git init --quiet
	@$(DROP_CUT_OFF_LOCK)

# DATA, SYSTEMS, LENGTH and DEVICE are written to params.yaml, so later runs keep to them.
plan: dvc-ready
	@test -z "$$DATA" || $(TOOL)/set_param.py data source "$$DATA"
	@$(call set_if_given,SYSTEMS,selected)
	@$(call set_if_given,LENGTH,length)
	@$(call set_if_given,DEVICE,device)
	@$(TOOL)/show_plan.py

repro: plan
	@$(TOOL)/run_stages.py
	@$(TOOL)/show_results.py

# The remote has what was made from the data, and not the data, which is linked or fetched again.
pull: dvc-ready
	.venv/bin/dvc pull --allow-missing
	.venv/bin/dvc repro prepare_data

keywords: dvc-ready
	@cd keywords && $(DROP_CUT_OFF_LOCK)
	@cd keywords && { test -z "$$DATA" || $(TOOL)/set_param.py data source "$$DATA"; }
	@cd keywords && { test -z "$$TRAIN_ON" || $(TOOL)/set_param.py data train_on "$$TRAIN_ON"; }
	cd keywords && dvc repro

test: $(INSTALLED)
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	OMP_NUM_THREADS=1 .venv/bin/pytest --quiet --numprocesses 2 --dist loadfile

weights: $(INSTALLED)
	$(TOOL)/train_bundled.py
