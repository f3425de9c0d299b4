# `sam build` calls these targets from a copy of one layer's folder, so find the checkout from this file's own path.
ROOT := $(shell cd "$$(dirname "$(MAKEFILE_LIST)" | sed 's/^ *//')/.." && pwd)

build-%Layer:
	$(MAKE) -C "$(ROOT)" .venv/local.installed
	cd "$(ROOT)" && .venv/bin/python -m layers.build $* "$(ARTIFACTS_DIR)" $(ARCHITECTURE:%=--architecture %)
