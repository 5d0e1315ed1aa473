// Takes a body that is to replace a file, and writes nothing for as long as the two are the same.
// So a host that cannot answer conditional requests wears out no card.
#pragma once

#include "remote/pull/digest.h"

struct download {
    const char *partial; // where a body that differs is written
    int old_fd, new_fd;
    uint64_t size;
    struct digester *digester;
};

// `old` is the file to compare with, or NULL.
void download_init(struct download *download, const char *old, const char *partial);

// A sink for struct fetch_request.
bool download_write(void *data, const void *bytes, size_t size, struct error *error);

// Ends a whole body. If it `differs`, it now lies at `partial`, synced, for the caller to rename.
bool download_complete(struct download *download, struct digest *digest, bool *differs,
                       struct error *error);

// Removes whatever is left at `partial`.
void download_finish(struct download *download);
