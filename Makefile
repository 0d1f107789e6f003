# `make play` and `make test` need only Python 3.11 or newer. Both set up .venv first.
PYTHON ?= python3
BIN = .venv/bin

.PHONY: play test lint lint-js wheels

play: .venv/play
	@$(BIN)/p2pcats $(ARGS)

# More workers than cores, as the network tests mostly wait.
test: .venv/dev
	$(BIN)/pytest -q --numprocesses 4 --dist worksteal $(ARGS)

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/mypy --platform win32 --cache-dir .mypy_cache/win32
	$(BIN)/mypy --platform darwin --cache-dir .mypy_cache/darwin
	$(BIN)/lint-imports

wheels: | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[wheels]'
	$(BIN)/python -m scripts.check_wheels

# This needs npm, as does the accessibility test, which otherwise skips.
lint-js: node_modules
	node_modules/.bin/biome ci --error-on-warnings

node_modules: package.json
	npm install --silent --no-audit --no-fund --no-package-lock
	@touch $@

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/play: pyproject.toml | $(BIN)/pip
	@echo "Setting up. This happens once."
	@$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --no-compile --editable '.[dev]'
	@touch $@ .venv/play
