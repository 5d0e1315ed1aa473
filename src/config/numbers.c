#include "config/numbers.h"

#include <ctype.h>
#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "config/settings.h"

// Up to 15 digits and their power of ten are exact as doubles, so one division rounds rightly. That
// covers nearly every number of a large mesh, at several times the speed of strtod.
static const char *read_digits(const char *start, double *number)
{
    uint64_t digits = 0;
    double divisor = 1;
    const char *at = start;
    for (; *at >= '0' && *at <= '9'; at++)
        digits = 10 * digits + (uint64_t)(*at - '0');
    if (*at == '.')
        for (at++; *at >= '0' && *at <= '9'; at++) {
            digits = 10 * digits + (uint64_t)(*at - '0');
            divisor *= 10;
        }
    if (at - start <= DBL_DIG && *at != 'e' && *at != 'E') {
        *number = (double)digits / divisor;
        return at;
    }
    char *end = NULL;
    locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    *number = strtod_l(start, &end, plain);
    freelocale(plain);
    return end;
}

bool number_take(struct span *span, double *number)
{
    struct span rest = *span;
    bool negative = false;
    if (rest.start < rest.end && !isdigit((unsigned char)*rest.start) && !span_take(&rest, "+"))
        negative = span_take(&rest, "-") || span_take(&rest, "−");
    const char *digit = rest.start + (rest.start < rest.end && *rest.start == '.');
    if (digit >= rest.end || !isdigit((unsigned char)*digit))
        return false;
    span->start = read_digits(rest.start, number);
    *number = negative ? 0 - *number : *number;
    return true;
}

static bool is_decimal_comma(const char *text, const char *at)
{
    return *at == ',' && at > text && isdigit((unsigned char)at[-1]) &&
           isdigit((unsigned char)at[1]);
}

static bool refuse_decimal_comma(const struct value *value, const char *comma, bool list)
{
    struct span word = {comma, comma + 1};
    while (word.start > value->text && isdigit((unsigned char)word.start[-1]))
        word.start--;
    word.end += strspn(word.end, "0123456789");
    return value_fail(value, comma, "'%.*s' looks like a decimal comma; write a point, as in 0.5%s",
                      SPAN_SHOWN(word),
                      list ? ", or put a space after a comma that separates numbers"
                           : ", and nothing between thousands");
}

static bool refuse_word(const struct value *value, struct span rest, const char *wanted)
{
    struct span word = span_take_word(&rest, ",");
    if (span_length(word) == 0)
        return value_fail(value, word.start, "a number is missing before a comma");
    bool comment = memchr(word.start, ';', span_length(word)) || *word.start == '#';
    return value_fail(value, word.start, "'%.*s' is not %s%s", SPAN_SHOWN(word), wanted,
                      comment ? "; a comment needs a space on each side of its ';' or '#'" : "");
}

static bool check_range(const struct value *value, struct span word, double number)
{
    const struct key *key = value->key;
    return (number >= key->low && number <= key->high) ||
           value_fail(value, word.start, "%.*s is out of range; use %.10g to %.10g",
                      SPAN_SHOWN(word), key->low, key->high);
}

static bool take_item(const struct value *value, struct span *rest, bool whole, double *number)
{
    struct span before = *rest;
    if (!number_take(rest, number) ||
        (rest->start < rest->end && *rest->start != ',' && !span_space(*rest)))
        return refuse_word(value, before, "a number");
    struct span word = {before.start, rest->start};
    // "1.000" is a thousand in much of the world.
    if (whole && (*number != floor(*number) || (span_length(word) > 4 && word.end[-4] == '.')))
        return refuse_word(value, before, "a plain whole number");
    return check_range(value, word, *number);
}

static bool read_list(const struct value *value, bool whole, struct setting_numbers *numbers)
{
    ARRAY(float) list = {0};
    const char *tight = NULL; // on this line: a comma between digits
    bool spaced = false;      // and two numbers with only spaces between them
    bool good = true;
    for (struct span rest = span_of(value->text); rest.start < rest.end;) {
        double number = 0;
        if (!(good = take_item(value, &rest, whole, &number)))
            break;
        *array_add(&list) = (float)number;

        const char *gap = rest.start;
        bool comma = span_skip_separator(&rest);
        if (memchr(gap, '\n', (size_t)(rest.start - gap))) {
            tight = NULL;
            spaced = false;
        } else if (is_decimal_comma(value->text, gap)) {
            tight = tight ? tight : gap;
        } else {
            spaced |= !comma && rest.start < rest.end;
        }
        if (!(good = !tight || !spaced || refuse_decimal_comma(value, tight, true)))
            break;
    }
    *numbers = (struct setting_numbers){0, settings_keep(value->settings, list.items), list.count,
                                        value->text, value->line};
    return good;
}

