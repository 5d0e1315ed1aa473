// The daemon's own logic from an offer to the flips, on a fake GPU and screen with injected time.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/memory.h"
#include "daemon/frames.h"
#include "daemon/programme.h"
#include "unit.h"

#define PERIOD (SECOND / 50)
#define DAY (86400 * SECOND)

enum {
    SCENES = 200,
    UPLOAD_STEPS = 3,
};

static struct board {
    int64_t now, flip_lands_at;
    uint64_t room; // for the samples of one surface
    const struct show *bad_show;
    unsigned resident, most_resident, accepted, refused, targets, modesets, wakes;
    struct show_target target;
    struct kms_device device;
    struct kms_pipe pipe;
    struct card card;
    struct displays displays;
    struct programme programme;
    struct output *output;
    const struct show *drawn_show;
    struct frame drawn;
} board;

// --- Fakes

struct stage {
    struct show *show;
    unsigned steps[SCENES];
};

int64_t clock_now(void)
{
    return board.now;
}

const struct gpu_info *gpu_get_info(const struct gpu *gpu)
{
    static const struct gpu_info info = {.renderer = "fake", .max_size = 2048};
    return (void)gpu, &info;
}

struct stage *stage_create(struct gpu *gpu, struct show *show, struct error *error)
{
    struct stage *stage = memory_allocate(1, sizeof *stage);
    stage->show = show;
    return (void)gpu, (void)error, stage;
}

void stage_keep(struct stage *stage, const uint32_t *scenes, size_t count)
{
    for (uint32_t scene = 0; scene < SCENES; scene++) {
        bool kept = !stage->steps[scene];
        for (size_t i = 0; i < count; i++)
            kept = kept || scenes[i] == scene;
        board.resident -= !kept;
        stage->steps[scene] *= kept;
    }
}

void stage_destroy(struct stage *stage)
{
    if (stage)
        stage_keep(stage, NULL, 0);
    free(stage);
}

enum stage_progress stage_prepare(struct stage *stage, uint32_t scene, struct error *error)
{
    if (stage->show == board.bad_show && scene == stage->show->scene_count - 1)
        return error_set(error, "the last scene is bad"), STAGE_FAILED;
    board.now += MILLISECOND;
    board.resident += !stage->steps[scene]++;
    board.most_resident = MAX(board.most_resident, board.resident);
    return stage->steps[scene] >= UPLOAD_STEPS ? STAGE_READY : STAGE_WORKING;
}

struct canvas *canvas_create_window(struct gpu *gpu, void *gbm_surface,
                                    const struct canvas_spec *spec, struct error *error)
{
    if ((uint64_t)spec->width * spec->height * MAX(spec->samples, 1) <= board.room)
        return (void)gpu, gbm_surface;
    return error_set_errno(error, ENOMEM, "cannot create a surface"), NULL;
}

void canvas_destroy(struct canvas *canvas)
{
    (void)canvas;
}

// The scenes are still.
bool canvas_differs(const struct canvas *canvas, const struct stage *stage,
                    const struct frame *frame)
{
    return (void)canvas, stage->show != board.drawn_show ||
                             frame->moment.scene != board.drawn.moment.scene ||
                             board.drawn.moment.leaving != SHOW_NONE;
}

bool canvas_draw(struct canvas *canvas, struct stage *stage, const struct frame *frame,
                 struct canvas_report *report, struct error *error)
{
    // An upload here would be a stall, which only the first frame may have.
    if (board.drawn_show) {
        assert_true(stage->steps[frame->moment.scene] >= UPLOAD_STEPS);
        assert_true(frame->moment.leaving == SHOW_NONE ||
                    stage->steps[frame->moment.leaving] >= UPLOAD_STEPS);
    }
    board.drawn_show = stage->show;
    board.drawn = *frame;
    *report = (struct canvas_report){0};
    return (void)canvas, (void)error, true;
}

struct kms_pipe *kms_pipe_create(struct kms_device *device, const struct kms_connector *connector,
                                 struct error *error)
{
    board.pipe.device = device;
    return (void)connector, (void)error, &board.pipe;
}

bool kms_pipe_commit(struct kms_pipe *pipe, const drmModeModeInfo *mode,
                     const struct kms_picture *picture, struct error *error)
{
    pipe->flipping = pipe->settled && kms_mode_equal(mode, &pipe->mode);
    board.modesets += !pipe->flipping;
    pipe->flipped_at = board.flip_lands_at = (board.now / PERIOD + 1) * PERIOD;
    pipe->mode = *mode;
    pipe->settled = true;
    return (void)picture, (void)error, true;
}

void content_set_target(struct content *content, const struct show_target *target)
{
    (void)content;
    board.target = *target;
    board.targets++;
}

void content_accept(struct content *content, const struct show *show)
{
    (void)content;
    assert_ptr_equal(show, board.drawn_show);
    board.accepted++;
}

