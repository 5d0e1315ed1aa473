// Decides which show should be on screen: follows the config, runs the loader, and keeps the cache
// and the last good sources. Nothing here blocks the loop.
#pragma once

#include <systemd/sd-event.h>

#include "show/request.h"

struct content_listener {
    // Called from the loop with a show to put on screen; hold it to keep it. It takes the place of
    // any offer not yet answered. The answer may come at once or many frames later.
    void (*offer)(void *data, struct show *show);
    // Set by `run --frames`, which shows FILE and not First contact. Called, with the reason
    // already logged, when FILE cannot be shown and no last good can either; nothing is offered.
    void (*fail)(void *data);
    void *data;
};

// `path` is NULL for the default config. Nothing is offered before the first content_set_target.
struct content *content_create(sd_event *loop, const char *path, struct content_listener listener,
                               struct error *error);
void content_destroy(struct content *content);

// Says what shows are to be made for. When it has changed, a new show may be offered.
void content_set_target(struct content *content, const struct show_target *target);

// Answers an offer: the show has drawn, on screen or off, or it could not. A show that was
// accepted can still be refused later, and the one before it is then offered.
void content_accept(struct content *content, const struct show *show);
void content_refuse(struct content *content, const struct show *show, const struct error *reason);

// Loads again, as on SIGHUP.
void content_reload(struct content *content);
