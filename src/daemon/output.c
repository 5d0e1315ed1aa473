#include "daemon/output.h"

#include <errno.h>
#include <stdlib.h>

#include "base/log.h"

struct output *output_create(struct kms_device *device, struct gpu *gpu, const struct stock *stock,
                             struct kms_connector *connector, struct error *error)
{
    struct output *output = calloc(1, sizeof *output);
    if (!output) {
        error_set_errno(error, ENOMEM, "cannot use the connector");
        return NULL;
    }
    output->name = output->screen.connector.name;
    output->stock = stock;
    output->resized = true;
    if (screen_init(&output->screen, device, gpu, connector, error))
        return output;
    output_destroy(output);
    return NULL;
}

void output_destroy(struct output *output)
{
    if (!output)
        return;
    screen_finish(&output->screen);
    free(output);
}

// Drops the frame in hand. The next one gets new buffers and sets the mode.
static void output_restart(struct output *output)
{
    kms_pipe_unsettle(output->screen.pipe);
    screen_release(&output->screen);
    cadence_rest(&output->cadence);
    output->phase = OUTPUT_IDLE;
    output->planned = false;
    output->resume_at = 0;
    output->stuck = false;
}

void output_switch_off(struct output *output)
{
    struct error error;
    output_restart(output);
    output->dark = kms_pipe_switch_off(output->screen.pipe, &error);
    output->announced[0] = '\0';
    if (!output->dark)
        log_debug("%s: %s", output->name, error.text);
}

void output_reconnect(struct output *output, struct kms_connector *connector)
{
    bool relisted = screen_relist(&output->screen, connector);
    if (connector->link_bad && !output->closed)
        log_warning("%s: the link to the screen failed; setting it up again", output->name);
    if (relisted || connector->link_bad || output->failures)
        output_restart(output);
    output->resized = output->resized || relisted;
}

static struct schedule output_foresee_schedule(const struct output *output, const struct show *show)
{
    struct schedule schedule = output->schedule;
    if (show != schedule.show)
        schedule_carry(&schedule, show, show_find_display(show, output->name), output->aim);
    return schedule;
}

void output_set_show(struct output *output, const struct show *show, int64_t epoch, int64_t now)
{
    if (output->schedule.show) {
        output->schedule = output_foresee_schedule(output, show);
    } else {
        schedule_start(&output->schedule, show, show_find_display(show, output->name), epoch, now);
        output->aim = now;
    }
    // Scenes have new numbers, and a screenshot may ask for this frame before the next is drawn.
    output->frame.moment = schedule_moment(&output->schedule, output->aim);
    output->frame.rotate = output->schedule.display->rotate;
    output->screen.fallback.no_samples = false;
    output->planned = output->fresh = output->seen = output->hours_known = false;
    if (output->failures)
        output->resume_at = 0;
}

void output_set_closed(struct output *output, bool closed, int64_t epoch, int64_t now)
{
    if (closed == output->closed)
        return;
    log_info("%s: %s", output->name, closed ? "closed, so switching off" : "open again");
    output->closed = closed;
    output->dark = false;
    output->resume_at = 0;
    output->aim = now;
    if (!closed)
        schedule_start(&output->schedule, output->schedule.show, output->schedule.display, epoch,
                       now);
}

struct kms_mode_wish output_get_wish(const struct show_display *display)
{
    return (struct kms_mode_wish){display->width, display->height, display->refresh};
}

bool output_foresee_size(const struct output *output, const struct show *show,
                         struct show_size *size)
{
    static const struct show_display automatic = {0};
    const struct show_display *display = show ? show_find_display(show, output->name) : &automatic;
    const drmModeModeInfo *mode = screen_foresee(&output->screen, output_get_wish(display));
    if (mode)
        *size = display->rotate % 180 ? (struct show_size){mode->vdisplay, mode->hdisplay}
                                      : (struct show_size){mode->hdisplay, mode->vdisplay};
    return mode;
}

size_t output_list_needs(const struct output *output, const struct show *show, bool thrifty,
                         uint32_t scenes[SCHEDULE_SCENES])
{
    if (output->closed || !output->schedule.show)
        return 0;
    struct schedule schedule = output_foresee_schedule(output, show);
    return schedule_list_needs(&schedule, output->aim, thrifty, scenes);
}

bool output_is_active(const struct output *output)
{
    return !output->closed && !output->failures;
}
