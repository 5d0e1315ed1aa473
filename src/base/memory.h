// Allocation for short-lived programs, which end with a message when memory runs out.
// The daemon checks its own allocations instead.
#pragma once

#include <stddef.h>

#define LENGTH(array) (sizeof(array) / sizeof((array)[0]))

// Zeroed, and never NULL.
__attribute__((returns_nonnull)) void *memory_allocate(size_t count, size_t size);
__attribute__((returns_nonnull)) void *memory_resize(void *data, size_t count, size_t size);
__attribute__((returns_nonnull)) void *memory_copy(const void *data, size_t count, size_t size);
__attribute__((returns_nonnull, format(printf, 1, 2))) char *memory_format(const char *format, ...);
_Noreturn void memory_fail(void);

// A growing array. All zeros is empty, and `free(array.items)` ends it.
#define ARRAY(type)             \
    struct {                    \
        typeof(type) *items;    \
        size_t count, capacity; \
    }

// Appends `n` zeroed items and gives a pointer to the first.
#define array_extend(array, n)                     \
    ((typeof((array)->items))array_extend_untyped( \
        &(array)->items, &(array)->count, &(array)->capacity, sizeof(typeof(*(array)->items)), n))
#define array_add(array) array_extend(array, 1)

__attribute__((returns_nonnull)) void *
array_extend_untyped(void *items, size_t *count, size_t *capacity, size_t size, size_t n);
