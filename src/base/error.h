// Why something failed, carried up to the one place that logs it.
#pragma once

#include <stdbool.h>

struct error {
    int code; // an errno value where one caused it, else 0
    char text[2048];
};

// These return false, so that a failing function can end in `return error_set(...)`.
__attribute__((format(printf, 2, 3))) bool error_set(struct error *error, const char *format, ...);

// Appends ": " and the system's words for `code`.
__attribute__((format(printf, 3, 4))) bool error_set_errno(struct error *error, int code,
                                                           const char *format, ...);

// Puts context in front of an error that is already set.
__attribute__((format(printf, 2, 3))) bool error_prefix(struct error *error, const char *format,
                                                        ...);
