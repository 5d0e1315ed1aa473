// The Unix socket behind status, screenshot and apply. No client can stall the loop.
#pragma once

#include "daemon/content/content.h"
#include "play/frame.h"

enum {
    CONTROL_OUTPUTS = 16
};

struct output_status {
    char name[32];        // "HDMI-A-1"
    char mode[32];        // "1920x1080@60"
    const char *state;    // "on", "closed", "failed" and so on
    const char *pace;     // what was given up to hold the pace, or NULL
    const char *renderer; // the GL renderer
    bool software;
    uint64_t frames, missed;
    double frame_mean_ms, frame_worst_ms; // of recent frames
    // What it shows now, from which a screenshot is drawn. `show` is NULL when it is dark.
    struct show *show;
    struct frame frame;
    uint32_t width, height, samples; // of the buffer
};

struct display_status {
    const char *problem;  // why no screen is on, or NULL
    const char *warning;  // names the [display NAME] sections that match no connector, or NULL
    const char *renderer; // of the first output or, with none, of what draws off screen
    bool software;
    struct output_status outputs[CONTROL_OUTPUTS];
    size_t output_count;
};

struct control_listener {
    // The pointers that it fills in last until the loop goes on.
    void (*describe)(void *data, struct display_status *status);
    void *data;
};

struct control *control_create(sd_event *loop, struct content *content,
                               struct control_listener listener, struct error *error);
void control_destroy(struct control *control);
