// The host's side of a push: lays the offered content out in a hidden folder, ready for `apply`.
#pragma once

#include "base/source_list.h"

struct delivery {
    char *folder;     // holds the content under its own names
    const char *name; // of what to apply in it: a config, a model, or "."
    struct source_list offer;
    int lock;
};

// Holds the exchange on standard input and output. What is already installed in `home`, where the
// config has the name `config`, is not asked for. The delivery must be finished either way.
bool delivery_init(struct delivery *delivery, const char *home, const char *config,
                   struct error *error);

// Removes the folder.
void delivery_finish(struct delivery *delivery);
