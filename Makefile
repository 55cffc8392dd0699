PYTHON ?= python3
PORT ?= 8080
BIN := .venv/bin
QUICK := tests/gate/engine tests/policies tests/gate/protocols/test_protocols.py tests/gate/asgi/test_routes.py
INSTALLED := .venv/lint
INSTALL := $(BIN)/python -m pip install --quiet --no-compile --constraint constraints.txt
BROWSER_FOUND := $(shell for name in $${CHROMIUM:-chromium} chromium-browser google-chrome; do command -v $$name || true; done)

.PHONY: run test test-quick lint format

run: .venv/.serving
	$(BIN)/gate models pull
	$(BIN)/python examples/demo.py --port $(PORT)

test: .venv/.dev .venv/.litellm
	@$(if $(BROWSER_FOUND),true,$(BIN)/playwright install --only-shell chromium)
	$(BIN)/gate models pull
	$(BIN)/pytest --numprocesses 2 --dist loadfile

# The engine, the policies and the protocols' readers. None of these loads a model.
test-quick: .venv/.dev
	$(BIN)/pytest $(QUICK)

# mypy and import-linter read folders, not packaging, so they get the layout that is installed.
lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf $(INSTALLED) && mkdir -p $(INSTALLED)
	cp -Rp gate bench examples pyproject.toml $(INSTALLED)
	cp -Rp calibration classifiers policies server $(INSTALLED)/gate
	cd $(INSTALLED) && ../../$(BIN)/mypy --cache-dir ../../.mypy_cache
	cd $(INSTALLED) && ../../$(BIN)/lint-imports --no-cache

format: .venv/.dev
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Python 3.11 or later is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/.serving: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	@touch $@

.venv/.dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable '.[dev]'
	@touch $@ .venv/.serving

# The tests run a real LiteLLM proxy. It pins its own dependencies, so it has its own environment.
.venv/.litellm: constraints.txt | $(BIN)/python
	$(PYTHON) -m venv .venv/litellm
	.venv/litellm/bin/python -m pip install --quiet --no-compile "litellm[proxy]==$$(sed -n 's/^litellm==//p' constraints.txt)"
	@touch $@
