// Opening hours, with injected time.
#include <time.h>

#include "base/memory.h"
#include "play/hours.h"
#include "unit.h"

#define AT(day, hour) ((day)*1440 + (hour)*60)

enum {
    MONDAY,
    FRIDAY = 4,
    SUNDAY = 6,
};

static int64_t utc(const char *text)
{
    struct tm parts = {0};
    assert_non_null(strptime(text, "%Y-%m-%d %H:%M", &parts));
    return timegm(&parts);
}

// Central Europe in 2027: 02:00 becomes 03:00 on 28 March, and 03:00 becomes 02:00 on 31 October.
static int64_t berlin(int64_t time)
{
    return time >= utc("2027-03-28 01:00") && time < utc("2027-10-31 01:00") ? 7200 : 3600;
}

// Sleeps from one answer to the next, as the daemon does, and checks each change.
static void assert_changes(const struct show_period *periods, size_t count, const char *start,
                           bool open, const char *const *changes)
{
    int64_t now = utc(start);
    struct hours_state state = hours_check(periods, count, now, berlin);
    for (; *changes; changes++, open = !open) {
        assert_int_equal(state.open, open);
        while (state.open == open) {
            assert_true(state.until > now);
            now = state.until;
            state = hours_check(periods, count, now, berlin);
        }
        assert_int_equal(now, utc(*changes));
    }
}

static void a_day_opens_and_closes_in_local_time(void **state)
{
    (void)state;
    const struct show_period periods[] = {{AT(MONDAY, 9), AT(MONDAY, 18)},
                                          {AT(FRIDAY, 10), AT(FRIDAY, 14)}};
    assert_changes(periods, 2, "2027-01-03 12:00", false,
                   (const char *[]){"2027-01-04 08:00", "2027-01-04 17:00", "2027-01-08 09:00",
                                    "2027-01-08 13:00", "2027-01-11 08:00", NULL});
}

static void a_range_crosses_midnight_and_the_end_of_the_week(void **state)
{
    (void)state;
    const struct show_period periods[] = {{AT(SUNDAY, 22), AT(SUNDAY, 26)},
                                          {AT(MONDAY, 1), AT(MONDAY, 3)}};
    assert_changes(periods, 2, "2027-01-03 23:30", true,
                   (const char *[]){"2027-01-04 02:00", "2027-01-10 21:00", NULL});
}

static void daylight_saving_moves_the_hours_with_the_wall_clock(void **state)
{
    (void)state;
    const struct show_period morning = {AT(SUNDAY, 9), AT(SUNDAY, 12)};
    assert_changes(&morning, 1, "2027-03-27 12:00", false,
                   (const char *[]){"2027-03-28 07:00", "2027-03-28 10:00", NULL});
    assert_changes(&morning, 1, "2027-10-30 12:00", false,
                   (const char *[]){"2027-10-31 08:00", "2027-10-31 11:00", NULL});

    const struct show_period skipped = {AT(SUNDAY, 2) + 30, AT(SUNDAY, 4)};
    assert_changes(&skipped, 1, "2027-03-27 12:00", false,
                   (const char *[]){"2027-03-28 01:00", "2027-03-28 02:00", NULL});
    assert_changes(&skipped, 1, "2027-10-30 12:00", false,
                   (const char *[]){"2027-10-31 00:30", "2027-10-31 01:00", "2027-10-31 01:30",
                                    "2027-10-31 03:00", NULL});
}

static void five_hundred_days_have_every_opening_and_few_other_wake_ups(void **state)
{
    (void)state;
    struct show_period periods[7];
    for (uint32_t day = 0; day < LENGTH(periods); day++)
        periods[day] = (struct show_period){AT(day, 9), AT(day, 18)};
    int64_t now = utc("2027-01-01 00:00");
    int64_t open = 0;
    unsigned wakes = 0;
    for (int64_t end = now + INT64_C(500) * 86400; now < end; wakes++) {
        struct hours_state hours = hours_check(periods, LENGTH(periods), now, berlin);
        open += hours.open ? hours.until - now : 0;
        now = hours.until;
    }
    assert_int_equal(open, 500 * 9 * 3600);
    assert_in_range(wakes, 1000, 1003);
}

static void no_hours_or_the_whole_week_is_always_open(void **state)
{
    (void)state;
    const struct show_period week = {0, SHOW_WEEK_MINUTES};
    for (int64_t now = -86400; now < INT64_C(1) << 33; now += 7777777) {
        assert_true(hours_check(&week, 1, now, berlin).open);
        assert_true(hours_check(NULL, 0, now, berlin).open);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_day_opens_and_closes_in_local_time),
        cmocka_unit_test(a_range_crosses_midnight_and_the_end_of_the_week),
        cmocka_unit_test(daylight_saving_moves_the_hours_with_the_wall_clock),
        cmocka_unit_test(five_hundred_days_have_every_opening_and_few_other_wake_ups),
        cmocka_unit_test(no_hours_or_the_whole_week_is_always_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
