// The content that a push offers, the same to every host.
#pragma once

#include "base/source_list.h"

struct offer {
    struct source_list sources;
    char *text; // the first words to each host
};

// Checks FILE as `vitrine check` does. Where the loader has said why it failed, the error is empty.
// The offer must be finished either way.
bool offer_init(struct offer *offer, const char *path, struct error *error);
void offer_finish(struct offer *offer);

// Whether an entry's bytes travel. A file named by an absolute path is expected on the host.
bool offer_includes(const struct source_entry *entry);
