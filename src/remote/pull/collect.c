#include "remote/pull/collect.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "config/config.h"
#include "remote/pull/manifest.h"
#include "remote/pull/rules.h"
#include "remote/pull/signature.h"
#include "remote/scan.h"
#include "remote/scratch.h"

static bool collect_refresh(struct collection *collection, struct mirror_file *file, uint64_t limit,
                            struct error *error)
{
    return mirror_refresh(collection->mirror, file, collection->fetcher, limit, error);
}

bool collect_unsigned(struct collection *collection, bool *whole, struct error *error)
{
    struct mirror *mirror = collection->mirror;
    const char *name = collection->address->name;
    uint64_t limit = source_name_is_model(name) ? RULES_FILE_LIMIT : CONFIG_FILE_LIMIT;
    struct mirror_file *config = mirror_get(mirror, name);
    if (!collect_refresh(collection, config, limit, error))
        return false;

    // Trouble with one of these matters only if the loader still asks for it.
    *whole = true;
    for (size_t i = 0; *whole && i < mirror->files.count; i++)
        *whole = collect_refresh(collection, mirror->files.items[i], RULES_FILE_LIMIT, NULL);
    return true;
}

static bool manifest_admit(const struct collection *collection, const struct manifest *manifest,
                           struct error *error)
{
    // Otherwise one kiosk's content could be passed off as another's.
    const char *name = manifest->files.items[0].name;
    if (strcmp(name, collection->address->name) != 0)
        return error_set(error, "was made for %s; sign the config under its own name", name);
    if (manifest->revision < collection->mirror->revision)
        return error_set(error,
                         "revision %" PRIu64 " is older than %" PRIu64 ", which this device has "
                         "taken; to go back, sign the old content again",
                         manifest->revision, collection->mirror->revision);
    uint64_t total = 0;
    for (size_t i = 0; i < manifest->files.count; i++) {
        const struct manifest_file *file = &manifest->files.items[i];
        if (!rules_admit_size(file->name, file->size, &total, error))
            return false;
    }
    return true;
}

static bool manifest_take(struct collection *collection, const struct mirror_file *file,
                          const char *keys, struct manifest *manifest, struct error *error)
{
    char *path = memory_format("%s/%s", collection->mirror->folder, file->name);
    size_t size;
    char *text = file_read(path, MANIFEST_LIMIT, &size, error);
    bool taken = text && signature_verify(text, keys, error) &&
                 manifest_parse(manifest, text, error) &&
                 manifest_admit(collection, manifest, error);
    free(text);
    free(path);
    return taken || error_prefix(error, "%s%s: ", collection->address->folder, file->name);
}

static bool file_is_as_signed(const struct mirror_file *file, const struct manifest_file *listed)
{
    return file->present && digest_equal(&file->digest, &listed->digest);
}

static bool collect_listed(struct collection *collection, const struct manifest *manifest,
                           bool renewed, struct error *error)
{
    struct mirror *mirror = collection->mirror;
    for (size_t i = 0; i < manifest->files.count; i++) {
        struct mirror_file *file = mirror_get(mirror, manifest->files.items[i].name);
        file->needed = true;
        // The signature knows better than the host's dates do.
        if (renewed && !file_is_as_signed(file, &manifest->files.items[i]))
            *file->condition = '\0';
    }
    // The loader is to find nothing that was not signed.
    mirror_prune(mirror);

    for (size_t i = 0; i < manifest->files.count; i++) {
        const struct manifest_file *listed = &manifest->files.items[i];
        struct mirror_file *file = mirror_get(mirror, listed->name);
        if (file_is_as_signed(file, listed))
            continue;
        if (!collect_refresh(collection, file, listed->size, error) && error->code != EFBIG)
            return false;
        if (!file_is_as_signed(file, listed))
            return error_set(error,
                             "%s%s: is not the file that was signed; sign again after every "
                             "change",
                             collection->address->folder, file->name);
    }
    return true;
}

