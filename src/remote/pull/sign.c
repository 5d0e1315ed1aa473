#include "remote/pull/sign.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/file.h"
#include "base/source_list.h"
#include "remote/pull/manifest.h"
#include "remote/pull/rules.h"
#include "remote/pull/signature.h"

// The time, so that a publisher needs to keep no count, but always past the last manifest's.
static uint64_t revision_choose(const char *manifest_path)
{
    struct manifest last = {0};
    struct error ignored;
    size_t size;
    char *text = file_read(manifest_path, MANIFEST_LIMIT, &size, &ignored);
    if (text)
        manifest_parse(&last, text, &ignored);
    uint64_t now = (uint64_t)time(NULL);
    uint64_t revision = last.revision < now ? now : last.revision + 1;
    manifest_finish(&last);
    free(text);
    return revision;
}

static bool manifest_fill(struct manifest *manifest, const struct source_list *sources,
                          struct error *error)
{
    if (sources->entries[0].kind != SOURCE_FILE)
        return error_set(error,
                         "%s: is a folder, which a web host cannot list; sign a config "
                         "that names its models",
                         sources->entries[0].path);
    uint64_t total = 0;
    for (size_t i = 0; i < sources->count; i++) {
        const struct source_entry *entry = &sources->entries[i];
        if (!rules_admit_name(entry->name, error))
            return false;
        if (entry->kind != SOURCE_FILE)
            continue;
        struct manifest_file *file = array_add(&manifest->files);
        file->name = memory_format("%s", entry->name);
        if (!digest_file(entry->path, &file->digest, &file->size, error) ||
            !rules_admit_size(file->name, file->size, &total, error))
            return false;
    }
    return true;
}

static bool manifest_publish(const struct manifest *manifest, const char *path,
                             const char *key_path, struct error *error)
{
    char *text = manifest_format(manifest);
    char *signed_text = signature_append(text, key_path, error);
    bool published =
        signed_text && file_replace(path, signed_text, strlen(signed_text), 0644, error);
    if (published)
        printf("%s: revision %" PRIu64 ", %zu file%s\n", path, manifest->revision,
               manifest->files.count, manifest->files.count == 1 ? "" : "s");
    free(signed_text);
    free(text);
    return published;
}

bool sign_config(const char *path, const char *key_path, struct error *error)
{
    char *manifest_path = memory_format("%s" MANIFEST_SUFFIX, path);
    struct manifest manifest = {.revision = revision_choose(manifest_path)};
    struct source_list sources;
    // Not confined, because the publisher's folder may hold links; the names are checked here.
    bool done = source_list_gather(&sources, path, false, -1, error) &&
                manifest_fill(&manifest, &sources, error) &&
                manifest_publish(&manifest, manifest_path, key_path, error);
    source_list_finish(&sources);
    manifest_finish(&manifest);
    free(manifest_path);
    return done;
}
