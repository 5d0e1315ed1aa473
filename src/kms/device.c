#include "kms/device.h"

#include <errno.h>
#include <fcntl.h>
#include <gbm.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xf86drm.h>
#include <xf86drmMode.h>

#include "base/file.h"
#include "kms/node.h"

static bool device_has_connectors(const struct kms_device *device)
{
    drmModeRes *resources = drmModeGetResources(device->fd);
    bool found = resources && resources->count_connectors > 0 && resources->count_crtcs > 0;
    drmModeFreeResources(resources);
    return found;
}

static bool device_set_up(struct kms_device *device, struct error *error)
{
    struct stat status;
    if (fstat(device->fd, &status) < 0 || !device_has_connectors(device)) {
        error_set(error, "%s has no connectors for a screen; `vitrine outputs` lists those that do",
                  device->path);
        error->code = EOPNOTSUPP;
        return false;
    }
    device->number = status.st_rdev;
    if (!drmIsMaster(device->fd) && drmSetMaster(device->fd) != 0) {
        error_set(error,
                  "another program is using %s; stop the desktop or the other Vitrine, or "
                  "change to a text console with Ctrl+Alt+F3",
                  device->path);
        error->code = EBUSY;
        return false;
    }
    uint64_t modifiers = 0;
    drmSetClientCap(device->fd, DRM_CLIENT_CAP_UNIVERSAL_PLANES, 1);
    device->atomic = drmSetClientCap(device->fd, DRM_CLIENT_CAP_ATOMIC, 1) == 0;
    device->modifiers =
        drmGetCap(device->fd, DRM_CAP_ADDFB2_MODIFIERS, &modifiers) == 0 && modifiers;
    return true;
}

static struct kms_device *device_create(int fd, const char *path, struct error *error)
{
    struct kms_device *device = calloc(1, sizeof *device);
    if (!device) {
        close(fd);
        error_set_errno(error, ENOMEM, "cannot use %s", path);
        return NULL;
    }
    device->fd = fd;
    snprintf(device->path, sizeof device->path, "%s", path);
    if (device_set_up(device, error))
        return device;
    kms_device_destroy(device);
    return NULL;
}

struct kms_device *kms_device_open(const char *path, struct error *error)
{
    int fd = kms_node_open(path, error);
    return fd < 0 ? NULL : device_create(fd, path, error);
}

// Buffer handles belong to the open file, so they outlived the process that made them. They cannot
// be listed, but the kernel always gives out the lowest free one.
static void device_close_handles(const struct kms_device *device)
{
    const uint32_t longest_gap = 4096;
    for (uint32_t handle = 1, last = 0; handle - last <= longest_gap; handle++)
        if (drmCloseBufferHandle(device->fd, handle) == 0)
            last = handle;
}

struct kms_device *kms_device_adopt(int fd, struct error *error)
{
    char *path = drmGetDeviceNameFromFd2(fd);
    // systemd sets the blocking mode of what it hands over.
    fcntl(fd, F_SETFL, O_NONBLOCK);
    struct kms_device *device = device_create(fd, path ? path : "the stored device", error);
    free(path);
    if (!device)
        return NULL;

    device_close_handles(device);
    drmModeRes *resources = drmModeGetResources(fd);
    for (int i = 0; resources && i < resources->count_fbs; i++)
        kms_device_retire(device, resources->fbs[i]);
    drmModeFreeResources(resources);
    kms_device_sweep(device);
    return device;
}

void kms_device_destroy(struct kms_device *device)
{
    if (!device)
        return;
    kms_device_drop_gbm(device);
    file_close(&device->fd);
    free(device);
}

bool kms_device_is_there(struct kms_device *device)
{
    uint64_t value = 0;
    device->lost |= drmGetCap(device->fd, DRM_CAP_DUMB_BUFFER, &value) != 0 && errno == ENODEV;
    return !device->lost;
}

struct gbm_device *kms_device_get_gbm(struct kms_device *device, struct error *error)
{
    if (!device->gbm)
        device->gbm = gbm_create_device(device->fd);
    if (!device->gbm)
        error_set(error, "Mesa has no driver for %s; install libgl1-mesa-dri", device->path);
    return device->gbm;
}

void kms_device_drop_gbm(struct kms_device *device)
{
    if (device->gbm)
        gbm_device_destroy(device->gbm);
    device->gbm = NULL;
}

void kms_device_retire(struct kms_device *device, uint32_t framebuffer)
{
    if (device->retired_count == KMS_RETIRED_LIMIT)
        kms_device_sweep(device);
    if (device->retired_count < KMS_RETIRED_LIMIT)
        device->retired[device->retired_count++] = framebuffer;
    else
        drmModeRmFB(device->fd, framebuffer);
}

static bool device_shows(const struct kms_device *device, const drmModeRes *resources,
                         uint32_t framebuffer)
{
    bool shown = false;
    for (int i = 0; i < resources->count_crtcs && !shown; i++) {
        drmModeCrtc *crtc = drmModeGetCrtc(device->fd, resources->crtcs[i]);
        shown = crtc && crtc->buffer_id == framebuffer;
        drmModeFreeCrtc(crtc);
    }
    return shown;
}

void kms_device_sweep(struct kms_device *device)
{
    drmModeRes *resources = device->retired_count ? drmModeGetResources(device->fd) : NULL;
    if (!resources)
        return;
    size_t kept = 0;
    for (size_t i = 0; i < device->retired_count; i++) {
        if (device_shows(device, resources, device->retired[i]))
            device->retired[kept++] = device->retired[i];
        else
            drmModeRmFB(device->fd, device->retired[i]);
    }
    device->retired_count = kept;
    drmModeFreeResources(resources);
}
