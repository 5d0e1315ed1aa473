// The pace controller on simulated boards, and when antialiasing is tried at all.
#include "base/memory.h"
#include "daemon/antialias.h"
#include "play/pace.h"
#include "unit.h"

#define PERIOD (SECOND / 60)
#define ALL_STEPS (PACE_NO_SAMPLES | PACE_COARSE | PACE_HALF_RATE)

struct board {
    struct pace pace;
    int64_t time, stuttering;
    unsigned changes;
    uint32_t random;
};

static struct board board_make(unsigned steps)
{
    struct board board = {.random = 1};
    pace_allow(&board.pace, steps);
    return board;
}

// A frame costs `full_ms` give or take 5%. Each of the first two steps saves 30% of what is left.
static void board_run(struct board *board, double full_ms, int seconds)
{
    for (int64_t end = board->time + seconds * SECOND; board->time < end;) {
        unsigned taken = board->pace.taken;
        board->random = board->random * 1664525 + 1013904223;
        double cost = full_ms * (0.95 + 0.1 * board->random / 4294967296.0) *
                      (taken & PACE_NO_SAMPLES ? 0.7 : 1) * (taken & PACE_COARSE ? 0.7 : 1);
        int64_t allowed = taken & PACE_HALF_RATE ? 2 * PERIOD : PERIOD;
        int64_t took = (clock_from_seconds(cost / 1000) / PERIOD + 1) * PERIOD;
        took = took > allowed ? took : allowed;
        board->time += took;
        board->stuttering += took > allowed ? took : 0;
        board->changes += pace_record(&board->pace, took, took > allowed);
    }
}

static void it_gives_up_only_what_it_must_and_in_order(void **state)
{
    (void)state;
    static const struct {
        double cost_ms;
        unsigned possible, expected;
    } cases[] = {
        {10, ALL_STEPS, 0},
        {16.3, ALL_STEPS, PACE_NO_SAMPLES},
        {21, ALL_STEPS, PACE_NO_SAMPLES},
        {30, ALL_STEPS, PACE_NO_SAMPLES | PACE_COARSE},
        {50, ALL_STEPS, ALL_STEPS},
        {400, ALL_STEPS, ALL_STEPS},
        {21, PACE_HALF_RATE, PACE_HALF_RATE},
        {50, 0, 0},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        struct board board = board_make(cases[i].possible);
        board_run(&board, cases[i].cost_ms, 20);
        if (board.pace.taken != cases[i].expected)
            fail_msg("case %zu took the steps %u", i, board.pace.taken);
    }
}

static void a_passing_stall_changes_nothing(void **state)
{
    (void)state;
    struct board board = board_make(ALL_STEPS);
    for (int i = 0; i < 100; i++) {
        board_run(&board, 8, 20);
        board.changes += pace_record(&board.pace, 3 * SECOND, true);
        board_run(&board, 8, 7);
        for (int frame = 0; frame < 4; frame++)
            board.changes += pace_record(&board.pace, 2 * PERIOD, true);
    }
    assert_int_equal(board.changes, 0);
}

static void it_climbs_back_when_the_board_has_cooled(void **state)
{
    (void)state;
    struct board board = board_make(ALL_STEPS);
    board_run(&board, 50, 20);
    assert_string_equal(pace_describe(&board.pace), "no antialiasing, coarse meshes, half rate");
    board_run(&board, 10, 120);
    assert_null(pace_describe(&board.pace));
    assert_int_equal(board.changes, 6);
}

static void a_board_on_the_edge_does_not_flap(void **state)
{
    (void)state;
    struct board board = board_make(ALL_STEPS);
    board_run(&board, 18, 86400);
    assert_in_range(board.changes, 3, 15);
    assert_true(board.stuttering < 6 * SECOND);
}

static void a_playlist_with_one_heavy_scene_does_not_flap(void **state)
{
    (void)state;
    struct board board = board_make(ALL_STEPS);
    for (int round = 0; round < 240; round++) {
        board_run(&board, 5, 100);
        board_run(&board, 20, 20);
    }
    // Five tries in these eight hours, each after four times the wait of the last.
    assert_int_equal(board.changes, 11);
}

static void a_new_show_keeps_the_level_and_earns_an_early_try(void **state)
{
    (void)state;
    struct board board = board_make(ALL_STEPS);
    board_run(&board, 18, 3600);
    pace_allow(&board.pace, ALL_STEPS);
    assert_int_equal(board.pace.taken, PACE_NO_SAMPLES);
    board_run(&board, 5, 40);
    assert_int_equal(board.pace.taken, 0);
}

static void antialiasing_needs_a_real_gpu_with_the_memory(void **state)
{
    (void)state;
    static const struct {
        struct gpu_info gpu;
        uint64_t total, contiguous;
        struct canvas_spec spec;
        bool automatic, insisted;
    } cases[] = {
        {{.renderer = "llvmpipe", .software = true},
         16000,
         0,
         {640, 480, .depth = true},
         false,
         true},
        {{.renderer = "VC4 V3D 2.1"}, 430, 64, {1920, 1080, .depth = false}, false, false},
        {{.renderer = "VC4 V3D 2.1"}, 430, 96, {1920, 1080, .depth = false}, false, true},
        {{.renderer = "VC4 V3D 2.1"}, 430, 96, {1920, 1080, .depth = true}, false, false},
        {{.renderer = "VC4 V3D 2.1"}, 900, 128, {1920, 1080, .depth = true}, false, true},
        {{.renderer = "VC4 V3D 2.1"}, 900, 256, {1920, 1080, .depth = true}, true, true},
        {{.renderer = "VC4 V3D 2.1"}, 430, 128, {800, 480, .depth = true}, true, true},
        {{.renderer = "V3D 4.2.14.0"}, 900, 64, {1920, 1080, .depth = true}, true, true},
        {{.renderer = "V3D 4.2.14.0"}, 900, 64, {3840, 2160, .depth = false}, false, true},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        struct antialias_memory memory = {cases[i].total << 20, cases[i].contiguous << 20,
                                          cases[i].total << 16};
        const bool expected[] = {[SHOW_ANTIALIAS_AUTO] = cases[i].automatic,
                                 [SHOW_ANTIALIAS_ON] = cases[i].insisted,
                                 [SHOW_ANTIALIAS_OFF] = false};
        for (unsigned wish = 0; wish < LENGTH(expected); wish++)
            if (antialias_decide(wish, &cases[i].gpu, memory, &cases[i].spec) != expected[wish])
                fail_msg("case %zu, wish %u", i, wish);
    }
    assert_true(antialias_measure_memory().total > 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_gives_up_only_what_it_must_and_in_order),
        cmocka_unit_test(a_passing_stall_changes_nothing),
        cmocka_unit_test(it_climbs_back_when_the_board_has_cooled),
        cmocka_unit_test(a_board_on_the_edge_does_not_flap),
        cmocka_unit_test(a_playlist_with_one_heavy_scene_does_not_flap),
        cmocka_unit_test(a_new_show_keeps_the_level_and_earns_an_early_try),
        cmocka_unit_test(antialiasing_needs_a_real_gpu_with_the_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
