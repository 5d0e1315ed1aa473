// The player's arithmetic: damage, grids, playlists, poses, animation curves and rotation.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "base/memory.h"
#include "play/damage.h"
#include "play/grid.h"
#include "play/playlist.h"
#include "play/pose.h"
#include "show/motion.h"

#define assert_near(a, b) assert_true(fabs((double)(a) - (double)(b)) < 1e-4)

static void test_damage_joins_the_frames_that_a_buffer_missed(void **state)
{
    const struct rectangle whole = {0, 0, 100, 100};
    struct damage damage = {0};
    damage_add(&damage, (struct rectangle){0, 0, 10, 10});
    assert_int_equal(rectangle_area(damage_since(&damage, 2, whole)), 10000);
    damage_add(&damage, (struct rectangle){0});
    damage_add(&damage, (struct rectangle){20, 20, 30, 30});
    const int64_t areas[] = {10000, 100, 100, 900, 10000, 10000};
    for (unsigned age = 0; age < LENGTH(areas); age++)
        assert_int_equal(rectangle_area(damage_since(&damage, age, whole)), areas[age]);
    (void)state;
}

static void test_an_area_grows_to_whole_tiles_within_the_buffer(void **state)
{
    const struct rectangle whole = {0, 0, 1920, 1080};
    struct rectangle tiles = rectangle_to_tiles((struct rectangle){65, 64, 129, 1079}, 64, whole);
    assert_memory_equal(&tiles, (&(struct rectangle){64, 64, 192, 1080}), sizeof tiles);
    assert_int_equal(rectangle_area(rectangle_to_tiles((struct rectangle){0}, 64, whole)), 0);
    (void)state;
}

// Returns the number of blocks.
static uint32_t assert_grid_covered(const uint32_t size[3], uint32_t most)
{
    struct grid grid;
    grid_init(&grid, size, most);
    uint32_t total = size[0] * size[1] * size[2];
    uint8_t *seen = memory_allocate(total, 1);
    uint32_t blocks = 0;
    for (struct grid_block block; grid_get_block(&grid, blocks, &block); blocks++) {
        assert_in_range(block.copies, 1, most);
        for (uint32_t copy = 0; copy < block.copies; copy++) {
            uint16_t cell[3];
            grid_cell(&grid, copy, cell);
            uint32_t at = 0;
            for (int axis = 2; axis >= 0; axis--) {
                assert_true(block.origin[axis] + cell[axis] < size[axis]);
                at = at * size[axis] + block.origin[axis] + cell[axis];
            }
            seen[at]++;
        }
    }
    for (uint32_t i = 0; i < total; i++)
        assert_int_equal(seen[i], 1);
    free(seen);
    return blocks;
}

static void test_blocks_hold_every_copy_once(void **state)
{
    unsigned seed = 1;
    for (int round = 0; round < 300; round++) {
        uint32_t size[3];
        for (int axis = 0; axis < 3; axis++)
            size[axis] = (uint32_t)rand_r(&seed) % 9 + 1;
        assert_grid_covered(size, (uint32_t)rand_r(&seed) % 100 + 1);
    }
    (void)state;
}

static void test_any_grid_of_10000_cubes_takes_at_most_16_blocks(void **state)
{
    for (uint32_t x = 1; x <= 10000; x++)
        for (uint32_t y = 1; 10000 % x == 0 && y <= 10000 / x; y++)
            if (10000 / x % y == 0)
                assert_in_range(assert_grid_covered((uint32_t[]){x, y, 10000 / x / y}, 65535 / 36),
                                1, 16);
    (void)state;
}

static void test_playlist_is_right_after_any_number_of_days(void **state)
{
    const struct show_scene scenes[] = {{.duration = 20, .fade = 1}, {.duration = 10, .fade = 4}};
    const struct show show = {.scenes = scenes, .entries = (struct show_entry[]){{0}, {1}}};
    const struct show_display display = {.entries = {0, 2}};
    assert_int_equal(playlist_moment(&show, &display, 0.5).leaving, SHOW_NONE);

    const double days[] = {0, 1, 50, 500};
    for (size_t i = 0; i < LENGTH(days); i++) {
        struct moment moment = playlist_moment(&show, &display, days[i] * 86400 + 21);
        assert_true(moment.scene == 1 && moment.leaving == 0);
        assert_true(moment.time == 1 && moment.leaving_time == 21 && moment.fade == 0.25F);
        assert_int_equal(playlist_moment(&show, &display, days[i] * 86400 + 24).leaving, SHOW_NONE);
        moment = playlist_moment(&show, &display, days[i] * 86400 + 30.5);
        assert_true(moment.scene == 0 && moment.leaving == 1 && moment.fade == 0.5F);
    }
    (void)state;
}

