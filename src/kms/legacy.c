// For drivers that have no atomic commits.
#include "kms/commit.h"

static int legacy_set_mode(struct kms_pipe *pipe, const drmModeModeInfo *mode, uint32_t framebuffer)
{
    drmModeModeInfo copy = *mode;
    // A desktop may have left its pointer behind.
    drmModeSetCursor(pipe->device->fd, pipe->crtc.id, 0, 0, 0);
    return -drmModeSetCrtc(pipe->device->fd, pipe->crtc.id, framebuffer, 0, 0, &pipe->connector.id,
                           1, &copy);
}

static int legacy_flip(struct kms_pipe *pipe, const struct kms_picture *picture, void *tag)
{
    return -drmModePageFlip(pipe->device->fd, pipe->crtc.id, picture->framebuffer,
                            DRM_MODE_PAGE_FLIP_EVENT, tag);
}

static int legacy_switch_off(struct kms_pipe *pipe)
{
    return -drmModeSetCrtc(pipe->device->fd, pipe->crtc.id, 0, 0, 0, NULL, 0, NULL);
}

const struct kms_committer kms_legacy = {legacy_set_mode, legacy_flip, legacy_switch_off};
