# `make` builds ./run, a test driver that reads [game, before, after] on standard input and prints
# true or false. `make check` runs it on each input file here.
#
#   make PLAN=/path/to/plan   uses a binary that is already built
#   make FLAGS=--advanced     allows roundabouts

CARGO ?= cargo
CARGO_TARGET_DIR ?= ../../target
PLAN =
FLAGS =

# Cargo knows best whether anything is out of date, so `run` is always made.
.PHONY: run check clean

run:
ifeq ($(PLAN),)
	$(CARGO) build --release --bin plan --target-dir "$(CARGO_TARGET_DIR)"
endif
	@plan="$(or $(PLAN),$(CARGO_TARGET_DIR)/release/plan)"; \
	"$$plan" --version > /dev/null || exit; \
	case "$$plan" in /*) ;; */*) plan="$$PWD/$$plan" ;; esac; \
	quoted=$$(printf '%s' "$$plan" | sed "s/'/'\\\\''/g"); \
	printf '#!/bin/sh\nexec %s welcome %s "$$@"\n' "'$$quoted'" '$(FLAGS)' > run
	chmod +x run

check: run
	@for input in input-*.json; do \
	  ./run < "$$input" | diff - "output-$${input#input-}" || { echo "failed: $$input"; exit 1; }; \
	done; echo "all examples agree"

clean:
	rm -f run
