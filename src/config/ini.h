// The syntax of an INI file: lines, comments, sections, and values that go on over several lines.
#pragma once

#include "config/report.h"
#include "config/span.h"

// Set `rest` to the text and `report`, and call ini_start.
struct ini {
    struct span rest;
    unsigned line; // the last one that was read
    struct report *report;
};

struct ini_line {
    struct span text; // trimmed
    unsigned number;
    size_t indent; // columns
};

// Refuses, with one error, a file that is not plain text.
bool ini_start(struct ini *ini);

// Gives the next line that is neither blank nor a comment, or false at the end.
bool ini_next(struct ini *ini, struct ini_line *line);

// Splits "[kind name]". False where the line is not of that form.
bool ini_split_section(struct span text, struct span *kind, struct span *name);

// Splits "key = value". False where the line has no '='.
bool ini_split_key(struct span text, struct span *key, struct span *value);

// Whether a line is a section or a key that the caller knows, and so no part of a literal value.
typedef bool ini_knows(const void *context, struct span text);

// Reads the value that starts with `first` on `line`, and the lines that continue it. The caller
// frees the result. `knows` is NULL unless the value is literal.
char *ini_take_value(struct ini *ini, const struct ini_line *line, struct span first,
                     ini_knows *knows, const void *context);

// Reports the line of the first byte that is not UTF-8, in text that starts on `line`.
bool ini_check_encoding(struct ini *ini, struct span text, unsigned line);
