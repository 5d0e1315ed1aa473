// Gets shows onto the screens. An offered show is uploaded and proved a step at a time beside the
// one that is playing, and takes its place between two frames.
#pragma once

#include "daemon/content/content.h"
#include "daemon/displays.h"

struct programme {
    struct content *content;
    struct displays *displays;
    struct show *show;  // on screen, or NULL
    struct show *offer; // not yet answered, or NULL; it is `show` too once swapped in
    int64_t epoch;      // when the playlists began

    struct show_target target;
    int64_t target_at;  // when to work it out again
    bool offer_is_new;  // the target has not been worked out since it came
    bool wary;          // an offer has been refused since the screens last changed
    bool outdated;      // `show` was made for another target
    bool refused;       // `show` has been refused
    int64_t resume_at;  // the end of a pause in the work on the offer
    int64_t restock_at; // likewise, on the show
    unsigned failures;
    struct gpu_info prover; // the GPU that last drew while no screen was on
};

void programme_init(struct programme *programme, struct content *content, struct displays *displays,
                    int64_t now);

// Finish the displays first.
void programme_finish(struct programme *programme);

void programme_offer(struct programme *programme, struct show *show);

// Works until `until` or a step more, and returns when to call again.
int64_t programme_step(struct programme *programme, int64_t now, int64_t until);
