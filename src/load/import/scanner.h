// Words and numbers from the lines of a text file, whichever system's line ends it has.
#pragma once

#include <stddef.h>

#include "base/error.h"
#include "load/sources.h"

struct scanner {
    const char *at, *end; // `end` points at a NUL
    size_t line;          // from 1
    bool joins_lines;     // a backslash at the end of a line continues it
};

struct word {
    const char *text;
    size_t length;
};

// For "%.*s", cut to a length that suits a message.
#define WORD_FORMAT(word) (int)((word).length < 40 ? (word).length : 40), (word).text

// Starts after any byte-order mark.
struct scanner scanner_start(const struct source *file);

// Skips blanks, and tells whether the line has more than a # comment left.
bool scanner_has_more(struct scanner *scanner);

// Moves to the end of this line.
void scanner_pass_rest(struct scanner *scanner);

// Moves to the start of the next line. Returns false at the end of the file.
bool scanner_next_line(struct scanner *scanner);

// Skips blanks and line ends. Returns false at the end of the file.
bool scanner_skip_space(struct scanner *scanner);

// The next word on this line, which is empty at the line's end.
struct word scanner_word(struct scanner *scanner);

// The rest of the line, without the blanks round it. The caller frees it.
char *scanner_rest(struct scanner *scanner);

// Reads a number if the next word on this line is one.
bool scanner_number(struct scanner *scanner, double *value);

// Reads numbers up to the line's end or the first other word, and returns how many.
int scanner_numbers(struct scanner *scanner, double *values, int most);

// Sets an error that says what stands where `expected` should, and returns false.
bool scanner_fail(struct scanner *scanner, const char *expected, struct error *error);

// Ignores letter case. `text` is in lower case.
bool word_is(struct word word, const char *text);
