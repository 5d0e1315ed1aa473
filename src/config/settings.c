#include "config/settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "config/ini.h"

struct reader {
    struct ini ini;
    struct settings *settings;
    const struct section_kind *kinds;
    struct section *section; // NULL above the first, and in one that was refused
    bool started;            // a section line has been seen
};

void *settings_keep(struct settings *settings, void *memory)
{
    *array_add(&settings->kept) = memory;
    return memory;
}

static unsigned *section_setting(const struct section *section, const struct key *key)
{
    return (unsigned *)((const char *)section + key->offset);
}

unsigned section_key_line(const struct section *section, const struct key *key)
{
    return *section_setting(section, key);
}

void section_inherit(struct section *section, const struct section *from)
{
    for (const struct key *key = section->kind->keys; key->name; key++)
        if (!section_key_line(section, key) && section_key_line(from, key))
            memcpy(section_setting(section, key), section_setting(from, key), key->size);
}

struct section *settings_add(struct settings *settings, const struct section_kind *kind,
                             const char *name, unsigned line)
{
    struct section *section = settings_keep(settings, memory_allocate(1, kind->size));
    *section = (struct section){.kind = kind, .name = name, .line = line};
    for (const struct key *key = kind->keys; key->name; key++) {
        struct report report = {0};
        struct value value = {key->fallback, 0, key, settings, &report};
        if (key->fallback && !key->read(&value, section_setting(section, key)))
            abort(); // the table itself is wrong
    }
    *array_add(&settings->sections) = section;
    return section;
}

static const struct section_kind *find_kind(const struct section_kind *kinds, struct span name)
{
    while (kinds->name && !span_is(name, kinds->name))
        kinds++;
    return kinds->name ? kinds : NULL;
}

static const struct key *find_key(const struct section_kind *kind, struct span name)
{
    const struct key *key = kind->keys;
    while (key->name && !span_is(name, key->name))
        key++;
    return key->name ? key : NULL;
}

static bool reader_knows(const void *context, struct span text)
{
    const struct reader *reader = context;
    struct span first;
    struct span second;
    if (ini_split_section(text, &first, &second))
        return find_kind(reader->kinds, first);
    return ini_split_key(text, &first, &second) && find_key(reader->section->kind, first);
}

// After the first errors, advice would only be thrown away, and a long wrong file makes it slow.
static bool reader_advises(const struct reader *reader)
{
    return reader->ini.report->total < REPORT_LIMIT;
}

static void read_section(struct reader *reader, const struct ini_line *line)
{
    struct report *report = reader->ini.report;
    struct span word;
    struct span name;
    reader->started = true;
    reader->section = NULL;
    if (!ini_split_section(line->text, &word, &name)) {
        report_add(report, line->number,
                   "a section is written [kind] or [kind name], on a line of its own");
        return;
    }
    if (!ini_check_encoding(&reader->ini, (struct span){word.start, name.end}, line->number))
        return;

    const struct section_kind *kind = find_kind(reader->kinds, word);
    if (!kind) {
        struct guess guess = {.typed = word};
        for (kind = reader->kinds; kind->name && reader_advises(reader); kind++)
            guess_consider(&guess, kind->name);
        report_add(report, line->number, "unknown section [%.*s]; %s", SPAN_SHOWN(word),
                   guess_advice(&guess, "sections"));
        return;
    }
    if (!kind->named && span_length(name) > 0)
        report_add(report, line->number, "[%s] takes no name", kind->name);
    reader->section = settings_add(reader->settings, kind,
                                   settings_keep(reader->settings, span_copy(name)), line->number);
}

