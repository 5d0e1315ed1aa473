#include "play/hours.h"

#include <sys/param.h>

#define DAY INT64_C(86400)
#define WEEK (7 * DAY)

static int64_t week_wrap(int64_t seconds)
{
    return (seconds % WEEK + WEEK) % WEEK;
}

// The first time up to `end` at which the offset is not what it is now, or else `end`.
static int64_t offset_find_change(int64_t now, int64_t end, int64_t (*offset_at)(int64_t time))
{
    int64_t offset = offset_at(now);
    if (offset_at(end) == offset)
        return end;
    while (end - now > 1) {
        int64_t middle = now + (end - now) / 2;
        *(offset_at(middle) == offset ? &now : &end) = middle;
    }
    return end;
}

struct hours_state hours_check(const struct show_period *periods, size_t count, int64_t now,
                               int64_t (*offset_at)(int64_t time))
{
    // 1970 began on a Thursday.
    int64_t since_monday = week_wrap(now + offset_at(now) + 3 * DAY);
    bool open = count == 0;
    int64_t wait = WEEK;
    for (size_t i = 0; i < count; i++) {
        int64_t length = 60 * (int64_t)(periods[i].end - periods[i].start);
        int64_t into = week_wrap(since_monday - 60 * (int64_t)periods[i].start);
        open = open || into < length;
        wait = MIN(wait, (into < length ? length : WEEK) - into);
    }
    return (struct hours_state){open, offset_find_change(now, now + wait, offset_at)};
}
