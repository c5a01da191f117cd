PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --disable-pip-version-check --constraint constraints.txt

.PHONY: demo test lint bench torch weights pins

demo: .venv/run
	$(BIN)/sentinel demo

test: lint
	$(BIN)/pytest

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# About ten minutes. ARGS chooses sections and options: make bench ARGS=--help
PEER := runs/speed/mediapipe
bench: .venv/dev .venv/torch $(PEER)/ready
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

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/run: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

.venv/dev: .venv/run
	$(INSTALL) --editable '.[dev]'
	$(INSTALL) --no-deps trackeval
	touch $@

.venv/torch: .venv/run
	$(INSTALL) --editable '.[torch]'
	touch $@

# MediaPipe needs an older NumPy than Sentinel does.
$(PEER)/ready: benchmarks/speed/mediapipe.txt | $(BIN)/python
	$(BIN)/python -m venv --clear $(PEER)
	$(PEER)/bin/pip install --disable-pip-version-check --requirement $<
	$(PEER)/bin/pip install --disable-pip-version-check --no-deps mediapipe==0.10.21
	touch $@
