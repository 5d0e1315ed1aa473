#include "kms/route.h"

#include <drm_fourcc.h>
#include <errno.h>

#include "base/memory.h"

static bool route_is_taken(const struct kms_device *device, uint32_t id)
{
    for (const struct kms_pipe *pipe = device->pipes; pipe; pipe = pipe->next)
        if (pipe->crtc.id == id || pipe->plane.id == id)
            return true;
    return false;
}

// Best is the connector's own, which needs no modeset; then one that drives nothing else.
static int route_rate_crtc(int fd, const struct kms_connector *connector, uint32_t id)
{
    if (id == connector->crtc)
        return 3;
    drmModeCrtc *crtc = drmModeGetCrtc(fd, id);
    int rating = crtc && !crtc->mode_valid ? 2 : 1;
    drmModeFreeCrtc(crtc);
    return rating;
}

// Returns the CRTC's bit in masks of possible ones, or 0.
static uint32_t route_find_crtc(struct kms_pipe *pipe, const struct kms_connector *connector)
{
    int fd = pipe->device->fd;
    drmModeRes *resources = drmModeGetResources(fd);
    uint32_t bit = 0;
    int best = 0;
    for (int i = 0; resources && i < resources->count_crtcs && i < 32; i++) {
        uint32_t id = resources->crtcs[i];
        if (!(connector->possible_crtcs & 1U << i) || route_is_taken(pipe->device, id))
            continue;
        int rating = route_rate_crtc(fd, connector, id);
        if (rating > best && kms_object_read(&pipe->crtc, fd, id, DRM_MODE_OBJECT_CRTC)) {
            best = rating;
            bit = 1U << i;
        }
    }
    drmModeFreeResources(resources);
    return bit;
}

static uint32_t route_choose_format(const drmModePlane *plane)
{
    static const uint32_t formats[] = {DRM_FORMAT_XRGB8888, DRM_FORMAT_XBGR8888,
                                       DRM_FORMAT_ARGB8888, DRM_FORMAT_RGB565};
    for (size_t i = 0; i < LENGTH(formats); i++)
        for (uint32_t j = 0; j < plane->count_formats; j++)
            if (plane->formats[j] == formats[i])
                return formats[i];
    return formats[0];
}

static void route_find_plane(struct kms_pipe *pipe, uint32_t crtc_bit)
{
    int fd = pipe->device->fd;
    drmModePlaneRes *planes = drmModeGetPlaneResources(fd);
    int best = 0;
    for (uint32_t i = 0; planes && i < planes->count_planes; i++) {
        drmModePlane *plane = drmModeGetPlane(fd, planes->planes[i]);
        if (!plane)
            continue;
        // A plane cannot go straight from one CRTC to another.
        int rating = plane->crtc_id == pipe->crtc.id ? 2 : plane->crtc_id == 0;
        struct kms_object object;
        if (rating > best && (plane->possible_crtcs & crtc_bit) &&
            !route_is_taken(pipe->device, plane->plane_id) &&
            kms_object_read(&object, fd, plane->plane_id, DRM_MODE_OBJECT_PLANE) &&
            object.values[KMS_TYPE] == DRM_PLANE_TYPE_PRIMARY) {
            best = rating;
            pipe->plane = object;
            pipe->format = route_choose_format(plane);
        }
        drmModeFreePlane(plane);
    }
    drmModeFreePlaneResources(planes);
}

static void route_read_modifiers(struct kms_pipe *pipe)
{
    uint32_t id = (uint32_t)pipe->plane.values[KMS_IN_FORMATS];
    drmModePropertyBlobRes *blob =
        pipe->device->modifiers && id ? drmModeGetPropertyBlob(pipe->device->fd, id) : NULL;
    drmModeFormatModifierIterator pair = {0};
    while (blob && pipe->modifier_count < KMS_MODIFIER_LIMIT &&
           drmModeFormatModifierBlobIterNext(blob, &pair))
        if (pair.fmt == pipe->format && pair.mod != DRM_FORMAT_MOD_INVALID)
            pipe->modifiers[pipe->modifier_count++] = pair.mod;
    drmModeFreePropertyBlob(blob);
}

bool kms_route_find(struct kms_pipe *pipe, const struct kms_connector *connector,
                    struct error *error)
{
    if (!kms_object_read(&pipe->connector, pipe->device->fd, connector->id,
                         DRM_MODE_OBJECT_CONNECTOR))
        return error_set_errno(error, errno, "cannot read the connector");
    pipe->format = DRM_FORMAT_XRGB8888;
    uint32_t crtc_bit = route_find_crtc(pipe, connector);
    if (crtc_bit)
        route_find_plane(pipe, crtc_bit);
    if (!crtc_bit || (pipe->device->atomic && !pipe->plane.id))
        return error_set(error, "%s can drive no more screens; unplug another one",
                         pipe->device->path);
    route_read_modifiers(pipe);
    return true;
}
