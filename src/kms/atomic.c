#include <errno.h>

#include "kms/commit.h"

// The first failure sticks, so that building a request needs no checks.
struct request {
    struct kms_pipe *pipe;
    int fd;
    uint32_t blob;
    int code;
};

static struct request request_begin(struct kms_pipe *pipe)
{
    drmModeAtomicSetCursor(pipe->request, 0);
    return (struct request){.pipe = pipe, .fd = pipe->device->fd};
}

static void request_set(struct request *request, const struct kms_object *object,
                        enum kms_property property, uint64_t value)
{
    if (!request->code && drmModeAtomicAddProperty(request->pipe->request, object->id,
                                                   object->properties[property], value) < 0)
        request->code = object->properties[property] ? ENOMEM : EINVAL;
}

static void request_commit(struct request *request, uint32_t flags, void *tag)
{
    if (!request->code)
        request->code = -drmModeAtomicCommit(request->fd, request->pipe->request, flags, tag);
}

static int request_end(struct request *request)
{
    // The kernel keeps a blob for as long as the committed state uses it.
    if (request->blob)
        drmModeDestroyPropertyBlob(request->fd, request->blob);
    return request->code;
}

static void request_detach(struct request *request, uint32_t id, uint32_t type)
{
    struct kms_object object;
    if (!kms_object_read(&object, request->fd, id, type) ||
        object.values[KMS_CRTC_ID] != request->pipe->crtc.id)
        return;
    request_set(request, &object, KMS_CRTC_ID, 0);
    if (type == DRM_MODE_OBJECT_PLANE)
        request_set(request, &object, KMS_FB_ID, 0);
}

// The console or an earlier program may have left other connectors and planes on this CRTC.
static void request_detach_others(struct request *request)
{
    drmModeRes *resources = drmModeGetResources(request->fd);
    for (int i = 0; resources && i < resources->count_connectors; i++)
        if (resources->connectors[i] != request->pipe->connector.id)
            request_detach(request, resources->connectors[i], DRM_MODE_OBJECT_CONNECTOR);
    drmModeFreeResources(resources);

    drmModePlaneRes *planes = drmModeGetPlaneResources(request->fd);
    for (uint32_t i = 0; planes && i < planes->count_planes; i++)
        if (planes->planes[i] != request->pipe->plane.id)
            request_detach(request, planes->planes[i], DRM_MODE_OBJECT_PLANE);
    drmModeFreePlaneResources(planes);
}

static void request_fill_screen(struct request *request, const drmModeModeInfo *mode,
                                uint32_t framebuffer)
{
    const struct kms_object *plane = &request->pipe->plane;
    request_set(request, plane, KMS_FB_ID, framebuffer);
    request_set(request, plane, KMS_CRTC_ID, request->pipe->crtc.id);
    // The source is in 16.16 fixed point.
    request_set(request, plane, KMS_SRC_X, 0);
    request_set(request, plane, KMS_SRC_Y, 0);
    request_set(request, plane, KMS_SRC_W, (uint64_t)mode->hdisplay << 16);
    request_set(request, plane, KMS_SRC_H, (uint64_t)mode->vdisplay << 16);
    request_set(request, plane, KMS_CRTC_X, 0);
    request_set(request, plane, KMS_CRTC_Y, 0);
    request_set(request, plane, KMS_CRTC_W, mode->hdisplay);
    request_set(request, plane, KMS_CRTC_H, mode->vdisplay);
    // The console turns the plane for `video=...,rotate=180`; our pictures come ready turned.
    if (plane->properties[KMS_ROTATION])
        request_set(request, plane, KMS_ROTATION, DRM_MODE_ROTATE_0);
}

// The kernel leaves the signal alone where the mode is the one that is already set.
static int atomic_set_mode(struct kms_pipe *pipe, const drmModeModeInfo *mode, uint32_t framebuffer)
{
    struct request request = request_begin(pipe);
    request.code = -drmModeCreatePropertyBlob(request.fd, mode, sizeof *mode, &request.blob);
    request_detach_others(&request);
    request_set(&request, &pipe->connector, KMS_CRTC_ID, pipe->crtc.id);
    if (pipe->connector.properties[KMS_LINK_STATUS])
        request_set(&request, &pipe->connector, KMS_LINK_STATUS, DRM_MODE_LINK_STATUS_GOOD);
    request_set(&request, &pipe->crtc, KMS_MODE_ID, request.blob);
    request_set(&request, &pipe->crtc, KMS_ACTIVE, 1);
    request_fill_screen(&request, mode, framebuffer);
    request_commit(&request, DRM_MODE_ATOMIC_ALLOW_MODESET | DRM_MODE_ATOMIC_TEST_ONLY, NULL);
    request_commit(&request, DRM_MODE_ATOMIC_ALLOW_MODESET, NULL);
    return request_end(&request);
}

static int atomic_flip(struct kms_pipe *pipe, const struct kms_picture *picture, void *tag)
{
    struct request request = request_begin(pipe);
    const struct drm_mode_rect *damage = &picture->damage;
    request_set(&request, &pipe->plane, KMS_FB_ID, picture->framebuffer);
    // Damage is a hint: without it the driver takes the whole buffer.
    if (pipe->plane.properties[KMS_FB_DAMAGE_CLIPS] && damage->x1 < damage->x2 &&
        drmModeCreatePropertyBlob(request.fd, damage, sizeof *damage, &request.blob) == 0)
        request_set(&request, &pipe->plane, KMS_FB_DAMAGE_CLIPS, request.blob);
    request_commit(&request, DRM_MODE_ATOMIC_NONBLOCK | DRM_MODE_PAGE_FLIP_EVENT, tag);
    return request_end(&request);
}

static int atomic_switch_off(struct kms_pipe *pipe)
{
    struct request request = request_begin(pipe);
    request_detach_others(&request);
    request_detach(&request, pipe->connector.id, DRM_MODE_OBJECT_CONNECTOR);
    request_detach(&request, pipe->plane.id, DRM_MODE_OBJECT_PLANE);
    request_set(&request, &pipe->crtc, KMS_MODE_ID, 0);
    request_set(&request, &pipe->crtc, KMS_ACTIVE, 0);
    request_commit(&request, DRM_MODE_ATOMIC_ALLOW_MODESET, NULL);
    return request_end(&request);
}

const struct kms_committer kms_atomic = {atomic_set_mode, atomic_flip, atomic_switch_off};