static void refuse_key(struct reader *reader, unsigned line, struct span name)
{
    struct report *report = reader->ini.report;
    const struct section_kind *home = reader->kinds;
    while (home->name && !find_key(home, name))
        home++;
    if (!reader->section) {
        report_add(report, line, "'%.*s' is in no section; put a line such as [%s] above it",
                   SPAN_SHOWN(name), home->name ? home->name : reader->kinds->name);
        return;
    }

    const struct section_kind *kind = reader->section->kind;
    struct guess guess = {.typed = name};
    for (const struct key *key = kind->keys; key->name && reader_advises(reader); key++)
        guess_consider(&guess, key->name);
    char elsewhere[48] = "";
    if (home->name)
        snprintf(elsewhere, sizeof elsewhere, " (it is a key of [%s])", home->name);
    report_add(report, line, "unknown key '%.*s' in [%s]%s; %s", SPAN_SHOWN(name), kind->name,
               elsewhere, guess_advice(&guess, "keys"));
}

static bool store_value(struct reader *reader, const struct key *key, unsigned line, char *text)
{
    struct value value = {text, line, key, reader->settings, reader->ini.report};
    unsigned *setting = section_setting(reader->section, key);
    if (*setting)
        return value_fail(&value, text, "already given on line %u; keep one of the two", *setting);
    *setting = line;
    if (!ini_check_encoding(&reader->ini, span_of(text), line))
        return false;

    if (!key->literal) {
        struct span whole = span_trim(span_of(text));
        struct span inner = span_trim(span_unquote(whole));
        if (span_length(inner) == 0)
            return value_fail(&value, text, "has no value; give one, or remove the line");
        text[inner.end - text] = '\0';
        value.line = value_line_of(text, line, inner.start);
        value.text = inner.start;
    }
    bool stored = key->read(&value, setting);
    *setting = line;
    return stored;
}

// In "key: a=b" and "literal_key a=b" the first '=' lies within the value, which may be a secret.
static bool runs_into_value(const struct reader *reader, struct span name)
{
    bool colon = memchr(name.start, ':', span_length(name));
    const struct key *key =
        reader->section ? find_key(reader->section->kind, span_take_word(&name, "")) : NULL;
    return colon || (key && key->literal);
}

static bool read_key(struct reader *reader, const struct ini_line *line)
{
    struct span name = line->text;
    struct span first = {name.end, name.end};
    bool split = ini_split_key(line->text, &name, &first);
    const struct key *key = split && reader->section ? find_key(reader->section->kind, name) : NULL;
    char *text = ini_take_value(&reader->ini, line, first,
                                key && key->literal ? reader_knows : NULL, reader);
    if (key)
        return store_value(reader, key, line->number, settings_keep(reader->settings, text));
    free(text);

    if (reader->started && !reader->section)
        return false;
    if (!split || runs_into_value(reader, name))
        // The line is not quoted, because it may be the rest of a password.
        report_add(reader->ini.report, line->number,
                   "this line has no '='; write 'key = value', or indent it to continue the value "
                   "above");
    else if (ini_check_encoding(&reader->ini, name, line->number))
        refuse_key(reader, line->number, name);
    return false;
}

bool settings_read(struct settings *settings, const struct section_kind *kinds, const char *text,
                   size_t size, struct report *report)
{
    size_t errors = report->total;
    struct reader reader = {
        .ini = {.rest = {text, text + size}, .report = report},
        .settings = settings,
        .kinds = kinds,
    };
    const struct section_kind *implied = kinds;
    while (implied->name && !implied->implied)
        implied++;
    if (!ini_start(&reader.ini))
        return false;

    for (struct ini_line line; ini_next(&reader.ini, &line);) {
        if (*line.text.start == '[') {
            if (settings->sections.count == SETTINGS_SECTION_LIMIT)
                return report_add(report, line.number, "a file may have at most %d sections",
                                  SETTINGS_SECTION_LIMIT);
            read_section(&reader, &line);
            continue;
        }
        if (!reader.started && !reader.section && implied->name)
            reader.section = settings_add(settings, implied, "", line.number);
        if (!read_key(&reader, &line) && reader.section)
            reader.section->faulty = true;
        if (report->total - errors > SETTINGS_ERROR_LIMIT)
            break;
    }
    return report->total == errors;
}

void settings_finish(struct settings *settings)
{
    for (size_t i = 0; i < settings->kept.count; i++)
        free(settings->kept.items[i]);
    free(settings->kept.items);
    free(settings->sections.items);
    *settings = (struct settings){0};
}
