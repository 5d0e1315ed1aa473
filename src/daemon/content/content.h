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

// The pointers last until the loop goes on.
struct content_status {
    const char *path;              // the config that is followed
    bool takes_folder;             // without it, the models beside it are shown
    const char *origin;            // "config", "last good", "built-in" or "nothing"
    char revision[HASH_TEXT_SIZE]; // of the sources on screen, or else the same as `origin`
    bool busy;                     // a change is on its way
    bool stored;                   // what is on screen would be there after a power cut
    uint64_t accepted, refused;    // changes since the start
    const char *error;             // why the config is not on screen, or NULL
    const char *waiting;           // a file that is still being written, or NULL
    const char *warnings;          // lines, or ""
    const char *store_error;       // why it is not stored, or NULL
    const char *runtime;           // the folder
};

void content_describe(const struct content *content, struct content_status *status);

// Takes the files as they are now, as finished. `settled` is called once nothing is on its way any
// more, in place of any earlier callback. NULL takes the callback away and loads nothing.
void content_apply(struct content *content, void (*settled)(void *data), void *data);
