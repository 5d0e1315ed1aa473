#include "daemon/screen.h"

#include <stdlib.h>
#include <string.h>

static void screen_take_connector(struct screen *screen, struct kms_connector *connector)
{
    free(screen->connector.modes);
    screen->connector = *connector;
    screen->fallback = (struct screen_fallback){0};
    connector->modes = NULL;
}

bool screen_init(struct screen *screen, struct kms_device *device, struct gpu *gpu,
                 struct kms_connector *connector, struct error *error)
{
    *screen = (struct screen){.gpu = gpu, .pipe = kms_pipe_create(device, connector, error)};
    screen_take_connector(screen, connector);
    return screen->pipe;
}

void screen_release(struct screen *screen)
{
    kms_surface_unlock(screen->surface);
    canvas_destroy(screen->canvas);
    kms_surface_destroy(screen->surface);
    screen->canvas = NULL;
    screen->surface = NULL;
}

void screen_finish(struct screen *screen)
{
    screen_release(screen);
    kms_pipe_destroy(screen->pipe);
    free(screen->connector.modes);
}

bool screen_relist(struct screen *screen, struct kms_connector *connector)
{
    const struct kms_connector *old = &screen->connector;
    if (old->mode_count == connector->mode_count &&
        memcmp(old->modes, connector->modes, old->mode_count * sizeof *old->modes) == 0)
        return false;
    screen_take_connector(screen, connector);
    return true;
}

static bool wish_equal(struct kms_mode_wish a, struct kms_mode_wish b)
{
    return a.width == b.width && a.height == b.height && a.refresh == b.refresh;
}

const drmModeModeInfo *screen_foresee(const struct screen *screen, struct kms_mode_wish wish)
{
    return kms_mode_choose(screen->connector.modes, screen->connector.mode_count, wish,
                           gpu_get_info(screen->gpu)->max_size,
                           wish_equal(wish, screen->wish) ? screen->fallback.rank : 0);
}

bool screen_choose_mode(struct screen *screen, struct kms_mode_wish wish, struct error *error)
{
    if (!wish_equal(wish, screen->wish))
        screen->fallback = (struct screen_fallback){0};
    screen->wish = wish;
    const drmModeModeInfo *mode = screen_foresee(screen, wish);
    if (!mode)
        return error_set(error, "every mode is beyond the %u pixels that the GPU can draw",
                         gpu_get_info(screen->gpu)->max_size);
    screen->mode = *mode;
    kms_mode_format(mode, screen->mode_name);
    return true;
}

bool screen_equip(struct screen *screen, uint32_t samples, bool depth, struct error *error)
{
    const struct canvas_spec old = screen->spec;
    const struct canvas_spec spec = {
        .width = screen->mode.hdisplay,
        .height = screen->mode.vdisplay,
        .samples = screen->fallback.no_samples ? 0 : samples,
        .depth = depth,
        .format = screen->pipe->format,
    };
    if (screen->canvas && spec.width == old.width && spec.height == old.height &&
        spec.samples == old.samples && spec.depth == old.depth)
        return true;

    // The old buffers go first, since a small board has no room for two sets.
    screen_release(screen);
    screen->spec = spec;
    screen->surface =
        kms_surface_create(screen->pipe, spec.width, spec.height, !screen->fallback.no_modifiers,
                           gpu_get_info(screen->gpu)->software, error);
    if (screen->surface)
        screen->canvas =
            canvas_create_window(screen->gpu, kms_surface_get_gbm(screen->surface), &spec, error);
    return screen->canvas;
}

bool screen_draw(struct screen *screen, struct stage *stage, const struct frame *frame,
                 struct canvas_report *report, struct error *error)
{
    if (!canvas_draw(screen->canvas, stage, frame, report, error))
        return false;
    struct rectangle changed = report->damage;
    struct drm_mode_rect damage = {changed.left, changed.top, changed.right, changed.bottom};
    return kms_surface_take(screen->surface, damage, &screen->picture, error);
}

void screen_land(struct screen *screen)
{
    kms_surface_land(screen->surface);
    screen->fallback.worked = true;
    screen->fallback.waited = false;
}

// There are never more than two buffers, so there is no step to fewer.
enum screen_retry screen_fall_back(struct screen *screen, bool refused)
{
    struct screen_fallback *fallback = &screen->fallback;
    screen_release(screen);
    if (!refused && screen->spec.samples) {
        fallback->no_samples = true;
    } else if (fallback->worked) {
        fallback->worked = false;
    } else if (!fallback->no_modifiers) {
        fallback->no_modifiers = true;
    } else if (!refused && !fallback->waited) {
        // A smaller mode is for good, so first give a passing shortage of memory time to pass.
        fallback->waited = true;
        return SCREEN_RETRY_SOON;
    } else {
        *fallback = (struct screen_fallback){.rank = fallback->rank + 1, .waited = !refused};
        if (!screen_foresee(screen, screen->wish)) {
            *fallback = (struct screen_fallback){0};
            return SCREEN_EXHAUSTED;
        }
    }
    return SCREEN_RETRY_NOW;
}
