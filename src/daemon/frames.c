#include "daemon/frames.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/param.h>

#include "base/log.h"
#include "daemon/antialias.h"
#include "play/traits.h"

#define FLIP_TIMEOUT (2 * SECOND)
#define BUSY_PAUSE (20 * MILLISECOND)
#define QUIET_TIME (60 * SECOND)

// Logs `output->error` and what is done about it.
static void frames_complain(struct output *output, const char *remedy, int64_t now)
{
    bool quiet = now < output->quiet_until;
    log_write(quiet ? LOG_DEBUG : LOG_WARNING, "%s: %s; %s", output->name, output->error.text,
              remedy);
    if (!quiet)
        output->quiet_until = now + QUIET_TIME;
}

static int64_t frames_fall_back(struct output *output, bool refused, int64_t now)
{
    if (*output->screen.mode_name)
        error_prefix(&output->error, "at %s, ", output->screen.mode_name);
    enum screen_retry retry = screen_fall_back(&output->screen, refused);
    cadence_rest(&output->cadence);
    output->phase = OUTPUT_IDLE;
    output->planned = false;
    output->stuck = false;
    output->resume_at = retry == SCREEN_RETRY_SOON ? now + SECOND : now;
    if (retry == SCREEN_EXHAUSTED) {
        if (!output->failures++)
            output->quiet_until = 0;
        output->resume_at = now + (SECOND << MIN(output->failures - 1, 5));
    }
    frames_complain(output,
                    retry == SCREEN_EXHAUSTED ? "no mode works, but they will be tried again"
                                              : "trying another way",
                    now);
    return output->resume_at;
}

static void frames_set_rate(struct output *output)
{
    cadence_set_rate(&output->cadence, kms_mode_refresh(&output->screen.mode),
                     output->schedule.display->max_fps, output->pace.taken & PACE_HALF_RATE);
}

static unsigned frames_list_savings(const struct output *output)
{
    const struct show *show = output->schedule.show;
    float max_fps = output->schedule.display->max_fps;
    unsigned steps = output->samples && !output->screen.fallback.no_samples ? PACE_NO_SAMPLES : 0;
    for (uint32_t i = 0; i < show->mesh_count; i++)
        if (show->meshes[i].coarse_count)
            steps |= PACE_COARSE;
    struct cadence unpaced = {0};
    cadence_set_rate(&unpaced, kms_mode_refresh(&output->screen.mode), max_fps, false);
    return unpaced.interval == unpaced.period ? steps | PACE_HALF_RATE : steps;
}

// Settles all that follows from the show and the screen's list of modes.
static bool frames_plan(struct output *output)
{
    struct screen *screen = &output->screen;
    const struct show_display *display = output->schedule.display;
    if (!screen_choose_mode(screen, output_get_wish(display), &output->error))
        return false;
    output->depth = display_needs_depth(output->schedule.show, display);
    const struct canvas_spec spec = {
        .width = screen->mode.hdisplay, .height = screen->mode.vdisplay, .depth = output->depth};
    bool smooth = antialias_decide(display->antialias, gpu_get_info(screen->gpu),
                                   antialias_measure_memory(), &spec);
    output->samples = smooth ? 4 : 0;
    bool automatic = display->antialias == SHOW_ANTIALIAS_AUTO;
    pace_allow(&output->pace, automatic ? frames_list_savings(output) : 0);
    frames_set_rate(output);
    output->planned = output->dirty = true;
    return true;
}

static struct frame frames_compose(struct output *output)
{
    struct schedule *schedule = &output->schedule;
    schedule_hold(schedule, visit_end(&output->visit));
    schedule_advance(schedule, output->aim, stock_has(output->stock, schedule_upcoming(schedule)));
    struct frame frame = {
        .moment = schedule_moment(schedule, output->aim),
        .orbit = visit_orbit(&output->visit, output->aim),
        .rotate = schedule->display->rotate,
        .coarse = output->pace.taken & PACE_COARSE,
    };
    if (!stock_has(output->stock, frame.moment.leaving))
        frame.moment.leaving = SHOW_NONE;
    return frame;
}

// When to look again, after a frame that would have been the same as the last.
static int64_t frames_rest(struct output *output, const struct frame *frame)
{
    const struct schedule *schedule = &output->schedule;
    cadence_rest(&output->cadence);
    output->stuck = false;
    int64_t change = visit_next_motion(&output->visit, output->aim);
    if (frame->moment.leaving != SHOW_NONE || scene_moves(schedule->show, frame->moment.scene))
        change = output->aim;
    // The upload of a scene that is not there yet keeps the loop going by itself.
    if (stock_has(output->stock, schedule_upcoming(schedule)))
        change = MIN(change, schedule_turn_time(schedule));
    return change == NEVER ? NEVER : MAX(output->aim + 1, change - output->cadence.period);
}