bool value_numbers(const struct value *value, void *setting)
{
    return read_list(value, false, setting);
}

bool value_whole_numbers(const struct value *value, void *setting)
{
    return read_list(value, true, setting);
}

unsigned numbers_line(const struct setting_numbers *numbers, size_t index)
{
    struct span rest = span_of(numbers->text);
    for (size_t i = 0; i < index; i++) {
        span_take_word(&rest, ",");
        while (span_space(rest) || span_take(&rest, ","))
            span_skip_spaces(&rest);
    }
    return value_line_of(numbers->text, numbers->text_line, rest.start);
}

static const char *find_decimal_comma(const char *text)
{
    const char *comma = strchr(text, ',');
    while (comma && !is_decimal_comma(text, comma))
        comma = strchr(comma + 1, ',');
    return comma;
}

static bool read_three(const struct value *value, bool whole, bool one_will_do,
                       struct setting_vector *vector)
{
    struct setting_numbers list;
    if (!read_list(value, whole, &list))
        return false;
    if (list.count == 3 || (list.count == 1 && one_will_do)) {
        for (size_t axis = 0; axis < 3; axis++)
            vector->value[axis] = list.values[axis % list.count];
        return true;
    }
    const char *comma = find_decimal_comma(value->text);
    if (comma && !whole && (list.count > 3 || one_will_do))
        return refuse_decimal_comma(value, comma, true);
    return value_fail(value, value->text, "needs %sthree numbers (x y z), and has %zu",
                      one_will_do ? "one number or " : "", list.count);
}

bool value_vector(const struct value *value, void *setting)
{
    return read_three(value, false, false, setting);
}

bool value_one_or_three(const struct value *value, void *setting)
{
    return read_three(value, false, true, setting);
}

bool value_three_whole(const struct value *value, void *setting)
{
    return read_three(value, true, false, setting);
}

static bool read_one(const struct value *value, bool whole, double *number)
{
    const char *comma = find_decimal_comma(value->text);
    if (comma)
        return refuse_decimal_comma(value, comma, false);
    struct span rest = span_of(value->text);
    if (!take_item(value, &rest, whole, number))
        return false;
    span_skip_separator(&rest);
    return rest.start == rest.end || refuse_word(value, rest, "expected after its one number");
}

bool value_number(const struct value *value, void *setting)
{
    double number = 0;
    bool good = read_one(value, false, &number);
    ((struct setting_number *)setting)->value = good ? (float)number : 0;
    return good;
}

bool value_whole(const struct value *value, void *setting)
{
    double number = 0;
    bool good = read_one(value, true, &number);
    ((struct setting_whole *)setting)->value = good ? (uint32_t)number : 0;
    return good;
}

struct unit {
    const char *name;
    double size;
};

static bool read_measure(const struct value *value, const struct unit *units, const char *wanted,
                         struct setting_number *setting)
{
    const char *comma = find_decimal_comma(value->text);
    if (comma)
        return refuse_decimal_comma(value, comma, false);
    struct span whole = span_of(value->text);
    struct span rest = whole;
    double number = 0;
    bool numeric = number_take(&rest, &number);
    while (units->name && !span_is(span_trim(rest), units->name))
        units++;
    if (!numeric || !units->name)
        return value_fail(value, value->text, "'%.*s' is not %s", SPAN_SHOWN(whole), wanted);
    if (!check_range(value, whole, number * units->size))
        return false;
    setting->value = (float)(number * units->size);
    return true;
}

bool value_percent(const struct value *value, void *setting)
{
    static const struct unit units[] = {{"", 1}, {"%", 1}, {0}};
    return read_measure(value, units, "a percentage of the picture, such as 5 or 5%", setting);
}

bool value_seconds(const struct value *value, void *setting)
{
    static const struct unit units[] = {
        {"", 1},       {"s", 1},       {"sec", 1},
        {"second", 1}, {"seconds", 1}, {"ms", 0.001},
        {"min", 60},   {"minute", 60}, {"minutes", 60},
        {"h", 3600},   {"hour", 3600}, {"hours", 3600},
        {0},
    };
    return read_measure(value, units, "a time such as 20, 90s, 2min or 1h", setting);
}
