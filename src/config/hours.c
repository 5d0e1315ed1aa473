#include "config/hours.h"

#include <ctype.h>
#include <string.h>

#include "config/settings.h"
#include "config/span.h"

enum {
    DAY_MINUTES = 24 * 60,
    EVERY_DAY = 0x7f,
    PERIOD_LIMIT = 256,
};

struct hours_reader {
    const struct value *value;
    struct span rest;
    ARRAY(struct config_period) periods;
};

static bool take_dash(struct span *rest)
{
    span_skip_spaces(rest);
    bool found = span_take(rest, "-") || span_take(rest, "–") || span_take(rest, "—");
    span_skip_spaces(rest);
    return found;
}

static bool refuse(const struct hours_reader *reader, struct span rest, const char *wanted)
{
    struct span word = span_take_word(&rest, ",-");
    return value_fail(reader->value, word.start,
                      "'%.*s' is not %s; write hours like Mon-Fri 09:00-18:00, Sat 10:00-14:00",
                      SPAN_SHOWN(word), wanted);
}

// A day is its English name, or three or more letters of it.
static bool take_day(struct hours_reader *reader, unsigned *day)
{
    static const char *const names[] = {"monday", "tuesday",  "wednesday", "thursday",
                                        "friday", "saturday", "sunday"};
    struct span word = {reader->rest.start, reader->rest.start};
    while (isalpha((unsigned char)*word.end))
        word.end++;
    for (*day = 0; *day < LENGTH(names) && span_length(word) >= 3; ++*day)
        if (strncasecmp(word.start, names[*day], span_length(word)) == 0) {
            reader->rest.start = word.end;
            return true;
        }
    return refuse(reader, reader->rest, "a day (Mon, Tue, Wed, Thu, Fri, Sat, Sun)");
}

static bool take_days(struct hours_reader *reader, unsigned *days)
{
    unsigned day;
    if (span_take(&reader->rest, "daily")) {
        *days = EVERY_DAY;
        return true;
    }
    if (!take_day(reader, &day))
        return false;
    unsigned last = day;
    if (take_dash(&reader->rest) && !take_day(reader, &last))
        return false;
    for (*days |= 1U << last; day != last; day = (day + 1) % 7)
        *days |= 1U << day;
    return true;
}

static bool take_time(struct hours_reader *reader, uint32_t latest, uint32_t *minutes)
{
    const char *text = reader->rest.start;
    bool formed = strspn(text, "0123456789") == 2 && text[2] == ':' &&
                  strspn(text + 3, "0123456789") == 2 && text[3] <= '5' &&
                  !isalpha((unsigned char)text[5]) && text[5] != ':';
    if (formed)
        *minutes = (uint32_t)((text[0] - '0') * 600 + (text[1] - '0') * 60 + (text[3] - '0') * 10 +
                              (text[4] - '0'));
    if (!formed || *minutes > latest)
        return refuse(reader, reader->rest, "a time of the 24-hour clock with two-digit hours");
    reader->rest.start += 5;
    return true;
}

static bool take_times(struct hours_reader *reader, unsigned days)
{
    const char *at = reader->rest.start;
    uint32_t start = 0;
    uint32_t end = 0;
    if (!take_time(reader, DAY_MINUTES - 1, &start))
        return false;
    if (!take_dash(&reader->rest))
        return value_fail(reader->value, at,
                          "%.5s needs a dash and a closing time of the 24-hour clock, as in "
                          "09:00-18:00",
                          at);
    if (!take_time(reader, DAY_MINUTES, &end))
        return false;
    if (start == end)
        return value_fail(reader->value, at, "opens and closes at %.5s; a whole day is 00:00-24:00",
                          at);

    end += end < start ? DAY_MINUTES : 0;
    for (uint32_t day = 0; day < 7; day++)
        if (days & 1U << day)
            *array_add(&reader->periods) =
                (struct config_period){day * DAY_MINUTES + start, day * DAY_MINUTES + end};
    return reader->periods.count <= PERIOD_LIMIT ||
           value_fail(reader->value, at, "a week may have at most %d periods", PERIOD_LIMIT);
}

// Times take the days before them, so "Sat, Sun 10:00-12:00, 14:00-17:00" is four periods.
static bool take_periods(struct hours_reader *reader)
{
    unsigned days = EVERY_DAY;
    const char *waiting = NULL; // days that have no times yet
    while (reader->rest.start < reader->rest.end) {
        bool times = isdigit((unsigned char)*reader->rest.start);
        if (!times && !waiting)
            days = 0;
        waiting = times ? NULL : reader->rest.start;
        if (!(times ? take_times(reader, days) : take_days(reader, &days)))
            return false;
        span_skip_separator(&reader->rest);
    }
    return !waiting || value_fail(reader->value, waiting,
                                  "the last days have no times after them, as in Sat 10:00-14:00");
}

bool value_hours(const struct value *value, void *setting)
{
    struct hours_reader reader = {.value = value, .rest = span_of(value->text)};
    bool good = span_is(reader.rest, "always") || take_periods(&reader);
    struct setting_hours *hours = setting;
    hours->periods = settings_keep(value->settings, reader.periods.items);
    hours->count = reader.periods.count;
    return good;
}
