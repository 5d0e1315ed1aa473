// Text and keywords. The readers of numbers are in numbers.c.
#include "config/value.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "config/settings.h"
#include "config/span.h"

unsigned value_line_of(const char *text, unsigned line, const char *at)
{
    for (; text < at; text++)
        line += *text == '\n';
    return line;
}

bool value_fail(const struct value *value, const char *at, const char *format, ...)
{
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return report_add(value->report, value_line_of(value->text, value->line, at), "%s: %s",
                      value->key->name, text);
}

bool value_lines(const struct value *value, void *setting)
{
    ((struct setting_text *)setting)->value = value->text;
    return true;
}

static bool check_one_line(const struct value *value)
{
    const char *end = strchr(value->text, '\n');
    return !end || value_fail(value, end + strspn(end, "\n"),
                              "takes one line, but this one is indented and so continues it");
}

bool value_text(const struct value *value, void *setting)
{
    return check_one_line(value) && value_lines(value, setting);
}

// "triangle strip" and "top_left" can mean only one thing.
static bool is_keyword(const char *text, const char *word)
{
    for (; *text && *word; text++, word++) {
        const char letter[] = {*word, '\0'};
        if (!span_is((struct span){text, text + 1}, letter) &&
            !(strchr(" -_", *text) && strchr("-_", *word)))
            return false;
    }
    return !*text && !*word;
}

bool value_choice(const struct value *value, void *setting)
{
    const char *const *choices = value->key->choices;
    for (uint32_t i = 0; choices[i]; i++)
        if (is_keyword(value->text, choices[i])) {
            ((struct setting_whole *)setting)->value = i;
            return true;
        }
    struct guess guess = {.typed = span_of(value->text)};
    for (; *choices; choices++)
        guess_consider(&guess, *choices);
    return check_one_line(value) &&
           value_fail(value, value->text, "'%.*s' is unknown; the choices are %s",
                      SPAN_SHOWN(guess.typed), guess.list);
}

bool value_switch(const struct value *value, void *setting)
{
    static const char *const words[] = {"off", "on", "no", "yes", "false", "true", "0", "1"};
    struct span text = span_of(value->text);
    for (uint32_t i = 0; i < LENGTH(words); i++)
        if (span_is(text, words[i])) {
            ((struct setting_whole *)setting)->value = i % 2;
            return true;
        }
    return check_one_line(value) &&
           value_fail(value, value->text, "'%.*s' is neither on nor off", SPAN_SHOWN(text));
}
