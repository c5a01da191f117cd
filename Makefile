VERSION := $(shell cat .python-version)
PYTHON ?= python$(VERSION)
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check --constraint constraints.txt

# Succeeds if the interpreter $1 is of version $2.
is_python = $1 -V 2>/dev/null | grep -qF 'Python $2.'
# Stops unless the variable $1 names an interpreter of version $2.
need_python = $(call is_python,$($1),$2) || \
	{ echo 'This needs Python $2, and "$($1)" is not it. Install it, or give $1=/path/to/python.' >&2; exit 1; }

.PHONY: demo test lint docs bench torch weights pins

demo: .venv/run
	$(BIN)/sentinel demo

# One more than two cores, since many tests wait. More would starve the jobs of low priority.
WORKERS ?= 3
test: lint
	$(BIN)/pytest --numprocesses $(WORKERS) --dist loadfile --no-loadscope-reorder

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Writes the tables of docs/configuration.md again, after a setting has changed.
docs: .venv/run
	$(BIN)/python -m docs.reference

# About ten minutes. ARGS chooses sections and options: make bench ARGS=--help
PEER := runs/speed/mediapipe
bench: $(PEER)/ready .venv/dev .venv/torch
	@$(BIN)/python -m benchmarks.speed $(ARGS)

# Adds the torch extra, which is several GB. The tests that need it then stop skipping.
torch: .venv/torch

# Trains the shipped network again. docs/training.md says what HANDS must hold.
HANDS ?= ../shared/data/hands
weights: .venv/torch
	$(BIN)/python -m sentinel.training.signal $(HANDS)

# Records what is installed as the versions to develop on.
pins:
	$(BIN)/python -m pip freeze --exclude-editable > constraints.txt

# A .venv of another Python is made again.
.venv/python$(VERSION):
	@$(call is_python,$(BIN)/python,$(VERSION)) || { \
		$(call need_python,PYTHON,$(VERSION)); \
		echo 'Making .venv with Python $(VERSION).'; \
		$(PYTHON) -m venv --clear .venv; }
	touch $@

.venv/run: pyproject.toml constraints.txt .venv/python$(VERSION)
	$(INSTALL) --editable .
	touch $@

.venv/dev: .venv/run
	$(INSTALL) --editable '.[cluster,dev]'
	$(INSTALL) --no-deps trackeval
	touch $@

.venv/torch: .venv/run
	$(INSTALL) --editable '.[torch]'
	touch $@

# This MediaPipe needs an older Python and NumPy than Sentinel does. Later ones lack the hand
# models, and the latest reports its use to Google.
PEER_PYTHON ?= python3.12
$(PEER)/ready: benchmarks/speed/mediapipe.txt
	@$(call need_python,PEER_PYTHON,3.12)
	$(PEER_PYTHON) -m venv --clear $(PEER)
	$(PEER)/bin/pip install --disable-pip-version-check --requirement $<
	$(PEER)/bin/pip install --disable-pip-version-check --no-deps mediapipe==0.10.21
	touch $@
