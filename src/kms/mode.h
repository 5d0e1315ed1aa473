// Which of a screen's modes to try first.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <xf86drmMode.h>

enum {
    KMS_MODE_NAME_SIZE = 32
};

// Zeros leave the choice open.
struct kms_mode_wish {
    uint32_t width, height;
    float refresh;
};

// Hertz; fields a second for an interlaced mode.
double kms_mode_refresh(const drmModeModeInfo *mode);

// "1920x1080@60", "1920x1080@59.94" or "720x480i@59.94".
void kms_mode_format(const drmModeModeInfo *mode, char name[KMS_MODE_NAME_SIZE]);

// Whether they have the same timing.
bool kms_mode_equal(const drmModeModeInfo *a, const drmModeModeInfo *b);

bool kms_mode_grants(const drmModeModeInfo *mode, struct kms_mode_wish wish);

// The mode that comes `rank` places after the best, or NULL past the last. Best is what was wished
// for, then progressive, smooth and native. Those with a side over `max_size` are left out.
const drmModeModeInfo *kms_mode_choose(const drmModeModeInfo *modes, size_t count,
                                       struct kms_mode_wish wish, uint32_t max_size, size_t rank);