void content_refuse(struct content *content, const struct show *show, const struct error *reason)
{
    (void)content, (void)reason;
    assert_ptr_equal(show, board.bad_show);
    board.refused++;
}

// Those that only have to succeed.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wunused-parameter"
// clang-format off
void kms_pipe_destroy(struct kms_pipe *pipe) {}
void kms_pipe_unsettle(struct kms_pipe *pipe) { fail(); }
void kms_pipes_dispatch(struct kms_device *device) { fail(); }
bool kms_pipe_switch_off(struct kms_pipe *pipe, struct error *error) { return true; }
struct kms_surface *kms_surface_create(const struct kms_pipe *pipe, uint32_t width, uint32_t height,
                                       bool modifiers, bool software, struct error *error) { return (void *)&board; }
bool kms_device_is_there(struct kms_device *device) { return true; }
void kms_surface_unlock(struct kms_surface *surface) {}
void kms_surface_destroy(struct kms_surface *surface) {}
struct gbm_surface *kms_surface_get_gbm(const struct kms_surface *surface) { return (void *)&board; }
bool kms_surface_take(struct kms_surface *surface, struct drm_mode_rect damage,
                      struct kms_picture *picture, struct error *error) { return true; }
void kms_surface_land(struct kms_surface *surface) {}
struct card *card_create_headless(struct error *error) { fail(); return NULL; }
void card_destroy(struct card *card) { fail(); }
// clang-format on
#pragma GCC diagnostic pop

// --- The rig

struct playlist {
    struct show show;
    struct show_display display;
    struct show_entry entries[SCENES];
    struct show_scene scenes[SCENES];
};

static struct playlist first, second;

// Each scene lasts 20 seconds, and fades in over one.
static struct show *playlist_make(struct playlist *list, uint32_t count)
{
    list->display = (struct show_display){.antialias = SHOW_ANTIALIAS_ON, .entries.count = count};
    for (uint32_t i = 0; i < count; i++) {
        list->entries[i].scene = i;
        list->scenes[i] = (struct show_scene){.duration = 20, .fade = 1};
    }
    list->show = (struct show){.displays = &list->display,
                               .display_count = 1,
                               .entries = list->entries,
                               .entry_count = count,
                               .scenes = list->scenes,
                               .scene_count = count,
                               .references = 1};
    return &list->show;
}

static int board_start(void **state)
{
    static const drmModeModeInfo modes[] = {{.hdisplay = 1920, .vdisplay = 1080, .vrefresh = 50},
                                            {.hdisplay = 1280, .vdisplay = 720, .vrefresh = 50}};
    struct kms_connector connector = {
        .name = "HDMI-A-1", .modes = memory_copy(modes, 2, sizeof *modes), .mode_count = 2};
    struct error error;
    board = (struct board){.now = DAY, .room = UINT64_MAX};
    board.card = (struct card){.device = &board.device, .gpu = (void *)&board};
    board.output = output_create(&board.device, NULL, &board.card.stock, &connector, &error);
    board.displays =
        (struct displays){.cards = &board.card, .outputs = {board.output}, .output_count = 1};
    programme_init(&board.programme, NULL, &board.displays, board.now);
    return (void)state, 0;
}

static int board_stop(void **state)
{
    output_destroy(board.output);
    stock_finish(&board.card.stock);
    stock_finish(&board.card.trial);
    programme_finish(&board.programme);
    return (void)state, first.show.references == 1 ? 0 : -1;
}

// The daemon's loop, with a clock that jumps to the next wake-up.
static void board_run(int64_t time)
{
    for (int64_t end = board.now + time; board.now < end; board.wakes++) {
        board.pipe.flipping = board.pipe.flipping && board.now < board.flip_lands_at;
        board.output->hours_known = board.output->schedule.show;
        int64_t frame = frames_step(board.output, board.now);
        int64_t work = programme_step(&board.programme, board.now, board.now + 2 * MILLISECOND);
        int64_t next = MIN(MIN(frame, work), board.pipe.flipping ? board.flip_lands_at : NEVER);
        board.now = MAX(board.now + MICROSECOND, MIN(next, end));
    }
}

static void board_offer(struct show *show, int seconds)
{
    programme_offer(&board.programme, show);
    board_run(seconds * SECOND);
}

// --- Tests

static void two_hundred_scenes_play_on_time_in_the_room_of_two(void **state)
{
    (void)state;
    board_offer(playlist_make(&first, SCENES), 10);
    assert_int_equal(board.accepted, 1);
    for (uint32_t turn = 1; turn <= SCENES + 5; turn++) {
        board_run(20 * SECOND);
        assert_int_equal(board.drawn.moment.scene, turn % SCENES);
        assert_int_equal(board.output->schedule.entered, DAY + 20 * SECOND * turn);
    }
    assert_int_equal(board.most_resident, 2);
    assert_int_equal(board.output->tally.missed, 0);
    // A second of frames for each fade, and none between.
    assert_in_range(board.output->tally.frames, 50 * (SCENES + 5), 52 * (SCENES + 5));
}

