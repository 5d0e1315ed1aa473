// Frame timing, against simulated screens.
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/memory.h"
#include "play/cadence.h"
#include "unit.h"

#define DAY (86400 * SECOND)

struct simulation {
    struct cadence cadence;
    int64_t now;
    int64_t period; // the screen's true one; 0 for a driver whose flips land at once
    int64_t aim;
    uint32_t missed;
};

static struct simulation simulation_make(int64_t start, double true_hertz, double max_fps)
{
    struct simulation made = {.now = start};
    made.period = true_hertz > 0 ? clock_from_seconds(1 / true_hertz) : 0;
    cadence_set_rate(&made.cadence, 60, max_fps, false);
    return made;
}

// One round of the daemon's: aim, draw for `cost`, commit, land.
static void simulation_step(struct simulation *run, int64_t cost)
{
    struct cadence *cadence = &run->cadence;
    run->now = MAX(run->now, cadence_draw_time(cadence, cadence_aim(cadence, run->now)));
    int64_t aim = cadence_aim(cadence, run->now);
    assert_true(aim > run->aim);
    run->aim = aim;
    run->now = MAX(run->now + cost, cadence_commit_time(cadence, aim));
    if (run->period)
        run->now = (run->now / run->period + 1) * run->period;
    run->missed += cadence_count_missed(cadence, cadence_land(cadence, aim, run->now));
    run->now += 100 * MICROSECOND;
}

static double simulation_measure_rate(struct simulation *run, int64_t cost)
{
    for (int i = 0; i < 600; i++)
        simulation_step(run, cost);
    int64_t start = run->now;
    run->missed = 0;
    for (int i = 0; i < 6000; i++)
        simulation_step(run, cost);
    return 6000 / clock_to_seconds(run->now - start);
}

static void rates_are_even_and_within_the_limit(void **state)
{
    (void)state;
    static const struct {
        double screen, max_fps;
        int cost_ms;
        double expected;
    } cases[] = {
        {60, 0, 3, 60},       {60, 60, 15, 60},      {60, 30, 1, 30},  {60, 30, 25, 30},
        {60, 50, 1, 30},      {60, 1, 1, 1},         {60, 240, 1, 60}, {0, 0, 1, 60},
        {0, 0, 10, 60},       {0, 20, 1, 20},        {0, 0, 15, 60},   {60.06, 0, 3, 60.06},
        {59.94, 0, 3, 59.94}, {60.06, 30, 3, 30.03},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        struct simulation run = simulation_make(DAY, cases[i].screen, cases[i].max_fps);
        double rate = simulation_measure_rate(&run, cases[i].cost_ms * MILLISECOND);
        double allowed = cases[i].screen > 0 ? 1e-4 : 3e-3;
        if (fabs(rate / cases[i].expected - 1) > allowed || run.missed)
            fail_msg("case %zu: %g a second, %u missed", i, rate, run.missed);
    }
}

static void frames_are_aimed_at_the_refresh_that_shows_them_after_any_uptime(void **state)
{
    (void)state;
    // 2^32 milliseconds pass in 49.7 days, and 2^32 refreshes in 828.5.
    const int64_t starts[] = {DAY, (INT64_C(1) << 32) * MILLISECOND - SECOND, 50 * DAY, 500 * DAY,
                              (INT64_C(1) << 32) * (SECOND / 60) - SECOND};
    for (size_t i = 0; i < LENGTH(starts); i++) {
        struct simulation run = simulation_make(starts[i], 60, 0);
        simulation_step(&run, MILLISECOND);
        for (int frame = 0; frame < 1000; frame++) {
            simulation_step(&run, 4 * MILLISECOND);
            if (frame > 100)
                assert_int_equal(run.aim, run.cadence.landed);
        }
        assert_int_equal(run.missed, 0);
    }
}

static void a_slow_frame_is_counted_and_does_not_slow_the_motion(void **state)
{
    (void)state;
    struct simulation run = simulation_make(DAY, 60, 0);
    simulation_measure_rate(&run, MILLISECOND);
    int64_t before = run.aim;
    simulation_step(&run, 40 * MILLISECOND);
    simulation_step(&run, MILLISECOND);
    assert_int_equal(run.missed, 2);
    assert_int_equal(run.aim - before, 4 * run.period);
    assert_int_equal(run.aim, run.cadence.landed);
}

static void a_rest_is_no_miss(void **state)
{
    (void)state;
    struct simulation run = simulation_make(DAY, 60, 0);
    simulation_measure_rate(&run, MILLISECOND);
    cadence_rest(&run.cadence);
    run.now += 50 * DAY;
    simulation_step(&run, MILLISECOND);
    assert_int_equal(run.missed, 0);
    assert_true(llabs(run.aim - run.cadence.landed) <= run.period);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rates_are_even_and_within_the_limit),
        cmocka_unit_test(frames_are_aimed_at_the_refresh_that_shows_them_after_any_uptime),
        cmocka_unit_test(a_slow_frame_is_counted_and_does_not_slow_the_motion),
        cmocka_unit_test(a_rest_is_no_miss),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
