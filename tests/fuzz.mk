# Fuzzing. A target is tests/fuzz/fuzz_NAME.c, with its seeds in tests/fuzz/corpus/NAME/ and, if it
# has one, a dictionary in tests/fuzz/NAME.dict. `make fuzz` runs each under libFuzzer, and
# `make fuzz FUZZ=config FUZZ_SECONDS=60` just one. The unit tests replay the seeds.

FUZZ_TARGETS := $(patsubst tests/fuzz/fuzz_%.c,%,$(wildcard tests/fuzz/fuzz_*.c))
FUZZ ?= $(FUZZ_TARGETS)
FUZZ_SECONDS ?= 600
FUZZERS := $(FUZZ_TARGETS:%=$(BUILD)/tests/fuzz/fuzz_%)
REPLAYERS := $(FUZZ_TARGETS:%=$(BUILD)/tests/fuzz/replay_%)

.PHONY: fuzz

fuzz:
	@.ci/install-packages build test fuzz
	+@$(SUBMAKE) BUILD=$(BUILD)/fuzz CACHE=$(CACHE) CC=clang CXX=clang++ \
		CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link' $(FUZZ:%=$(BUILD)/fuzz/tests/fuzz/fuzz_%.result)

$(FUZZERS): %: %.o $(BUILD)/unit.a
	@$(LINK) -fsanitize=fuzzer -fsanitize-link-c++-runtime $^ $(call libraries,$(UNIT_PACKAGES))

# New inputs, any that fail, and the log stay under $(BUILD).
$(FUZZERS:=.result): $(BUILD)/tests/fuzz/fuzz_%.result: $(BUILD)/tests/fuzz/fuzz_%
	@mkdir -p $(BUILD)/corpus/$*
	@echo "Fuzzing $* for $(FUZZ_SECONDS) seconds"
	@UBSAN_OPTIONS=print_stacktrace=1 $< -max_total_time=$(FUZZ_SECONDS) -timeout=60 -close_fd_mask=3 \
		-artifact_prefix=$(BUILD)/$*- $(addprefix -dict=,$(wildcard tests/fuzz/$*.dict)) \
		$(BUILD)/corpus/$* tests/fuzz/corpus/$* 2>$(BUILD)/$*.log || { tail -60 $(BUILD)/$*.log; exit 1; }
	@echo "$*: no fault. $$(tail -1 $(BUILD)/$*.log)"

$(REPLAYERS): $(BUILD)/tests/fuzz/replay_%: $(BUILD)/tests/fuzz/replay.o \
		$(BUILD)/tests/fuzz/fuzz_%.o $(BUILD)/unit.a
	@$(LINK) $^ $(call libraries,$(UNIT_PACKAGES))

$(REPLAYERS:=.result): $(BUILD)/tests/fuzz/replay_%.result: $(BUILD)/tests/fuzz/replay_%
	@UBSAN_OPTIONS=print_stacktrace=1 $< tests/fuzz/corpus/$*/* 2>&1

# With UNIT=NAME, only that unit test runs.
ifneq ($(origin UNIT),command line)
unit-results: $(REPLAYERS:=.result)
endif
