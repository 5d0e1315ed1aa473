#include "kms/pipe.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xf86drm.h>

#include "base/clock.h"
#include "kms/commit.h"
#include "kms/mode.h"
#include "kms/route.h"

struct kms_pipe *kms_pipe_create(struct kms_device *device, const struct kms_connector *connector,
                                 struct error *error)
{
    struct kms_pipe *pipe = calloc(1, sizeof *pipe);
    if (pipe) {
        pipe->device = device;
        pipe->request = drmModeAtomicAlloc();
        // An adopted descriptor may still deliver an event of the last process's numbering.
        pipe->flip = (uint32_t)clock_now();
    }
    if (!pipe || !pipe->request) {
        error_set_errno(error, ENOMEM, "cannot use the connector");
    } else if (kms_route_find(pipe, connector, error)) {
        pipe->next = device->pipes;
        device->pipes = pipe;
        return pipe;
    }
    kms_pipe_destroy(pipe);
    return NULL;
}

void kms_pipe_destroy(struct kms_pipe *pipe)
{
    if (!pipe)
        return;
    struct kms_pipe **link = &pipe->device->pipes;
    while (*link && *link != pipe)
        link = &(*link)->next;
    if (*link)
        *link = pipe->next;
    drmModeAtomicFree(pipe->request);
    free(pipe);
}

static const struct kms_committer *pipe_get_committer(const struct kms_pipe *pipe)
{
    return pipe->device->atomic ? &kms_atomic : &kms_legacy;
}

static bool pipe_fail(struct kms_pipe *pipe, int code, const char *what, struct error *error)
{
    struct kms_device *device = pipe->device;
    kms_pipe_unsettle(pipe);
    if (code == ENODEV || (code == EACCES && drmSetMaster(device->fd) != 0))
        device->lost = true;
    return error_set_errno(error, code, "the driver refused %s", what);
}

static bool pipe_set_mode(struct kms_pipe *pipe, const drmModeModeInfo *mode, uint32_t framebuffer,
                          struct error *error)
{
    int code = pipe_get_committer(pipe)->set_mode(pipe, mode, framebuffer);
    if (code)
        return pipe_fail(pipe, code, "the mode", error);
    pipe->mode = *mode;
    pipe->settled = true;
    pipe->flipped_at = clock_now();
    kms_device_sweep(pipe->device);
    return true;
}

bool kms_pipe_commit(struct kms_pipe *pipe, const drmModeModeInfo *mode,
                     const struct kms_picture *picture, struct error *error)
{
    if (!pipe->settled || !kms_mode_equal(mode, &pipe->mode))
        return pipe_set_mode(pipe, mode, picture->framebuffer, error);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): libdrm takes the event's 64-bit tag as a pointer.
    void *tag = (void *)(uintptr_t)++pipe->flip;
    int code = pipe_get_committer(pipe)->flip(pipe, picture, tag);
    // EBUSY can mean a plane with no framebuffer, which no retry mends. Setting the same mode again
    // mends that, waits for any flip that is still pending, and does not show.
    if (code)
        return pipe_fail(pipe, code, "a flip", error);
    pipe->flipping = true;
    return true;
}

void kms_pipe_unsettle(struct kms_pipe *pipe)
{
    pipe->settled = false;
    pipe->flipping = false;
}

bool kms_pipe_switch_off(struct kms_pipe *pipe, struct error *error)
{
    kms_pipe_unsettle(pipe);
    int code = pipe_get_committer(pipe)->switch_off(pipe);
    kms_device_sweep(pipe->device);
    return !code || pipe_fail(pipe, code, "to switch the screen off", error);
}

static void pipes_land(struct kms_device *device, const struct drm_event_vblank *event)
{
    for (struct kms_pipe *pipe = device->pipes; pipe; pipe = pipe->next) {
        if (!pipe->flipping || pipe->crtc.id != event->crtc_id || pipe->flip != event->user_data)
            continue;
        pipe->flipping = false;
        pipe->flipped_at = event->tv_sec * SECOND + event->tv_usec * MICROSECOND;
        kms_device_sweep(device);
    }
}

// drmHandleEvent gives its handlers no context but the event's tag, and a pointer in that would
// dangle once the pipe, or the process, has gone.
void kms_pipes_dispatch(struct kms_device *device)
{
    char events[1024];
    ssize_t size = read(device->fd, events, sizeof events);
    if (size < 0 && errno != EAGAIN && errno != EINTR)
        device->lost = true;
    struct drm_event_vblank event;
    for (size_t at = 0; size > 0 && at + sizeof event <= (size_t)size; at += event.base.length) {
        memcpy(&event, events + at, sizeof event);
        if (event.base.length < sizeof event.base)
            break;
        if (event.base.type == DRM_EVENT_FLIP_COMPLETE)
            pipes_land(device, &event);
    }
}
