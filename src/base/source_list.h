// The list of files that one load read or missed. It is a stored format: see docs/running.md.
#pragma once

#include <stddef.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/hash.h"

enum {
    SOURCE_LIST_ENTRIES = 20000,
    SOURCE_LIST_BYTES = 32 << 20,
};

enum source_kind {
    SOURCE_FILE,
    SOURCE_FOLDER,
    SOURCE_MISSING,
    SOURCE_UNREADABLE, // too large, forbidden, or not a plain file
};

// While a file's stamp stays the same, so do its bytes.
struct source_stamp {
    uint64_t size, inode;
    uint64_t modified, changed; // nanoseconds
};

struct source_entry {
    enum source_kind kind;
    const char *path; // as it was opened
    // From the folder of the first entry, with no `.` or inner `..`. It starts with `../` for a
    // file outside that folder, and with `/` for one that was named by an absolute path.
    const char *name;
    const char *listing; // of a folder: its names, each followed by `/`; otherwise ""
    uint32_t parent;     // the earlier entry that named it; 0 for the first
    struct hash hash;    // of a file's bytes
    struct source_stamp stamp;
};

// The first entry is the config, model or folder that was asked for. All zeros is empty.
struct source_list {
    struct source_entry *entries;
    size_t count;
    char *text; // what the entries point into
    size_t text_size;
};

// Each entry is one write, so the list is of use also when its writer is killed.
bool source_list_write_header(int fd);
bool source_list_write_entry(int fd, const struct source_entry *entry);
bool source_list_write(int fd, const struct source_list *list);

// No bytes make an empty list, and a last line that is cut off is left out.
bool source_list_parse(struct source_list *list, const char *text, size_t size,
                       struct error *error);
bool source_list_read(struct source_list *list, const char *path, struct error *error);
bool source_list_copy(struct source_list *copy, const struct source_list *list);
bool source_list_read_fd(struct source_list *list, int fd, struct error *error);
void source_list_finish(struct source_list *list);

// Runs `vitrine-load check` on `path`, with its messages going to `messages_fd` (-1 for ours).
// After a failure the list holds what was met so far, and the error is empty if the loader has
// said why. The list must be finished either way.
bool source_list_gather(struct source_list *list, const char *path, bool confined, int messages_fd,
                        struct error *error);

// Equal for equal names and bytes, wherever they lie and whatever the first entry is called.
struct hash source_list_revision(const struct source_list *list);

const struct source_entry *source_list_find(const struct source_list *list, const char *path);

// Whether an entry's name lies inside the first entry's folder.
bool source_name_is_inside(const char *name);

// Whether a file's name ends like a model's.
bool source_name_is_model(const char *name);

// Whether the file at `path` has the entry's bytes. Unless `copy_fd` is -1, they are written there
// too. The error's code is ESTALE where they differ.
bool source_entry_verify(const struct source_entry *entry, const char *path, int copy_fd,
                         struct error *error);

struct source_stamp source_stamp_make(const struct stat *status);

// Makes an entry's `listing`, sorted and without dot files or links to nothing. The caller frees
// it.
char *source_listing_make(const char *path, struct error *error);