bool collect_signed(struct collection *collection, const char *keys, struct error *error)
{
    char *name = memory_format("%s" MANIFEST_SUFFIX, collection->address->name);
    struct mirror_file *file = mirror_get(collection->mirror, name);
    free(name);
    file->needed = true;
    if (!collect_refresh(collection, file, MANIFEST_LIMIT, error))
        return file->result == FETCH_ABSENT &&
               error_set(error, "%s; this device takes only content signed with 'vitrine sign'",
                         error->text);

    struct manifest manifest = {0};
    bool collected = manifest_take(collection, file, keys, &manifest, error) &&
                     collect_listed(collection, &manifest, file->changed, error);
    collection->revision = manifest.revision;
    manifest_finish(&manifest);
    return collected;
}

// The loader's messages name the mirror's files, where the reader knows only the host's.
static void messages_take(int fd, const char *folder, struct error *error)
{
    char *text = scratch_read(fd);
    char *prefix = memory_format("%s/", folder);
    char *to = text;
    for (const char *from = text; *from;)
        if (!scan_word(&from, prefix))
            *to++ = *from++;
    while (to > text && to[-1] == '\n')
        to--;
    *to = '\0';
    error_set(error, "%s%s%s", text, *text && *error->text ? "\n" : "", error->text);
    free(prefix);
    free(text);
}

static bool collect_run_loader(struct collection *collection, struct error *error)
{
    const struct address *address = collection->address;
    char *path = memory_format("%s/%s", collection->mirror->folder, address->name);
    int messages = scratch_create(NULL);
    source_list_finish(&collection->sources);
    bool loaded = source_list_gather(&collection->sources, path, true, messages, error);
    if (!loaded) {
        messages_take(messages, collection->mirror->folder, error);
        error_prefix(error, "%s%s does not load: ", address->folder, address->name);
    }
    close(messages);
    free(path);
    return loaded;
}

// Marks what the last load asked for. A name outside the folder has already failed that load.
static bool collect_mark(struct collection *collection, struct error *error)
{
    struct mirror *mirror = collection->mirror;
    for (size_t i = 0; i < mirror->files.count; i++)
        mirror->files.items[i]->needed = false;
    for (size_t i = 0; i < collection->sources.count; i++) {
        const char *name = collection->sources.entries[i].name;
        if (!source_name_is_inside(name))
            continue;
        if (!rules_admit_name(name, error))
            return false;
        mirror_get(mirror, name)->needed = true;
    }
    return true;
}

// Fetches what is needed. `again` says that the last load saw something else. A file that the host
// lacks is let pass for now, as a load that fails may ask for more than one that succeeds.
static bool collect_needed(struct collection *collection, bool *again, struct error *error)
{
    struct mirror *mirror = collection->mirror;
    *again = false;
    for (size_t i = 0; i < mirror->files.count; i++) {
        struct mirror_file *file = mirror->files.items[i];
        if (!file->needed)
            continue;
        bool asked = file->asked;
        if (collect_refresh(collection, file, RULES_FILE_LIMIT, error)) {
            *again |= !asked && file->changed;
        } else if (file->result != FETCH_ABSENT) {
            // Files that are no longer named may be what takes the room.
            if (error->code == ENOSPC || error->code == EDQUOT || error->code == EFBIG)
                mirror_prune(mirror);
            return false;
        }
    }
    return true;
}

// The loader can do without a texture, but then the host has not given everything.
static bool collect_check_whole(const struct mirror *mirror, struct error *error)
{
    for (size_t i = 0; i < mirror->files.count; i++) {
        const struct mirror_file *file = mirror->files.items[i];
        if (file->needed && file->problem) {
            *error = *file->problem;
            return false;
        }
    }
    return true;
}

bool collect_load(struct collection *collection, struct error *error)
{
    if (collection->address->signed_only)
        return collect_run_loader(collection, error);

    struct error refusal;
    bool loaded = false;
    for (bool again = true; again;) {
        loaded = collect_run_loader(collection, &refusal);
        if (!collect_mark(collection, error) || !collect_needed(collection, &again, error))
            return false;
    }
    if (!collect_check_whole(collection->mirror, error))
        return false;
    // A config with a mistake names nothing, and its files will be wanted once it is mended.
    if (loaded)
        mirror_prune(collection->mirror);
    else
        *error = refusal;
    return loaded;
}
