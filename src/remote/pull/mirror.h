// This device's copy of the host's files, whether or not they load, with an index of how to ask
// for each again. The index is a stored format: see docs/remote.md.
#pragma once

#include "base/memory.h"
#include "base/source_list.h"
#include "remote/pull/digest.h"
#include "remote/pull/fetch.h"

struct mirror_file {
    char *name;
    bool present;
    struct digest digest;
    struct source_stamp stamp;
    char condition[FETCH_CONDITION_SIZE];
    // Of this poll alone.
    bool asked, changed, needed;
    enum fetch_result result;
    struct error *problem; // of a result that has one
};

struct mirror {
    char *folder; // holds the files under their names
    ARRAY(struct mirror_file *) files;
    struct digest installed; // mirror_digest of what was last installed
    uint64_t revision;       // its signed revision, or 0

    struct digest origin;
    void *by_name;
    uint64_t bytes;
    char *index_path, *index_text, *partial;
    int lock;
};

// Opens the mirror in `state`, once no other pull uses it. All that was kept for another `origin`,
// which stands for the URL and key, is forgotten.
struct mirror *mirror_create(const char *state, struct digest origin, struct error *error);
void mirror_destroy(struct mirror *mirror);

// Writes the index, if it has changed.
bool mirror_save(struct mirror *mirror, struct error *error);

// Finds a file, or adds it as absent. The name must have passed rules_admit_name.
struct mirror_file *mirror_get(struct mirror *mirror, const char *name);

// Asks the host for the file, once a poll, and says whether it is here and up to date. `error`
// may be NULL.
bool mirror_refresh(struct mirror *mirror, struct mirror_file *file, struct fetcher *fetcher,
                    uint64_t limit, struct error *error);

// Deletes every file that is not `needed`.
void mirror_prune(struct mirror *mirror);

// Equal for equal names and contents.
struct digest mirror_digest(const struct mirror *mirror);
