// A show together with the sources that it was made from, and the blocking work of making one.
#pragma once

#include <limits.h>

#include "base/source_list.h"
#include "daemon/content/guard.h"
#include "daemon/content/trail.h"
#include "show/request.h"

// What stays the same while the daemon runs, so that any thread may read it.
struct site {
    char config[PATH_MAX];
    char folder[PATH_MAX]; // the default config's; empty when FILE was given
    char store[PATH_MAX], cache[PATH_MAX], runtime[PATH_MAX];
    struct guard *guard;
};

// The latest revisions that could not be drawn.
struct refusals {
    struct hash revisions[4];
};

enum edition_origin {
    EDITION_CONFIG,
    EDITION_LAST_GOOD,
    EDITION_BUILT_IN,
};

enum edition_outcome {
    EDITION_FAILED,  // `messages` says why
    EDITION_MADE,    // `messages` holds any warnings
    EDITION_ABSENT,  // there is no config, and nothing to take its place
    EDITION_STALE,   // the files changed meanwhile
    EDITION_WAITING, // `messages` is the path of a file that is being written
};

struct edition {
    // What is asked for.
    const struct site *site;
    struct show_target target;
    char *notice; // owned, or NULL
    struct refusals refusals;
    struct hash only;            // unless all zeros, no other last good will do
    bool first;                  // nothing else is staged in the store
    bool had_config;             // the config has been there while the daemon ran
    bool uncached;               // run the loader even if the cache has the show
    bool forced;                 // asked for by hand: pardon it, and take the files as finished
    bool stage_always;           // the store's newest generation may be about to change
    struct source_list baseline; // of the scene on screen; empty for the last good one
    int inotify_fd;
    const struct trail *followed;

    // What comes of it.
    enum edition_origin origin;
    enum edition_outcome outcome;
    struct error messages;
    struct show *show;
    struct source_list list;
    struct hash revision;
    struct trail trail;
    bool had_good;  // the store holds some generation
    bool cacheable; // the loader has just made it, under `key`
    struct hash key;
    char staged[PATH_MAX]; // copies that wait for store_commit, or empty
    bool stored;
    struct error store_error;
};

// Both are work for a task. The first loads the config; the second the best of the last good
// generations, or else the built-in scene.
void edition_make_config(void *job, int cancel_fd);
void edition_make_fallback(void *job, int cancel_fd);

// Maps the show of `list` from the cache, or else runs the loader and replaces `list` with its own.
// `known` says that `list` is what the loader would find.
bool edition_load(struct edition *edition, const char *path, const char *stored, bool known,
                  int cancel_fd);

// Reads the list of the `skip`th newest generation that may be shown, and gives its path.
bool edition_find_good(struct edition *edition, size_t skip, struct source_list *list,
                       char path[PATH_MAX]);

bool site_allows(const struct site *site, const struct refusals *refusals, struct hash revision);

// Leaves what is staged on disk.
void edition_destroy(struct edition *edition);
