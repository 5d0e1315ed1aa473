// The two ways to talk to a driver. Each function returns 0 or an errno value.
#pragma once

#include "kms/pipe.h"

struct kms_committer {
    int (*set_mode)(struct kms_pipe *pipe, const drmModeModeInfo *mode, uint32_t framebuffer);
    int (*flip)(struct kms_pipe *pipe, const struct kms_picture *picture, void *tag);
    int (*switch_off)(struct kms_pipe *pipe);
};

extern const struct kms_committer kms_atomic, kms_legacy;