static int64_t frames_draw(struct output *output, bool hasty, int64_t now)
{
    struct screen *screen = &output->screen;
    if (!output->planned && !frames_plan(output))
        return frames_fall_back(output, true, now);
    int64_t aim = cadence_aim(&output->cadence, now);
    if (now < cadence_draw_time(&output->cadence, aim))
        return cadence_draw_time(&output->cadence, aim);
    output->aim = MAX(aim, output->aim);

    struct frame frame = frames_compose(output);
    if (!hasty && !stock_has(output->stock, frame.moment.scene)) {
        cadence_rest(&output->cadence);
        return NEVER;
    }
    if (!output->dirty && !output->frame_limit &&
        !canvas_differs(screen->canvas, output->stock->stage, &frame))
        return frames_rest(output, &frame);

    // llvmpipe crashes if it cannot map its buffer, as when the firmware's card gives way at boot.
    if (gpu_get_info(screen->gpu)->software && !kms_device_is_there(screen->pipe->device))
        return NEVER;

    struct canvas_report report;
    uint32_t samples = output->pace.taken & PACE_NO_SAMPLES ? 0 : output->samples;
    if (!screen_equip(screen, samples, output->depth, &output->error) ||
        !screen_draw(screen, output->stock->stage, &frame, &report, &output->error)) {
        if (!hasty)
            return frames_fall_back(output, false, now);
        // The fault may be the show's, which the proof will tell.
        screen_release(screen);
        return now;
    }
    struct rectangle area = report.repainted;
    output->repainted = (double)(area.right - area.left) * (area.bottom - area.top) /
                        screen->spec.width / screen->spec.height;
    output->frame = frame;
    output->dirty = false;
    output->fresh = true;
    output->phase = OUTPUT_DRAWN;
    return now;
}

static void frames_announce(struct output *output)
{
    const struct screen *screen = &output->screen;
    const struct gpu_info *gpu = gpu_get_info(screen->gpu);
    char text[sizeof output->announced];
    snprintf(text, sizeof text, "%s%s%s", screen->mode_name,
             screen->spec.samples ? " antialiased" : "",
             kms_mode_grants(&screen->mode, screen->wish)
                 ? ""
                 : ", as the config's mode is not to be had (see `vitrine outputs`),");
    if (strcmp(text, output->announced) == 0)
        return;
    memcpy(output->announced, text, sizeof text);
    log_info("%s: showing %s with %s%s", output->name, text, gpu->renderer,
             gpu->software ? ", in software" : "");
}

static void frames_land(struct output *output)
{
    // Only a mode that has worked is worth making a show for.
    output->resized = output->resized || !output->screen.fallback.worked;
    screen_land(&output->screen);
    frames_announce(output);
    int64_t took = cadence_land(&output->cadence, output->aim, output->screen.pipe->flipped_at);
    uint32_t missed = cadence_count_missed(&output->cadence, took);
    tally_add(&output->tally, took, missed, output->repainted);
    if (took && !output->disturbed && pace_record(&output->pace, took, missed)) {
        const char *savings = pace_describe(&output->pace);
        log_info("%s: %s%s", output->name, savings ? "holding the pace with " : "at full quality",
                 savings ? savings : "");
        frames_set_rate(output);
        output->dirty = true;
    }
    output->phase = OUTPUT_IDLE;
    output->seen = output->seen || output->fresh;
    output->disturbed = false;
    output->failures = 0;
    output->resume_at = 0;
}

static int64_t frames_commit(struct output *output, int64_t now)
{
    struct screen *screen = &output->screen;
    struct kms_pipe *pipe = screen->pipe;
    int64_t due = cadence_commit_time(&output->cadence, output->aim);
    if (now < due)
        return due;
    bool flips = pipe->settled && kms_mode_equal(&screen->mode, &pipe->mode);
    if (kms_pipe_commit(pipe, &screen->mode, &screen->picture, &output->error)) {
        if (flips) {
            output->phase = OUTPUT_FLIPPING;
            return output->resume_at = now + FLIP_TIMEOUT;
        }
        frames_land(output);
        cadence_rest(&output->cadence);
        return now;
    }

    int code = output->error.code;
    if (pipe->device->lost)
        return now;
    if (!flips && code != EBUSY && code != EACCES)
        return frames_fall_back(output, code != ENOMEM, now);
    frames_complain(output, "setting the screen up again", now);
    if (!flips)
        output->stuck = true;
    return output->resume_at = flips ? now : now + BUSY_PAUSE;
}

// Returns whether the wait for the flip is over.
static bool frames_await_flip(struct output *output, int64_t now)
{
    struct kms_pipe *pipe = output->screen.pipe;
    if (pipe->flipping && now < output->resume_at)
        return false;
    // The loop may have been too busy to see the event.
    if (pipe->flipping)
        kms_pipes_dispatch(pipe->device);
    if (!pipe->flipping) {
        output->stuck = false;
        frames_land(output);
        return true;
    }
    error_set(&output->error, "a flip was never reported");
    frames_complain(output, "setting the screen up again", now);
    output->stuck = true;
    kms_pipe_unsettle(pipe);
    output->phase = OUTPUT_DRAWN;
    output->disturbed = true;
    return true;
}

static int64_t frames_keep_dark(struct output *output, int64_t now)
{
    if (!output->dark && now >= output->resume_at) {
        output_switch_off(output);
        output->resume_at = now + SECOND;
    }
    return output->dark ? NEVER : output->resume_at;
}

int64_t frames_step(struct output *output, int64_t now)
{
    bool hasty = output->hasty && output->stock->stage;
    output->hasty = false;
    if (!output->hours_known)
        return NEVER;
    if (output->closed)
        return frames_keep_dark(output, now);
    if (output->phase == OUTPUT_FLIPPING && !frames_await_flip(output, now))
        return output->resume_at;
    if (now < output->resume_at)
        return output->resume_at;
    if (output->phase == OUTPUT_DRAWN)
        return frames_commit(output, now);
    if (output->frame_limit && output->tally.frames >= output->frame_limit)
        return NEVER;
    int64_t next = frames_draw(output, hasty, now);
    return output->phase == OUTPUT_DRAWN ? frames_commit(output, clock_now()) : next;
}
