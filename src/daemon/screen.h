// The mode, buffers and canvas of one connector, and what to settle for when they cannot be had.
#pragma once

#include "kms/mode.h"
#include "kms/surface.h"
#include "render/canvas.h"

struct screen {
    struct gpu *gpu;
    struct kms_connector connector;
    struct kms_pipe *pipe;
    struct kms_mode_wish wish;
    struct screen_fallback {
        size_t rank; // of the mode
        bool no_samples, no_modifiers;
        bool worked; // this set-up has shown a frame
        bool waited;
    } fallback;

    drmModeModeInfo mode; // all zeros while none is chosen
    char mode_name[KMS_MODE_NAME_SIZE];
    struct canvas_spec spec;
    struct kms_surface *surface;
    struct canvas *canvas;
    struct kms_picture picture; // the frame last drawn
};

// Takes the connector's modes. Finish the screen also after a failure.
bool screen_init(struct screen *screen, struct kms_device *device, struct gpu *gpu,
                 struct kms_connector *connector, struct error *error);

// The picture stays up.
void screen_finish(struct screen *screen);

// Takes the modes of a fresh probe if they are new, and returns whether they were.
bool screen_relist(struct screen *screen, struct kms_connector *connector);

// The mode that a wish would get, or NULL.
const drmModeModeInfo *screen_foresee(const struct screen *screen, struct kms_mode_wish wish);

// Sets `mode`.
bool screen_choose_mode(struct screen *screen, struct kms_mode_wish wish, struct error *error);

// Makes new buffers, unless those it has suit the mode and these.
bool screen_equip(struct screen *screen, uint32_t samples, bool depth, struct error *error);

// Draws `picture`.
bool screen_draw(struct screen *screen, struct stage *stage, const struct frame *frame,
                 struct canvas_report *report, struct error *error);

// Says that `picture` is on screen.
void screen_land(struct screen *screen);

// Frees the buffers. The picture stays up.
void screen_release(struct screen *screen);

enum screen_retry {
    SCREEN_RETRY_NOW,
    SCREEN_RETRY_SOON,
    SCREEN_EXHAUSTED, // it will start again from the best
};

// After a failure to draw, or with `refused` to set the mode: frees the buffers and asks for less.
enum screen_retry screen_fall_back(struct screen *screen, bool refused);
