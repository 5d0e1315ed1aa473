// A screen's way through its playlist, with injected time.
#include <string.h>

#include "base/memory.h"
#include "play/playlist.h"
#include "play/schedule.h"
#include "unit.h"

#define DAY (86400 * SECOND)
#define EPOCH (3 * SECOND)

struct playlist {
    struct show show;
    struct show_display display;
    struct show_entry entries[8];
    struct show_scene scenes[8];
    char names[16];
};

// A scene for each letter, or a nameless one for '-'. Each lasts 10 seconds and fades in over one.
static void playlist_init(struct playlist *list, const char *letters)
{
    uint32_t count = (uint32_t)strlen(letters);
    *list = (struct playlist){.display.entries.count = count};
    for (uint32_t i = 0; i < count; i++) {
        list->names[(size_t)2 * i] = letters[i];
        list->entries[i].scene = i;
        list->scenes[i] = (struct show_scene){
            .name = {2 * i, letters[i] == '-' ? 0 : 2}, .duration = 10, .fade = 1};
    }
    list->show = (struct show){.entries = list->entries,
                               .entry_count = count,
                               .scenes = list->scenes,
                               .scene_count = count,
                               .data = (const uint8_t *)list->names};
}

static int64_t at(double seconds)
{
    return EPOCH + clock_from_seconds(seconds);
}

static struct schedule playlist_join(const struct playlist *list, int64_t now)
{
    struct schedule schedule;
    schedule_start(&schedule, &list->show, &list->display, EPOCH, now);
    return schedule;
}

static void assert_shows(struct schedule *schedule, double seconds, uint32_t scene, double time)
{
    schedule_advance(schedule, at(seconds), true);
    struct moment moment = schedule_moment(schedule, at(seconds));
    assert_int_equal(moment.scene, scene);
    assert_float_equal(moment.time, time, 1e-5);
}

static void it_keeps_in_step_with_render_for_five_hundred_days(void **state)
{
    (void)state;
    struct playlist list;
    playlist_init(&list, "abc");
    list.scenes[1].duration = 3600.25F;
    struct schedule schedule = playlist_join(&list, EPOCH);
    for (int64_t now = EPOCH; now < 500 * DAY;) {
        now = schedule_turn_time(&schedule) + 7 * MILLISECOND;
        schedule_advance(&schedule, now, true);
        struct moment played = schedule_moment(&schedule, now);
        struct moment rendered =
            playlist_moment(&list.show, &list.display, clock_to_seconds(now - EPOCH));
        assert_int_equal(played.scene, rendered.scene);
        assert_int_equal(played.leaving, rendered.leaving);
        assert_float_equal(played.time, rendered.time, 1e-6);
        assert_float_equal(played.fade, rendered.fade, 1e-6);
        assert_int_equal(playlist_join(&list, now).entered, schedule.entered);
    }
}

static void a_lone_scene_steps_evenly_after_any_uptime(void **state)
{
    (void)state;
    struct playlist list;
    playlist_init(&list, "a");
    struct schedule schedule = playlist_join(&list, EPOCH);
    assert_int_equal(schedule_turn_time(&schedule), NEVER);
    const int64_t starts[] = {DAY, 50 * DAY, 500 * DAY};
    for (size_t i = 0; i < LENGTH(starts); i++) {
        double step = schedule_moment(&schedule, starts[i] + SECOND / 60).time -
                      schedule_moment(&schedule, starts[i]).time;
        assert_float_equal(step, 0.01666667F, 1e-7);
    }
}

static void at_most_two_scenes_are_needed_and_the_next_comes_early(void **state)
{
    (void)state;
    struct playlist list;
    playlist_init(&list, "abc");
    struct schedule schedule = playlist_join(&list, EPOCH);
    uint32_t scenes[SCHEDULE_SCENES];
    assert_shows(&schedule, 10.5, 1, 0.5);
    assert_int_equal(schedule_list_needs(&schedule, at(10.5), false, scenes), 2);
    assert_true(scenes[0] == 1 && scenes[1] == 0);
    assert_int_equal(schedule_list_needs(&schedule, at(11.1), false, scenes), 2);
    assert_true(scenes[0] == 1 && scenes[1] == 2);
    assert_int_equal(schedule_list_needs(&schedule, at(11.1), true, scenes), 1);
    assert_int_equal(schedule_list_needs(&schedule, at(18), true, scenes), 2);
}

static void a_turn_waits_for_its_scene_and_for_a_visitor(void **state)
{
    (void)state;
    struct playlist list;
    playlist_init(&list, "abc");
    struct schedule schedule = playlist_join(&list, EPOCH);
    schedule_advance(&schedule, at(11), false);
    assert_float_equal(schedule_moment(&schedule, at(11)).time, 11, 1e-6);
    assert_shows(&schedule, 11.25, 1, 0.25);
    assert_float_equal(schedule_moment(&schedule, at(11.25)).leaving_time, 11.25, 1e-6);

    schedule_hold(&schedule, at(60));
    assert_shows(&schedule, 59, 1, 48);
    assert_shows(&schedule, 60.5, 2, 0.5);
}

static void a_skip_overrides_a_hold_but_lets_a_fade_end(void **state)
{
    (void)state;
    struct playlist list;
    playlist_init(&list, "abc");
    struct schedule schedule = playlist_join(&list, EPOCH);
    schedule_hold(&schedule, at(60));
    schedule_skip(&schedule, -1, at(2));
    schedule_hold(&schedule, at(60));
    assert_shows(&schedule, 2, 2, 0);
    schedule_skip(&schedule, 1, at(2.5));
    assert_shows(&schedule, 2.5, 2, 0.5);
    assert_shows(&schedule, 3.25, 0, 0.25);
    assert_int_equal(schedule_turn_time(&schedule), at(13));
}

static void an_edit_keeps_the_scene_and_its_time(void **state)
{
    (void)state;
    static const struct {
        const char *before, *after;
        uint32_t scene;
        double time, turn;
    } cases[] = {
        {"abc", "abc", 1, 4, 20},  {"abc", "xyab", 3, 4, 20}, {"abc", "axc", 1, 4, 20},
        {"---", "----", 1, 4, 20}, {"a", "ab", 0, 14, 24},    {"abc", "x", 0, 4, 0},
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        struct playlist before;
        struct playlist after;
        playlist_init(&before, cases[i].before);
        playlist_init(&after, cases[i].after);
        struct schedule schedule = playlist_join(&before, at(14));
        schedule_carry(&schedule, &after.show, &after.display, at(14));
        assert_shows(&schedule, 14, cases[i].scene, cases[i].time);
        assert_int_equal(schedule_turn_time(&schedule),
                         cases[i].turn > 0 ? at(cases[i].turn) : NEVER);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_keeps_in_step_with_render_for_five_hundred_days),
        cmocka_unit_test(a_lone_scene_steps_evenly_after_any_uptime),
        cmocka_unit_test(at_most_two_scenes_are_needed_and_the_next_comes_early),
        cmocka_unit_test(a_turn_waits_for_its_scene_and_for_a_visitor),
        cmocka_unit_test(a_skip_overrides_a_hold_but_lets_a_fade_end),
        cmocka_unit_test(an_edit_keeps_the_scene_and_its_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
