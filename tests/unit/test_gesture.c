// What fingers do to the camera, with injected time.
#include "base/memory.h"
#include "play/gesture.h"
#include "unit.h"

#define DAY (86400 * SECOND)

struct hand {
    struct gesture gesture;
    struct visit visit;
    int64_t now;
    uint32_t rotate;
};

// On a panel of 800 by 400 pixels.
static struct contact hand_locate(const struct hand *hand, int32_t id, double x, double y)
{
    return contact_locate(id, x / 800, y / 400, 800, 400, hand->rotate);
}

static void hand_press(struct hand *hand, int32_t id, double x, double y)
{
    gesture_press(&hand->gesture, &hand->visit, hand_locate(hand, id, x, y), true, hand->now);
}

// Takes a tenth of a second, and returns the sum of the page turns.
static int hand_slide(struct hand *hand, int32_t id, double x, double y, double dx, double dy)
{
    int turns = 0;
    for (int i = 1; i <= 10; i++) {
        hand->now += 10 * MILLISECOND;
        turns += gesture_move(&hand->gesture, &hand->visit,
                              hand_locate(hand, id, x + dx * i / 10, y + dy * i / 10), hand->now);
    }
    return turns;
}

static void hand_lift(struct hand *hand, int32_t id)
{
    gesture_lift(&hand->gesture, &hand->visit, id, hand->now);
}

static struct orbit hand_see(const struct hand *hand, double later)
{
    return visit_orbit(&hand->visit, hand->now + clock_from_seconds(later));
}

static void a_drag_follows_the_rotation(void **state)
{
    (void)state;
    // The viewer's right and down, on the panel.
    static const int ways[4][4] = {{1, 0, 0, 1}, {0, 1, -1, 0}, {-1, 0, 0, -1}, {0, -1, 1, 0}};
    for (uint32_t turn = 0; turn < 4; turn++) {
        struct hand hand = {.now = DAY, .rotate = 90 * turn};
        const int *way = ways[turn];
        hand_press(&hand, 0, 400, 200);
        hand_slide(&hand, 0, 400, 200, 100 * way[0] + 40 * way[2], 100 * way[1] + 40 * way[3]);
        assert_float_equal(hand_see(&hand, 0).yaw, -45, 0.01);
        assert_float_equal(hand_see(&hand, 0).pitch, 18, 0.01);
    }
}

static void a_throw_coasts_rests_and_eases_home_after_any_uptime(void **state)
{
    (void)state;
    const int64_t starts[] = {DAY, 50 * DAY, 500 * DAY, (INT64_C(1) << 32) * MILLISECOND - SECOND};
    for (size_t i = 0; i < LENGTH(starts); i++) {
        struct hand hand = {.now = starts[i]};
        assert_int_equal(visit_next_motion(&hand.visit, hand.now), NEVER);
        hand_press(&hand, 0, 400, 200);
        hand_slide(&hand, 0, 400, 200, -40, 0);
        hand_lift(&hand, 0);
        // 180 degrees a second, smoothed to 92% of that, runs on for 0.45 seconds' worth.
        assert_float_equal(hand_see(&hand, 0).yaw, 18, 0.01);
        assert_float_equal(hand_see(&hand, 5).yaw, 18 + 74.3F, 0.2);
        assert_true(hand_see(&hand, 4).yaw == hand_see(&hand, 9).yaw);
        assert_int_equal(visit_next_motion(&hand.visit, hand.now + SECOND), hand.now + SECOND);
        assert_int_equal(visit_next_motion(&hand.visit, hand.now + 4 * SECOND),
                         hand.now + 10 * SECOND);
        for (int frame = 0; frame < 720; frame++)
            assert_float_equal(hand_see(&hand, frame / 60.0).yaw,
                               hand_see(&hand, (frame + 1) / 60.0).yaw, 3);
        assert_true(hand_see(&hand, 12).yaw == 0);
        assert_int_equal(visit_next_motion(&hand.visit, hand.now + 12 * SECOND), NEVER);
    }
}

static void a_finger_that_stopped_throws_nothing(void **state)
{
    (void)state;
    struct hand hand = {.now = DAY};
    hand_press(&hand, 0, 400, 200);
    hand_slide(&hand, 0, 400, 200, -40, 0);
    hand.now += SECOND;
    hand_lift(&hand, 0);
    assert_float_equal(hand_see(&hand, 5).yaw, 18, 0.01);
}

static void a_pinch_zooms_within_bounds(void **state)
{
    (void)state;
    struct hand hand = {.now = DAY};
    hand_press(&hand, 0, 300, 200);
    hand_press(&hand, 1, 400, 200);
    hand_press(&hand, 2, 100, 100);
    hand_slide(&hand, 2, 100, 100, 50, 50);
    hand_slide(&hand, 1, 400, 200, 100, 0);
    assert_float_equal(hand_see(&hand, 0).zoom, 1, 0.001);
    hand_slide(&hand, 1, 500, 200, 290, 0);
    assert_float_equal(hand_see(&hand, 0).zoom, 1.25, 0.001);
    hand_slide(&hand, 1, 790, 200, -490, 0);
    hand_lift(&hand, 0);
    hand_lift(&hand, 1);
    assert_float_equal(hand_see(&hand, 5).zoom, -1, 0.001);
    assert_true(hand_see(&hand, 5).yaw == 0);
}

static void a_swipe_from_a_side_turns_one_page(void **state)
{
    (void)state;
    static const struct {
        uint32_t rotate;
        int x, y, dx, dy, turns;
    } cases[] = {
        {0, 790, 200, -600, 0, 1},  {0, 10, 200, 300, 0, -1},  {0, 790, 200, -30, 100, 0},
        {90, 400, 395, 0, -200, 1}, {180, 10, 200, 300, 0, 1}, {270, 400, 5, 0, 200, 1},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        struct hand hand = {.now = DAY, .rotate = cases[i].rotate};
        hand_press(&hand, 0, cases[i].x, cases[i].y);
        assert_int_equal(hand_slide(&hand, 0, cases[i].x, cases[i].y, cases[i].dx, cases[i].dy),
                         cases[i].turns);
        assert_true(hand_see(&hand, 0).yaw == 0);
    }
}

static void fingers_that_never_lift_do_not_hold_the_screen(void **state)
{
    (void)state;
    struct hand hand = {.now = DAY};
    hand_press(&hand, 0, 300, 200);
    hand_slide(&hand, 0, 300, 200, 0, 190);
    hand_press(&hand, 1, 400, 200);
    assert_float_equal(hand_see(&hand, 0).pitch, 75, 0.001);
    hand.now += 12 * SECOND;
    hand_press(&hand, 2, 400, 200);
    hand_slide(&hand, 2, 400, 200, 100, 0);
    assert_float_equal(hand_see(&hand, 0).yaw, -45, 0.01);
    assert_true(hand_see(&hand, 0).pitch == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_drag_follows_the_rotation),
        cmocka_unit_test(a_throw_coasts_rests_and_eases_home_after_any_uptime),
        cmocka_unit_test(a_finger_that_stopped_throws_nothing),
        cmocka_unit_test(a_pinch_zooms_within_bounds),
        cmocka_unit_test(a_swipe_from_a_side_turns_one_page),
        cmocka_unit_test(fingers_that_never_lift_do_not_hold_the_screen),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
