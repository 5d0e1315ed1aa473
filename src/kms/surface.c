#include "kms/surface.h"

#include <drm_fourcc.h>
#include <errno.h>
#include <gbm.h>
#include <stdlib.h>
#include <sys/param.h>

// It lives as long as its gbm_bo, which Mesa may free at any swap.
struct buffer {
    struct kms_surface *surface;
    struct buffer *next;
    uint32_t framebuffer;
    struct drm_mode_rect stale; // what has changed since it was last on screen
    void *mapping;              // or NULL
};

struct kms_surface {
    struct kms_device *device;
    struct gbm_surface *gbm;
    bool explicit_layout;
    bool software;
    struct buffer *buffers;
    struct gbm_bo *shown, *taken;
};

struct kms_surface *kms_surface_create(const struct kms_pipe *pipe, uint32_t width, uint32_t height,
                                       bool modifiers, bool software, struct error *error)
{
    struct gbm_device *gbm = kms_device_get_gbm(pipe->device, error);
    if (!gbm)
        return NULL;
    struct kms_surface *surface = calloc(1, sizeof *surface);
    if (surface) {
        surface->device = pipe->device;
        surface->software = software;
        if (modifiers && pipe->modifier_count)
            surface->gbm = gbm_surface_create_with_modifiers(gbm, width, height, pipe->format,
                                                             pipe->modifiers, pipe->modifier_count);
        surface->explicit_layout = surface->gbm;
        if (!surface->gbm)
            surface->gbm = gbm_surface_create(gbm, width, height, pipe->format,
                                              GBM_BO_USE_SCANOUT | GBM_BO_USE_RENDERING);
        if (surface->gbm)
            return surface;
    }
    error_set_errno(error, errno, "cannot make a %ux%u surface", width, height);
    free(surface);
    return NULL;
}

static void surface_release(struct kms_surface *surface, struct gbm_bo **bo)
{
    if (*bo)
        gbm_surface_release_buffer(surface->gbm, *bo);
    *bo = NULL;
}

void kms_surface_unlock(struct kms_surface *surface)
{
    if (!surface)
        return;
    surface_release(surface, &surface->shown);
    surface_release(surface, &surface->taken);
}

void kms_surface_destroy(struct kms_surface *surface)
{
    if (!surface)
        return;
    gbm_surface_destroy(surface->gbm);
    // EGL owns the buffers, and may not have freed them yet.
    for (struct buffer *buffer = surface->buffers; buffer; buffer = buffer->next) {
        kms_device_retire(surface->device, buffer->framebuffer);
        buffer->surface = NULL;
    }
    kms_device_sweep(surface->device);
    free(surface);
}

struct gbm_surface *kms_surface_get_gbm(const struct kms_surface *surface)
{
    return surface->gbm;
}

static void buffer_destroy(struct gbm_bo *bo, void *data)
{
    struct buffer *buffer = data;
    if (buffer->mapping)
        gbm_bo_unmap(bo, buffer->mapping);
    if (buffer->surface) {
        struct buffer **link = &buffer->surface->buffers;
        while (*link != buffer)
            link = &(*link)->next;
        *link = buffer->next;
        kms_device_retire(buffer->surface->device, buffer->framebuffer);
    }
    free(buffer);
}

// Returns 0 or an errno value.
static int surface_add_framebuffer(const struct kms_surface *surface, struct gbm_bo *bo,
                                   uint32_t *id)
{
    uint32_t handles[4] = {0};
    uint32_t strides[4] = {0};
    uint32_t offsets[4] = {0};
    uint64_t modifiers[4] = {0};
    uint64_t modifier = gbm_bo_get_modifier(bo);
    for (int i = 0; i < MIN(gbm_bo_get_plane_count(bo), 4); i++) {
        handles[i] = gbm_bo_get_handle_for_plane(bo, i).u32;
        strides[i] = gbm_bo_get_stride_for_plane(bo, i);
        offsets[i] = gbm_bo_get_offset(bo, i);
        modifiers[i] = modifier;
    }
    int fd = surface->device->fd;
    uint32_t width = gbm_bo_get_width(bo);
    uint32_t height = gbm_bo_get_height(bo);
    uint32_t format = gbm_bo_get_format(bo);
    if (surface->device->modifiers && modifier != DRM_FORMAT_MOD_INVALID) {
        int code = -drmModeAddFB2WithModifiers(fd, width, height, format, handles, strides, offsets,
                                               modifiers, id, DRM_MODE_FB_MODIFIERS);
        // Told nothing, the kernel would show a layout that we chose as if it were linear.
        if (!code || (surface->explicit_layout && modifier != DRM_FORMAT_MOD_LINEAR))
            return code;
    }
    return -drmModeAddFB2(fd, width, height, format, handles, strides, offsets, id, 0);
}

static struct buffer *surface_get_buffer(struct kms_surface *surface, struct gbm_bo *bo,
                                         struct error *error)
{
    struct buffer *buffer = gbm_bo_get_user_data(bo);
    // Unless something else holds a mapping, Mesa's software renderer maps the buffer anew for each
    // frame and faults every page in again. This waits for its second turn, to spare the start.
    if (buffer && surface->software && !buffer->mapping)
        gbm_bo_map(bo, 0, 0, 1, 1, GBM_BO_TRANSFER_READ, &(uint32_t){0}, &buffer->mapping);
    if (buffer)
        return buffer;
    buffer = calloc(1, sizeof *buffer);
    int code = buffer ? surface_add_framebuffer(surface, bo, &buffer->framebuffer) : ENOMEM;
    if (code) {
        error_set_errno(error, code, "the driver refused a buffer");
        free(buffer);
        return NULL;
    }
    buffer->surface = surface;
    buffer->stale.x2 = (int32_t)gbm_bo_get_width(bo);
    buffer->stale.y2 = (int32_t)gbm_bo_get_height(bo);
    buffer->next = surface->buffers;
    surface->buffers = buffer;
    gbm_bo_set_user_data(bo, buffer, buffer_destroy);
    return buffer;
}

static struct drm_mode_rect damage_join(struct drm_mode_rect a, struct drm_mode_rect b)
{
    if (a.x1 >= a.x2 || a.y1 >= a.y2)
        return b;
    if (b.x1 >= b.x2 || b.y1 >= b.y2)
        return a;
    return (struct drm_mode_rect){MIN(a.x1, b.x1), MIN(a.y1, b.y1), MAX(a.x2, b.x2),
                                  MAX(a.y2, b.y2)};
}

bool kms_surface_take(struct kms_surface *surface, struct drm_mode_rect damage,
                      struct kms_picture *picture, struct error *error)
{
    surface_release(surface, &surface->taken);
    surface->taken = gbm_surface_lock_front_buffer(surface->gbm);
    if (!surface->taken)
        return error_set_errno(error, ENOMEM, "cannot take the frame that was drawn");
    struct buffer *taken = surface_get_buffer(surface, surface->taken, error);
    if (!taken)
        return false;

    // Virtual GPUs keep a copy of each buffer, and older kernels update it only where damaged. So
    // the damage must reach back to this buffer's last turn, not only to the last frame.
    for (struct buffer *buffer = surface->buffers; buffer; buffer = buffer->next)
        buffer->stale = damage_join(buffer->stale, damage);
    *picture = (struct kms_picture){taken->framebuffer, taken->stale};
    taken->stale = (struct drm_mode_rect){0};
    return true;
}

void kms_surface_land(struct kms_surface *surface)
{
    if (!surface->taken)
        return;
    surface_release(surface, &surface->shown);
    surface->shown = surface->taken;
    surface->taken = NULL;
}
