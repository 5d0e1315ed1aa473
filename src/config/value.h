// The kinds of value that a key can take, and their readers.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// A key's text. Lines are trimmed and joined by '\n', and the n-th is line `line + n` of the file.
struct value {
    const char *text; // never empty, unless the key is literal; lasts as long as the settings
    unsigned line;
    const struct key *key;
    struct settings *settings;
    struct report *report;
};

// The line of `at` in a value's text that starts on `line`.
unsigned value_line_of(const char *text, unsigned line, const char *at);

// Fills in all of `setting` but its line, or reports why not.
typedef bool value_reader(const struct value *value, void *setting);

// Reports "KEY: ..." on the line of `at`, which points into the text. Returns false.
__attribute__((format(printf, 3, 4))) bool value_fail(const struct value *value, const char *at,
                                                      const char *format, ...);

struct setting_text {
    unsigned line;
    const char *value; // NULL where there is none
};
value_reader value_text;  // one line
value_reader value_lines; // any number of lines

struct setting_number {
    unsigned line;
    float value;
};
value_reader value_number;
value_reader value_percent; // "5" or "5%", both as 5
value_reader value_seconds; // "90", "90s", "2min" or "1h", as seconds

struct setting_whole {
    unsigned line;
    uint32_t value;
};
value_reader value_whole;
value_reader value_choice; // the place of the word in the key's choices
value_reader value_switch; // off as 0, on as 1

struct setting_vector {
    unsigned line;
    float value[3];
};
value_reader value_vector;
value_reader value_one_or_three; // one number stands for three
