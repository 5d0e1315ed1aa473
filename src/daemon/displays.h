// Every card and every connected screen, as they come and go.
#pragma once

#include "daemon/card.h"
#include "daemon/output.h"

struct displays {
    sd_event *loop;
    const char *only; // the one card to use, or NULL for all
    uint64_t frame_limit;
    sd_event_source *hotplug;
    struct card *cards;
    struct output *outputs[CONTROL_OUTPUTS];
    size_t output_count;

    int64_t scan_at;
    unsigned retries;
    bool changed;         // set when a screen or a GPU has gone
    struct error problem; // the worst that the last scan met; never empty while there is no output
};

// Also takes over the cards that systemd has kept for us. Finish it also after a failure.
bool displays_init(struct displays *displays, sd_event *loop, const char *only,
                   uint64_t frame_limit, struct error *error);

// Where systemd keeps the cards, their pictures stay up.
void displays_finish(struct displays *displays);

// Looks at the cards again if anything may have changed, and returns when to call again.
int64_t displays_step(struct displays *displays, int64_t now);
