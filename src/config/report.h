// Collects the errors of one file, so that a user sees them all at once and in order.
#pragma once

#include <stdbool.h>

#include "base/memory.h"

enum {
    REPORT_LIMIT = 50, // errors that are kept; the rest are counted
};

struct report_item {
    unsigned line; // 0 for the file as a whole
    bool warning;
    char *text;
};

// Set `path` and leave the rest zero.
struct report {
    const char *path;
    ARRAY(struct report_item) items; // by line
    size_t total;                    // errors, without warnings
};

// Says what is wrong, and what would be right. Returns false.
__attribute__((format(printf, 3, 4))) bool report_add(struct report *report, unsigned line,
                                                      const char *format, ...);

// For what does no harm, but is unlikely to be meant. It is dropped if there are errors.
__attribute__((format(printf, 3, 4))) void report_warn(struct report *report, unsigned line,
                                                       const char *format, ...);

// A line of "FILE:LINE: text" for each error. The caller frees it.
char *report_format(const struct report *report);

// Logs those lines.
void report_log(const struct report *report);

void report_finish(struct report *report);
