// Flips and their events, on a fake driver whose counters are about to wrap.
#include <fcntl.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/memory.h"
#include "kms/commit.h"
#include "unit.h"

#define DAY (86400 * SECOND)

enum {
    CRTC = 40
};

static uint64_t last_tag;

static int fake_flip(struct kms_pipe *pipe, const struct kms_picture *picture, void *tag)
{
    last_tag = (uintptr_t)tag;
    return (void)pipe, (void)picture, 0;
}

const struct kms_committer kms_atomic = {.flip = fake_flip}, kms_legacy = {.flip = fake_flip};

struct rig {
    struct kms_device device;
    struct kms_pipe pipe;
    int kernel; // the end that events are written to
    uint32_t sequence;
};

static void rig_init(struct rig *rig, uint32_t count)
{
    int ends[2];
    assert_int_equal(pipe2(ends, O_NONBLOCK), 0);
    *rig = (struct rig){
        .device = {.fd = ends[0], .pipes = &rig->pipe},
        .pipe = {.device = &rig->device, .crtc.id = CRTC, .settled = true, .flip = count},
        .kernel = ends[1],
        .sequence = count,
    };
}

static void rig_finish(const struct rig *rig)
{
    close(rig->device.fd);
    close(rig->kernel);
}

static uint64_t rig_flip(struct rig *rig)
{
    struct error error;
    assert_true(kms_pipe_commit(&rig->pipe, &rig->pipe.mode, &(struct kms_picture){0}, &error));
    return last_tag;
}

// Returns whether the event ended the wait for a flip.
static bool rig_report(struct rig *rig, uint32_t crtc, uint64_t tag, int64_t time)
{
    const struct drm_event_vblank event = {
        .base = {DRM_EVENT_FLIP_COMPLETE, sizeof event},
        .user_data = tag,
        .tv_sec = (uint32_t)(time / SECOND),
        .tv_usec = (uint32_t)(time % SECOND / MICROSECOND),
        .sequence = ++rig->sequence,
        .crtc_id = crtc,
    };
    assert_true(rig->pipe.flipping);
    assert_int_equal(write(rig->kernel, &event, sizeof event), sizeof event);
    kms_pipes_dispatch(&rig->device);
    return !rig->pipe.flipping;
}

static void flips_land_on_time_across_a_wrap_after_any_uptime(void **state)
{
    (void)state;
    const int64_t starts[] = {DAY, 50 * DAY, 500 * DAY, (INT64_C(1) << 31) * SECOND};
    for (size_t i = 0; i < LENGTH(starts); i++) {
        struct rig rig;
        rig_init(&rig, UINT32_MAX - 3);
        for (int64_t frame = -4; frame < 4; frame++) {
            int64_t time = starts[i] + frame * 20 * MILLISECOND;
            assert_true(rig_report(&rig, CRTC, rig_flip(&rig), time));
            assert_int_equal(rig.pipe.flipped_at, time);
        }
        rig_finish(&rig);
    }
}

static void an_event_from_before_the_wrap_or_for_another_screen_lands_nothing(void **state)
{
    (void)state;
    struct rig rig;
    rig_init(&rig, UINT32_MAX - 1);
    uint64_t given_up = rig_flip(&rig);
    uint64_t awaited = rig_flip(&rig);
    assert_false(rig_report(&rig, CRTC, given_up, DAY));
    assert_false(rig_report(&rig, CRTC + 1, awaited, DAY));
    assert_true(rig_report(&rig, CRTC, awaited, DAY));
    rig_finish(&rig);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flips_land_on_time_across_a_wrap_after_any_uptime),
        cmocka_unit_test(an_event_from_before_the_wrap_or_for_another_screen_lands_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
