# Tests and checks. docs/testing.md describes each target.

# Debian's own Python, which is the one that sees Debian's python3-* packages.
PYTHON ?= /usr/bin/python3
CORPUS ?= ../shared
JOBS := $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))
SUBMAKE = $(MAKE) --no-print-directory $(JOBS)
# The tests of one file may share a guest, and so stay together. A spare worker fills their waits.
SIDE_BY_SIDE = --numprocesses=$(shell nproc | xargs expr 1 +) --maxprocesses=4 --dist=loadfile
RIG = BUILD=$(abspath $(BUILD)) CACHE=$(abspath $(CACHE)) CORPUS=$(abspath $(CORPUS)) \
	PYTHONPATH=$(abspath tests):$(abspath board) PYTHONPYCACHEPREFIX=$(abspath $(BUILD))/pycache $(PYTHON)

.PHONY: run test test-unit test-python test-soak test-programs sanitized unit-results lint lint-c \
	lint-shell lint-python bench bench-browser bench-boot bench-board

test:
	@.ci/install-packages build run guest test
	+@$(SUBMAKE) test-unit
	+@$(SUBMAKE) test-python

# TESTS takes pytest's arguments: `make test-python TESTS='tests/guest -k bochs'`.
TESTS ?= tests --ignore=tests/image --ignore=tests/soak $(SIDE_BY_SIDE)
test-python: test-programs
	$(RIG) -m pytest $(TESTS)

test-soak:
	@.ci/install-packages build run guest test
	+@$(SUBMAKE) test-python TESTS='tests/soak --capture=no'

# What the Python tests run. Each folder of tests may add to it.
test-programs: all

# Libraries for LD_PRELOAD.
PRELOADS := $(patsubst %.c,$(BUILD)/%.so,$(wildcard tests/preload/*.c))
test-programs: $(PRELOADS)

$(BUILD)/tests/preload/%.so: tests/preload/%.c tests/preload/wrap.h
	@mkdir -p $(@D)
	$(CC) $(COMPILE_FLAGS) $(CFLAGS) $(LDFLAGS) -shared -fPIC -o $@ $<

$(BUILD)/tests/driver/variants: $(BUILD)/tests/driver/variants.o \
		$(call objects,base show play render)
	$(LINK) $^ $(call libraries,$(DAEMON_PACKAGES))

# Shows the cube on this machine's display if that is free, else in a guest.
run:
	@.ci/install-packages build run demo
	+@$(SUBMAKE) all
	@$(RIG) -m rig.demo

# --- Unit tests: `make test-unit`, or `make test-unit UNIT=ini` for tests/unit/test_ini.c alone.

SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
SANITIZED_MAKE = $(SUBMAKE) BUILD=$(BUILD)/sanitized CFLAGS='$(SANITIZE)' CACHE=$(CACHE)
UNIT ?= $(patsubst tests/unit/test_%.c,%,$(wildcard tests/unit/test_*.c))
UNIT_PROGRAMS = $(UNIT:%=$(BUILD)/tests/unit/test_%)
UNIT_HELPERS := $(filter-out tests/unit/test_%,$(wildcard tests/unit/*.c))
UNIT_PACKAGES += cmocka $(DAEMON_PACKAGES) $(LOAD_PACKAGES) $(PULL_PACKAGES)

test-unit:
	+@$(SANITIZED_MAKE) --output-sync=target unit-results

sanitized:
	+@$(SANITIZED_MAKE) all

unit-results: $(UNIT_PROGRAMS:=.result)

$(UNIT_PROGRAMS:=.result): %.result: %
	@CORPUS=$(abspath $(CORPUS)) UBSAN_OPTIONS=print_stacktrace=1 $< 2>&1

# From an archive, a test links only what it calls and does not define for itself.
$(BUILD)/unit.a: $(call objects,*) $(UNIT_HELPERS:%.c=$(BUILD)/%.o)
	@rm -f $@
	@$(AR) qcs --thin $@ $^

# A test that defines __wrap_NAME is linked with --wrap=NAME.
$(UNIT_PROGRAMS): $(BUILD)/%: $(BUILD)/%.o $(BUILD)/unit.a
	@$(LINK) $^ $(call libraries,$(UNIT_PACKAGES)) \
		$$(grep -o '__wrap_[A-Za-z0-9_]*' $*.c | sort -u | sed 's/__wrap_/-Wl,--wrap=/')

# --- Benchmarks: `make bench`, or `make bench BENCH='textbook --rounds 9'`.

BENCH ?= kmscube textbook glmark2 commands formats daemon drivers push poll

$(BUILD)/tests/bench/textbook: $(BUILD)/tests/bench/textbook.o
	$(LINK) $^ $(call libraries,egl glesv2)

bench:
	@.ci/install-packages build run guest test bench
	+@$(SUBMAKE) -s test-programs $(BUILD)/tests/bench/textbook
	@$(RIG) -m bench $(BENCH)

bench-browser:
	@.ci/install-packages browser
	@command -v npm >/dev/null || .ci/install-packages npm
	+@$(SUBMAKE) bench BENCH=model-viewer

bench-boot:
	+@$(SUBMAKE) image BOARD=pc
	+@$(SUBMAKE) bench BENCH=boot

# For a real board, with its display free.
bench-board: all
	@tests/bench/on-board.sh $(BUILD)/vitrine tests/bench/kmscube.ini examples/grid.ini \
		$(addsuffix /vitrine.ini,examples/museum examples/shop examples/ripple)

# --- Lint: `make lint`, or `make lint FILES='src/kms tests/conftest.py'`.

FILES ?= .
LINTED = $(wildcard $(shell git ls-files --cached --others --exclude-standard -- $(FILES)))
LINTED_SHELL = $(shell grep -lsE '^(.!.*[/ ](ba)?sh|. shellcheck shell=.*)$$' /dev/null \
	$(filter-out %.md %.py %.mk,$(LINTED)))
LINTED_PYTHON = $(filter %.py,$(LINTED))
TYPED_PYTHON = $(foreach file,$(LINTED_PYTHON), \
	$(if $(filter test_% conftest.py,$(notdir $(file))),,$(file))) $(filter tests/conftest.py,$(LINTED))

lint:
	@.ci/install-packages build test lint
	+@$(SUBMAKE) --keep-going --output-sync=target lint-c lint-shell lint-python \
		$(patsubst %.c,$(BUILD)/%.tidy,$(filter %.c,$(LINTED)))

lint-c:
	@echo $(filter %.c %.cpp %.h,$(LINTED)) | xargs -r clang-format --dry-run --Werror

# The object is the prerequisite because it is remade whenever one of its headers changes.
.PRECIOUS: $(BUILD)/%.o
$(BUILD)/%.tidy: $(BUILD)/%.o .clang-tidy
	@clang-tidy --quiet $*.c -- $(COMPILE_FLAGS) >$@.log 2>&1 || { cat $@.log; exit 1; }
	@mv $@.log $@

lint-shell:
	@echo $(LINTED_SHELL) | xargs -r shellcheck --external-sources

lint-python:
	@echo $(LINTED_PYTHON) | xargs -r $(PYTHON) -m flake8 --config tests/setup.cfg
	@echo $(TYPED_PYTHON) | MYPYPATH=tests:board xargs -r $(PYTHON) -m mypy \
		--config-file tests/setup.cfg --cache-dir $(BUILD)/mypy
