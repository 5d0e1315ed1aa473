// A long load says where it is, with the processor's clock run forward.
#include "unit.h"

#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "load/progress.h"

int __real_clock_gettime(clockid_t clock, struct timespec *now);
int __wrap_clock_gettime(clockid_t clock, struct timespec *now)
{
    int result = __real_clock_gettime(clock, now);
    now->tv_sec += clock == CLOCK_PROCESS_CPUTIME_ID ? 10 : 0;
    return result;
}

static void test_names_the_scene(void **state)
{
    (void)state;
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    fflush(stdout);
    int output = dup(STDOUT_FILENO);
    dup2(ends[1], STDOUT_FILENO);

    struct progress progress = {0};
    progress_begin_scene(&progress, 2, 5);
    assert_in_range(alarm(60), 200, 300);
    progress_set_step(&progress, "simplifying");
    progress_start_printing(&progress);
    char line[64] = "";
    ssize_t length = read(ends[0], line, strlen("loading scene 3 of 5: simplifying ("));
    progress_stop_printing(&progress);

    dup2(output, STDOUT_FILENO);
    assert_true(length > 0);
    assert_string_equal(line, "loading scene 3 of 5: simplifying (");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_names_the_scene)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
