// One display card, held as its master.
#pragma once

#include <limits.h>
#include <stdint.h>
#include <sys/types.h>

#include "base/error.h"

enum {
    KMS_RETIRED_LIMIT = 64
};

struct kms_device {
    char path[PATH_MAX];
    dev_t number;
    int fd; // never blocks; readable when kms_pipes_dispatch has work
    bool atomic, modifiers;
    bool lost; // unplugged, or another program is now its master: destroy it
    struct kms_pipe *pipes;
    struct gbm_device *gbm;
    uint32_t retired[KMS_RETIRED_LIMIT]; // framebuffers that live on only while they are shown
    size_t retired_count;
};

// The error says what to do. Its code is EOPNOTSUPP for a device that drives no screens, and
// EBUSY for one that has another master.
struct kms_device *kms_device_open(const char *path, struct error *error);

// Takes over the descriptor of an earlier process, and frees all that it left but the picture.
// The descriptor is closed on failure.
struct kms_device *kms_device_adopt(int fd, struct error *error);

// Destroy its pipes and surfaces first. The picture stays until the last copy of `fd` is closed.
void kms_device_destroy(struct kms_device *device);

// Asks the kernel whether it is still plugged in, and sets `lost` if not.
bool kms_device_is_there(struct kms_device *device);

// Made at the first call, which loads the GPU's driver.
struct gbm_device *kms_device_get_gbm(struct kms_device *device, struct error *error);
void kms_device_drop_gbm(struct kms_device *device);

// Removing a framebuffer that is being shown would switch its screen off. So it is retired, and a
// sweep removes those that have left the screen.
void kms_device_retire(struct kms_device *device, uint32_t framebuffer);
void kms_device_sweep(struct kms_device *device);
