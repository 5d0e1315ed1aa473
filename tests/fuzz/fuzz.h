// What a fuzz target provides. It aborts, or trips a sanitizer, where it finds a fault.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Returns 0.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
