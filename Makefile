PYTHON ?= python3
BIN := .venv/bin
TYPESCRIPT := client/typescript
export SAM_CLI_TELEMETRY := 0
# uv installs no bytecode, so every process would compile its libraries again if Python could not keep any.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: help setup run test test-long test-console test-typescript lint lint-templates format invoke pins train cold-start generate sdk sdk-typescript deploy-check install-check

help: ## List these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  make %-16s %s\n", $$1, $$2}' Makefile

setup: .venv/dev.installed ## Create .venv with everything that development needs

run: .venv/local.installed ## Start the local stack; pass options as ARGS="--port 9000"
	@exec $(BIN)/backstory serve $(ARGS)

test: setup ## Run the tests; pass options as ARGS="-k search"
	$(BIN)/pytest -n 2 --dist worksteal $(ARGS)

test-long: test-console ## Run the long tests, such as the short fault run and those in Chromium; do so before a release
	$(BIN)/pytest -n 2 --dist worksteal --long $(ARGS)

test-console: setup ## Test the console in Chromium, found on PATH or named by CHROMIUM
	$(BIN)/pytest tests/browser $(ARGS)

test-typescript: setup $(TYPESCRIPT)/node_modules/.installed ## Lint, build and test the TypeScript client; needs Node 20
	npm --prefix $(TYPESCRIPT) run --silent lint
	$(BIN)/pytest tests/typescript_checks.py $(ARGS)

lint: setup lint-templates ## Check the code, its types and the templates
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# checkov's pins conflict with ours, so it runs from an environment of its own.
lint-templates: setup ## Check the templates with cfn-lint and checkov
	$(BIN)/cfn-lint
	CKV_SKIP_PACKAGE_UPDATE_CHECK=true $(BIN)/uv tool run --python $(BIN)/python --from 'checkov==3.4.5' checkov

format: setup ## Format the code
	$(BIN)/ruff check --fix-only .
	$(BIN)/ruff format .

invoke: .venv/local.installed ## Run one function in Lambda's container: FUNCTION=search [EVENT=file.json]
	@$(BIN)/python -m infra.invoke $(FUNCTION) $(EVENT)

pins: setup ## Update the pinned requirements of the layers and of deploy-check
	$(BIN)/python -m layers.pin

train: $(BIN)/uv ## Train the built-in model's adapter again, with PyTorch in .venv-train
	$(BIN)/uv venv --allow-existing --python $(BIN)/python .venv-train
	$(BIN)/uv pip install --python .venv-train/bin/python --editable '.[train]'
	.venv-train/bin/python -m training $(ARGS)

cold-start: setup ## Build the layers, and report sizes and cold starts
	$(BIN)/python -m benchmarks.cold_start

generate: sdk sdk-typescript ## Regenerate both clients and docs/api.md from the OpenAPI document; needs Node
	$(BIN)/python -m scripts.generate_reference

sdk: setup ## Regenerate the SDK's methods and types from the OpenAPI document
	$(BIN)/python -m scripts.generate_sdk

sdk-typescript: sdk $(TYPESCRIPT)/node_modules/.installed ## Regenerate the TypeScript client's methods, types and tools
	$(BIN)/python -m scripts.generate_typescript

deploy-check: setup ## Build, deploy both profiles to an emulator, and use them; ARGS=--quick builds nothing
	$(BIN)/python -m tests.deploy_check $(ARGS)

install-check: setup ## Install a built wheel and a git URL afresh, and use them
	$(BIN)/python -m tests.install_check

$(TYPESCRIPT)/node_modules/.installed: $(TYPESCRIPT)/package.json
	cd $(TYPESCRIPT) && npm install --no-audit --no-fund --loglevel=error
	@touch $@

# uv installs many times faster than pip, and the layer build needs it too.
$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Backstory needs Python 3.11 or later. Name one, as in: make run PYTHON=python3.13")'
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m ensurepip >/dev/null
	$(BIN)/python -m pip install --quiet --disable-pip-version-check 'uv>=0.9,<1'

# Where uv cannot reach an index that pip is set up for, pip does the job.
.venv/%.installed: pyproject.toml | $(BIN)/uv
	$(BIN)/uv pip install --python $(BIN)/python --editable '.[$*]' || $(BIN)/python -m pip install --editable '.[$*]'
	@touch $@
