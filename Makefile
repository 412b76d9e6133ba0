# Every target sets up what it needs first. PYTHON=... picks the interpreter; ARGS=... is passed on.

BIN := .venv/bin
INSTALLED := .venv/.installed
COMPILED := .venv/.compiled
KERNEL_SOURCES := robots/compiled.py $(shell grep -rl --include='*.py' robots.compiled robots viewer)

.PHONY: run test lint setup system-packages

run: setup
	@scripts/run.sh $(ARGS)

test: setup
	$(BIN)/python -m pytest $(ARGS)

lint: $(INSTALLED)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

setup: system-packages $(COMPILED)

$(COMPILED): $(INSTALLED) $(KERNEL_SOURCES)
	$(BIN)/python -m viewer.commands.warm
	@touch $@

system-packages:
	@scripts/install-system-packages.sh

$(INSTALLED): pyproject.toml | system-packages
	@PYTHON="$(PYTHON)" scripts/create-venv.sh
	@echo "Installing the dependencies, about 1 GB, into .venv. This takes a minute or two."
	$(BIN)/python -m pip install --quiet --disable-pip-version-check -e ".[all,dev]"
	@touch $@
