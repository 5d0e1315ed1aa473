// Reads INI text into typed structs, as a table of sections and keys describes them.
//
//     struct device { struct section section; struct setting_text hostname, wifi_name; };
//     static const struct key keys[] = {
//         {KEY(struct device, hostname, value_text), .fallback = "vitrine"},
//         {KEY(struct device, wifi_name, value_text), .literal = true},
//         {0},
//     };
//     static const struct section_kind kinds[] = {
//         {"device", keys, sizeof(struct device), .implied = true},
//         {0},
//     };
#pragma once

#include <stddef.h>

#include "config/report.h"
#include "config/value.h"

enum {
    SETTINGS_SECTION_LIMIT = 20000,
    SETTINGS_ERROR_LIMIT = 10000, // after which the rest of a file is not read
};

struct key {
    const char *name;    // in lower case
    size_t offset, size; // of a struct that starts with `unsigned line`, such as a setting_number
    value_reader *read;
    const char *fallback;       // the default, as a user would write it; NULL leaves zeros
    double low, high;           // the range of each number
    const char *const *choices; // ends in NULL
    bool literal;               // keeps quotes, '#', ';' and inner blank lines
};

#define KEY(type, field, reader)                                                         \
    .name = #field, .offset = offsetof(type, field), .size = sizeof(((type *)0)->field), \
    .read = (reader)

struct section_kind {
    const char *name;
    const struct key *keys; // ends in {0}
    size_t size;            // of a struct that starts with a `struct section`
    bool named;             // takes a name, as in [display HDMI-A-1]
    bool implied;           // keys above the first [section] line start one of these
};

struct section {
    const struct section_kind *kind;
    const char *name; // "" where it has none
    unsigned line;
    bool faulty; // some line of it was refused, so its settings may be incomplete
};

// Owns the sections and all that they point to. All zeros is empty.
struct settings {
    ARRAY(struct section *) sections; // in the order of the file
    ARRAY(void *) kept;
};

// `kinds` ends in {0}. Every error goes to `report`, and the result is whether there was none.
// A setting's `line` is 0 unless the file has its key. Sections may repeat.
bool settings_read(struct settings *settings, const struct section_kind *kinds, const char *text,
                   size_t size, struct report *report);
void settings_finish(struct settings *settings);

// Appends a section that holds its defaults.
struct section *settings_add(struct settings *settings, const struct section_kind *kind,
                             const char *name, unsigned line);

// Hands `memory` over, to be freed with the settings, and returns it.
void *settings_keep(struct settings *settings, void *memory);

// The line on which a section gives a key, or 0.
unsigned section_key_line(const struct section *section, const struct key *key);

// Gives `section` each setting that it lacks and that `from`, of the same kind, has.
void section_inherit(struct section *section, const struct section *from);
