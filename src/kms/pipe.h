// The path to one screen: a connector, with a CRTC and a primary plane of its own.
#pragma once

#include "kms/connector.h"
#include "kms/device.h"
#include "kms/properties.h"

enum {
    KMS_MODIFIER_LIMIT = 64
};

struct kms_pipe {
    struct kms_device *device;
    struct kms_pipe *next;
    struct kms_object connector, crtc, plane; // the plane's id is 0 where the driver lists none
    uint32_t format;                          // a fourcc that the plane can show
    uint64_t modifiers[KMS_MODIFIER_LIMIT];   // with which it can show that
    unsigned modifier_count;
    drmModeAtomicReq *request;
    drmModeModeInfo mode;
    bool settled;       // `mode` is set and working, so the next commit can be a plain flip
    bool flipping;      // a flip's event is awaited
    uint32_t flip;      // numbers the flips, so that a late event is not taken for a later one's
    int64_t flipped_at; // CLOCK_MONOTONIC nanoseconds
};

struct kms_picture {
    uint32_t framebuffer;
    struct drm_mode_rect damage; // what the screen must take afresh
};

// Changes nothing on screen, and prefers the CRTC that already drives the connector.
struct kms_pipe *kms_pipe_create(struct kms_device *device, const struct kms_connector *connector,
                                 struct error *error);

// Leaves the screen as it is.
void kms_pipe_destroy(struct kms_pipe *pipe);

// Starts a flip and sets `flipping`. Where the mode is new or the pipe unsettled, it instead tests
// and sets the mode, and the picture is up when it returns. The error's code is the kernel's.
bool kms_pipe_commit(struct kms_pipe *pipe, const drmModeModeInfo *mode,
                     const struct kms_picture *picture, struct error *error);

// Gives up on any flip, and makes the next commit set everything again.
void kms_pipe_unsettle(struct kms_pipe *pipe);

// Stops the signal, so that the screen goes to standby.
bool kms_pipe_switch_off(struct kms_pipe *pipe, struct error *error);

// Reads the card's events, and clears `flipping` where a flip has landed.
void kms_pipes_dispatch(struct kms_device *device);
