// Brings the mirror up to date with a config on a web host and all that it names.
#pragma once

#include "remote/pull/mirror.h"

struct collection {
    const struct address *address;
    struct fetcher *fetcher;
    struct mirror *mirror;
    struct source_list sources; // of the last load; the caller finishes it
    uint64_t revision;          // where the content is signed
};

// Asks for the config and the files of the last poll. `whole` says that all are up to date.
bool collect_unsigned(struct collection *collection, bool *whole, struct error *error);

// Asks for the manifest, checks it, and makes the mirror hold just what it lists.
bool collect_signed(struct collection *collection, const char *keys, struct error *error);

// Loads the config, fetching what the loader asks for unless the content is signed. On success the
// mirror holds the whole content and nothing else.
bool collect_load(struct collection *collection, struct error *error);