static void a_still_scene_sleeps_for_five_hundred_days_and_then_takes_an_edit(void **state)
{
    (void)state;
    board_offer(playlist_make(&first, 1), 1);
    board.wakes = 0;
    board_run(500 * DAY);
    assert_int_equal(board.wakes, 1);
    assert_int_equal(board.output->tally.frames, 1);

    board_offer(playlist_make(&second, 1), 1);
    assert_int_equal(board.accepted, 2);
    assert_in_range(clock_from_seconds(board.drawn.moment.time) - 500 * DAY, SECOND,
                    SECOND + 2 * PERIOD);
    assert_int_equal(board.output->tally.missed, 0);
    assert_int_equal(board.modesets, 1);
}

static void a_playlist_turns_on_time_after_any_uptime_and_past_32_bits_of_frames(void **state)
{
    (void)state;
    struct show *show = playlist_make(&first, 7);
    for (uint32_t i = 0; i < show->scene_count; i++)
        first.scenes[i].duration = 86400;
    board_offer(show, 1);
    struct tally *tally = &board.output->tally;
    // The count passes 2^32 about halfway through.
    const uint64_t start = (UINT64_C(1) << 32) - 12525;
    tally->frames = tally->timed = start;
    for (uint32_t day = 1; day <= 500; day++) {
        board_run(DAY + DAY * day + 2 * SECOND - board.now);
        assert_int_equal(board.drawn.moment.scene, day % 7);
        assert_int_equal(board.output->schedule.entered, DAY + DAY * day);
        assert_true(tally_get_recent(tally).worst_ms == 20);
    }
    assert_in_range(tally->frames - start, 50 * 500, 52 * 500);
    assert_int_equal(tally->missed, 0);
}

static void an_offer_with_one_bad_scene_is_never_drawn(void **state)
{
    (void)state;
    board_offer(playlist_make(&first, 3), 30);
    uint64_t frames = board.output->tally.frames;
    board.bad_show = playlist_make(&second, SCENES);
    board_offer(&second.show, 5);
    assert_int_equal(board.refused, 1);
    assert_int_equal(board.output->tally.frames, frames);
    assert_int_equal(board.most_resident, 2);
    assert_int_equal(second.show.references, 1);
}

static void a_refused_rotation_does_not_swing_the_target(void **state)
{
    (void)state;
    board_offer(playlist_make(&first, 1), 1);
    board.bad_show = playlist_make(&second, 1);
    second.display.rotate = 90;
    board_offer(&second.show, 1);
    assert_int_equal(board.target.sizes[0].width, 1080);
    for (int i = 0; i < 5; i++) {
        board_offer(&first.show, 1);
        board_offer(&second.show, 1);
    }
    assert_int_equal(board.targets, 3);
}

static void short_memory_costs_the_samples_before_the_mode(void **state)
{
    (void)state;
    board.room = UINT64_C(1920) * 1080;
    board_offer(playlist_make(&first, 1), 1);
    assert_int_equal(board.accepted, 1);
    assert_int_equal(board.output->screen.spec.samples, 0);
    assert_int_equal(board.pipe.mode.hdisplay, 1920);
}

static void no_memory_is_waited_out_and_little_gives_a_smaller_mode(void **state)
{
    (void)state;
    board.room = 0;
    programme_offer(&board.programme, playlist_make(&first, 1));
    board.drawn_show = &first.show;
    board_run(3600 * SECOND);
    assert_false(output_is_active(board.output));
    assert_in_range(board.wakes, 100, 2000);
    assert_in_range(board.targets, 1, 4);

    board.room = UINT64_C(1280) * 720;
    board_run(40 * SECOND);
    assert_true(output_is_active(board.output));
    assert_int_equal(board.pipe.mode.hdisplay, 1280);
    assert_int_equal(board.target.sizes[0].width, 1280);
}

#define BOARD_TEST(name) cmocka_unit_test_setup_teardown(name, board_start, board_stop)

int main(void)
{
    const struct CMUnitTest tests[] = {
        BOARD_TEST(two_hundred_scenes_play_on_time_in_the_room_of_two),
        BOARD_TEST(a_still_scene_sleeps_for_five_hundred_days_and_then_takes_an_edit),
        BOARD_TEST(a_playlist_turns_on_time_after_any_uptime_and_past_32_bits_of_frames),
        BOARD_TEST(an_offer_with_one_bad_scene_is_never_drawn),
        BOARD_TEST(a_refused_rotation_does_not_swing_the_target),
        BOARD_TEST(short_memory_costs_the_samples_before_the_mode),
        BOARD_TEST(no_memory_is_waited_out_and_little_gives_a_smaller_mode),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
