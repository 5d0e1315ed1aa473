// One connected screen, playing its playlist at its own pace. These functions only change what it
// should show; frames_step alone draws and flips.
#pragma once

#include "daemon/screen.h"
#include "daemon/stock.h"
#include "daemon/tally.h"
#include "play/cadence.h"
#include "play/gesture.h"
#include "play/pace.h"
#include "show/request.h"

enum output_phase {
    OUTPUT_IDLE,
    OUTPUT_DRAWN,
    OUTPUT_FLIPPING,
};

struct output {
    const char *name;
    struct screen screen;
    const struct stock *stock; // its card's
    uint64_t frame_limit;      // flips to make even of a still scene, and then stop; 0 for none

    struct schedule schedule; // its `show` is NULL until there is one
    struct visit visit;
    struct gesture gesture;
    struct cadence cadence;
    struct pace pace;
    struct tally tally;

    enum output_phase phase;
    int64_t aim;        // when the frame in hand will be seen
    struct frame frame; // the last one drawn
    double repainted;   // the share of the buffer that it wrote
    int64_t resume_at;  // the end of a pause after a failure, or of the wait for a flip
    bool planned;       // the mode and what follows from it are chosen, for this show
    bool depth;
    uint32_t samples;
    bool hasty;     // draw the next frame at once, uploading what it needs unproved
    bool dirty;     // draw, whether or not anything has moved
    bool fresh;     // the frame in hand is of the present show
    bool seen;      // such a frame has reached the screen
    bool resized;   // set when output_foresee_size may give something new
    bool disturbed; // set by whoever took time from this frame, so that the pace ignores it

    bool hours_known; // cleared when `closed` must be worked out again
    int64_t hours_until;
    bool closed, dark;

    unsigned failures; // times in a row that nothing worked
    struct error error;
    bool stuck;          // a frame is overdue, and no flip has landed since
    int64_t quiet_until; // so that a lasting fault does not fill the journal
    char announced[160];
};

// Takes the connector's modes.
struct output *output_create(struct kms_device *device, struct gpu *gpu, const struct stock *stock,
                             struct kms_connector *connector, struct error *error);

// The picture stays up.
void output_destroy(struct output *output);

// Frees the buffers and stops the signal.
void output_switch_off(struct output *output);

// Takes in a fresh probe of its connector.
void output_reconnect(struct output *output, struct kms_connector *connector);

// Changes to a show between two frames. The old one must still exist.
void output_set_show(struct output *output, const struct show *show, int64_t epoch, int64_t now);
void output_set_closed(struct output *output, bool closed, int64_t epoch, int64_t now);

struct kms_mode_wish output_get_wish(const struct show_display *display);

// The size of picture that a show (or NULL) would have here, as the viewer sees it.
bool output_foresee_size(const struct output *output, const struct show *show,
                         struct show_size *size);

// The scenes that it needs now of a show, which may be one that it has not yet changed to.
size_t output_list_needs(const struct output *output, const struct show *show, bool thrifty,
                         uint32_t scenes[SCHEDULE_SCENES]);

// Whether it is open and has not given up.
bool output_is_active(const struct output *output);