static void test_spin_and_clips_are_right_to_the_frame_after_any_number_of_days(void **state)
{
    // The clip takes its node from x = 0 to x = 7 in as many seconds.
    const float keys[] = {0, 7, 0, 0, 0, 7, 0, 0};
    const struct show show = {
        .scenes =
            &(struct show_scene){.camera.projection = SHOW_PROJECTION_NONE, .objects.count = 1},
        .objects = &(struct show_object){.spin = 37,
                                         .spin_axis = {0, 0, 1},
                                         .grid = {1, 1, 1},
                                         .base = {[0] = 1, [5] = 1, [10] = 1, [15] = 1}},
        .rigs = &(struct show_rig){.nodes.count = 1, .channels.count = 1, .duration = 7},
        .nodes = &(struct show_node){SHOW_NONE, .rotation = {0, 0, 0, 1}, .scale = {1, 1, 1}},
        .channels =
            &(struct show_channel){SHOW_PATH_TRANSLATION, SHOW_LINEAR, 0, 3, {0, 8}, {8, 24}},
        .data = (const uint8_t *)keys,
    };
    struct view view;
    view_init(&view, &show, 0, (struct show_size){40, 30}, &(struct frame){0});
    struct pose *pose = pose_create(&show, 0);
    const struct placement *placement = &pose->placements[0];

    // Counted in whole frames at 60 Hz, the answers are exact.
    const int64_t day = INT64_C(60) * 86400;
    const int64_t counts[] = {day, 50 * day, 500 * day, INT64_C(1) << 32};
    for (size_t i = 0; i < LENGTH(counts); i++) {
        for (int64_t frame = counts[i] - 5; frame < counts[i] + 5; frame++) {
            pose_update(pose, &view, (double)frame / 60);
            double angle = (double)(37 * frame % 21600) / 21600 * 2 * M_PI;
            assert_near(placement->matrix[0][0], cos(angle));
            assert_near(placement->matrix[0][1], sin(angle));
            assert_near(placement->node_matrices[0][3][0], (double)(frame % 420) / 60);
        }
    }
    pose_destroy(pose);
    (void)state;
}

static void test_curves_follow_their_keys(void **state)
{
    static const struct {
        enum show_interpolation interpolation;
        float values[6], time, expected;
    } cases[] = {
        {SHOW_STEP, {2, 6}, 2.9F, 2},
        {SHOW_STEP, {2, 6}, 3, 6},
        {SHOW_LINEAR, {2, 6}, 0, 2},
        {SHOW_LINEAR, {2, 6}, 1.5F, 3},
        {SHOW_LINEAR, {2, 6}, 9, 6},
        {SHOW_CUBIC, {99, 1, 3, 27, 27, 99}, 2, 8}, // the cube of the time, with its slopes
    };
    for (size_t i = 0; i < LENGTH(cases); i++) {
        struct show_channel channel = {
            SHOW_PATH_WEIGHTS, cases[i].interpolation, 0, 1, {0, 8}, {0}};
        float result = 0;
        motion_sample(&channel, (float[]){1, 3}, cases[i].values, cases[i].time, &result);
        assert_near(result, cases[i].expected);
    }
    (void)state;
}

static void test_rotations_go_evenly_the_short_way(void **state)
{
    // No turn, and then 120 degrees about z written with the other sign.
    const float keys[] = {0, 0, 0, 1, 0, 0, -0.8660254F, -0.5F};
    struct show_channel channel = {SHOW_PATH_ROTATION, SHOW_LINEAR, 0, 4, {0, 8}, {0}};
    float result[4];
    motion_sample(&channel, (float[]){0, 1}, keys, 0.25F, result);
    assert_near(glm_deg(2 * atan2f(result[2], result[3])), 30);
    (void)state;
}

static void test_rotate_turns_the_picture_clockwise(void **state)
{
    const struct show_scene scene = {.camera.projection = SHOW_PROJECTION_NONE};
    const struct show show = {.scenes = &scene};
    const float top_goes_to[][2] = {{0, 1}, {1, 0}, {0, -1}, {-1, 0}};
    for (uint32_t i = 0; i < 4; i++) {
        struct view view;
        view_init(&view, &show, 0, (struct show_size){40, 30}, &(struct frame){.rotate = 90 * i});
        assert_int_equal(view.picture.width, i % 2 ? 30 : 40);
        assert_near(view.world_to_clip[1][0], top_goes_to[i][0]);
        assert_near(view.world_to_clip[1][1], top_goes_to[i][1]);
    }
    (void)state;
}

static void test_orbit_moves_the_eye_and_stops_short_of_the_pole(void **state)
{
    const struct show_scene scene = {
        .camera = {.flags = SHOW_CAMERA_EYE, .eye = {0, 0, 5}, .up = {0, 1, 0}, .fov = 30},
    };
    const struct show show = {.scenes = &scene};
    struct view view;
    view_init(&view, &show, 0, (struct show_size){40, 30}, &(struct frame){.orbit = {90, 200, 0}});
    assert_near(view.eye[0], cosf(glm_rad(85)));
    assert_near(view.eye[1], sinf(glm_rad(85)));
    assert_near(view.eye[2], 0);
    (void)state;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_damage_joins_the_frames_that_a_buffer_missed),
        cmocka_unit_test(test_an_area_grows_to_whole_tiles_within_the_buffer),
        cmocka_unit_test(test_blocks_hold_every_copy_once),
        cmocka_unit_test(test_any_grid_of_10000_cubes_takes_at_most_16_blocks),
        cmocka_unit_test(test_playlist_is_right_after_any_number_of_days),
        cmocka_unit_test(test_spin_and_clips_are_right_to_the_frame_after_any_number_of_days),
        cmocka_unit_test(test_curves_follow_their_keys),
        cmocka_unit_test(test_rotations_go_evenly_the_short_way),
        cmocka_unit_test(test_rotate_turns_the_picture_clockwise),
        cmocka_unit_test(test_orbit_moves_the_eye_and_stops_short_of_the_pole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
