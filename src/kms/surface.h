// The buffers that one screen's frames are drawn into, each with one framebuffer id for life.
#pragma once

#include "kms/pipe.h"

// Without `modifiers`, or where GBM refuses them, the driver picks the layout by itself.
// `software` says that the CPU will draw on it.
struct kms_surface *kms_surface_create(const struct kms_pipe *pipe, uint32_t width, uint32_t height,
                                       bool modifiers, bool software, struct error *error);

// Gives back the buffers that it holds. Mesa keeps its account of them in the EGL surface, so this
// must come before that is destroyed, and nothing may be drawn after it.
void kms_surface_unlock(struct kms_surface *surface);

// Unlock it, and then destroy what draws on it, first. A buffer that is on screen stays there until
// it is replaced.
void kms_surface_destroy(struct kms_surface *surface);

struct gbm_surface *kms_surface_get_gbm(const struct kms_surface *surface);

// Takes the frame that was just swapped. `damage` is what differs from the frame before.
bool kms_surface_take(struct kms_surface *surface, struct drm_mode_rect damage,
                      struct kms_picture *picture, struct error *error);

// Says that the frame last taken is on screen, so that the one before can be drawn over.
void kms_surface_land(struct kms_surface *surface);
