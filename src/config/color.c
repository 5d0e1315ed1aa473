#include "config/color.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "config/color_names.h"
#include "config/numbers.h"
#include "config/settings.h"

static void color_unpack(uint32_t rgba, float color[4])
{
    for (int channel = 0; channel < 4; channel++)
        color[channel] = (float)(rgba >> (24 - 8 * channel) & 0xff) / 255;
}

static bool parse_hex(struct span digits, float color[4])
{
    size_t length = span_length(digits);
    if (length != 3 && length != 6 && length != 8)
        return false;
    uint32_t packed = 0;
    for (const char *at = digits.start; at < digits.end; at++) {
        if (!isxdigit((unsigned char)*at))
            return false;
        uint32_t digit = (uint32_t)(*at <= '9' ? *at - '0' : (*at | 0x20) - 'a' + 10);
        packed = length == 3 ? packed << 8 | digit * 0x11 : packed << 4 | digit;
    }
    color_unpack(length == 8 ? packed : packed << 8 | 0xff, color);
    return true;
}

static int compare_name(const void *word, const void *entry)
{
    const struct span *span = word;
    const char *name = ((const struct color_name *)entry)->name;
    int order = strncasecmp(span->start, name, span_length(*span));
    return order ? order : -(name[span_length(*span)] != '\0');
}

static bool parse_name(struct span word, float color[4])
{
    const struct color_name *entry =
        bsearch(&word, color_names, LENGTH(color_names), sizeof *color_names, compare_name);
    color_unpack(entry ? entry->rgb << 8 | 0xff : 0, color);
    return entry || span_is(word, "transparent");
}

// What follows "rgb(". As in CSS, either commas or spaces separate all of red, green and blue,
// which is what keeps a decimal comma from being misread.
static bool parse_function(struct span rest, float color[4])
{
    bool commas = memchr(rest.start, ',', span_length(rest));
    color[3] = 1;
    for (int channel = 0; channel < 4; channel++) {
        double number = 0;
        span_skip_spaces(&rest);
        if (!number_take(&rest, &number))
            return false;
        number /= span_take(&rest, "%") ? 100 : channel < 3 ? 255 : 1;
        if (number < 0 || number > 1)
            return false;
        color[channel] = (float)number;

        size_t space = span_space(rest);
        span_skip_spaces(&rest);
        if (span_take(&rest, ")"))
            return channel >= 2;
        if (commas ? !span_take(&rest, ",") : channel == 2 ? !span_take(&rest, "/") : !space)
            return false;
    }
    return false;
}

// Takes one colour and the separator after it. `word` is what was tried.
static bool color_take(struct span *rest, struct span *word, float color[4])
{
    bool good;
    word->start = rest->start;
    if (span_take(rest, "rgb(") || span_take(rest, "rgba(")) {
        const char *close = memchr(rest->start, ')', span_length(*rest));
        word->end = close ? close + 1 : rest->end;
        good = close && parse_function((struct span){rest->start, word->end}, color);
        rest->start = word->end;
    } else {
        struct span digits = *word = span_take_word(rest, ",");
        good = span_take(&digits, "#") ? parse_hex(digits, color) : parse_name(*word, color);
    }
    span_skip_separator(rest);
    return good;
}

bool color_is_list(struct span text)
{
    struct span word;
    float color[4];
    bool good;
    do
        good = color_take(&text, &word, color);
    while (good && text.start < text.end);
    return good;
}

static bool refuse_color(const struct value *value, struct span word)
{
    float color[4];
    struct guess guess = {.typed = word};
    for (size_t i = 0; i < LENGTH(color_names) && value->report->total < REPORT_LIMIT; i++)
        guess_consider(&guess, color_names[i].name);
    const char *advice = "write #rgb, #rrggbb, #rrggbbaa, a CSS name such as teal, or "
                         "rgb(0, 128, 255) with numbers from 0 to 255";
    if (span_length(word) > 3 && parse_hex(word, color))
        advice = "put '#' in front of it";
    else if (guess.word)
        advice = guess_advice(&guess, "names");
    return value_fail(value, word.start, "'%.*s' is not a colour; %s", SPAN_SHOWN(word), advice);
}

static bool read_colors(const struct value *value, size_t limit, struct setting_colors *colors)
{
    ARRAY(float[4]) list = {0};
    bool good = true;
    for (struct span rest = span_of(value->text); good && rest.start < rest.end;) {
        struct span word;
        if (!color_take(&rest, &word, *array_add(&list)))
            good = refuse_color(value, word);
        else if (list.count > limit)
            good = value_fail(value, word.start, "takes at most %zu colour%s", limit,
                              limit == 1 ? "" : "s");
    }
    colors->values = settings_keep(value->settings, list.items);
    colors->count = list.count;
    return good;
}

bool value_colors(const struct value *value, void *setting)
{
    return read_colors(value, (size_t)value->key->high, setting);
}

bool value_color(const struct value *value, void *setting)
{
    struct setting_colors colors;
    if (!read_colors(value, 1, &colors) || colors.count == 0)
        return false;
    memcpy(((struct setting_color *)setting)->value, colors.values, sizeof *colors.values);
    return true;
}
