#include "remote/pull/pull.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/folder.h"
#include "base/install.h"
#include "base/log.h"
#include "remote/pull/collect.h"
#include "remote/pull/manifest.h"
#include "remote/pull/rules.h"
#include "remote/tree.h"

// Each folder that is pulled into has a mirror of its own.
static struct mirror *pull_open_mirror(const struct pull *pull, const struct address *address,
                                       struct error *error)
{
    char state[PATH_MAX];
    char into[PATH_MAX];
    folder_find(FOLDER_STATE, true, state);
    if (!tree_make_folder(pull->into, error))
        return NULL;
    if (!realpath(pull->into, into)) {
        error_set_errno(error, errno, "%s: cannot be used", pull->into);
        return NULL;
    }
    char *folder = memory_format("%s/pull-%.16s", state, digest_bytes(into, strlen(into)).text);
    char *origin =
        memory_format("%s%s\n%s", address->folder, address->name, pull->keys ? pull->keys : "");
    struct mirror *mirror = mirror_create(folder, digest_bytes(origin, strlen(origin)), error);
    free(origin);
    free(folder);
    return mirror;
}

static bool folder_holds(const char *folder, const char *name, const struct digest *wanted)
{
    char *path = memory_format("%s/%s", folder, name);
    struct digest digest;
    uint64_t size;
    struct error ignored;
    bool holds = wanted
                     ? digest_file(path, &digest, &size, &ignored) && digest_equal(&digest, wanted)
                     : access(path, F_OK) == 0;
    free(path);
    return holds;
}

static bool pull_is_installed(const struct pull *pull, const struct collection *collection)
{
    const struct mirror *mirror = collection->mirror;
    struct digest digest = mirror_digest(mirror);
    bool installed = digest_equal(&digest, &mirror->installed) &&
                     folder_holds(pull->into, FOLDER_CONFIG_NAME, NULL);
    const char *config = collection->address->name;
    char *manifest = memory_format("%s" MANIFEST_SUFFIX, config);
    for (size_t i = 0; installed && pull->restore && i < mirror->files.count; i++) {
        const struct mirror_file *file = mirror->files.items[i];
        bool renamed = strcmp(file->name, config) == 0 && !source_name_is_model(config);
        if (file->present && strcmp(file->name, manifest) != 0)
            installed =
                folder_holds(pull->into, renamed ? FOLDER_CONFIG_NAME : file->name, &file->digest);
    }
    free(manifest);
    return installed;
}

static bool pull_install(const struct pull *pull, struct collection *collection,
                         struct error *error)
{
    struct mirror *mirror = collection->mirror;
    struct install *install = install_create(pull->into, error);
    bool installed =
        install && install_stage(install, &collection->sources, FOLDER_CONFIG_NAME, error);
    if (installed) {
        // Recorded first, so that no power cut can make an older revision acceptable again.
        mirror->revision = collection->revision;
        installed = mirror_save(mirror, error) && install_switch(install, error) &&
                    install_keep(install, error);
    }
    install_destroy(install);
    if (installed)
        mirror->installed = mirror_digest(mirror);
    return installed;
}

static enum pull_result pull_update(const struct pull *pull, struct collection *collection,
                                    struct error *error)
{
    bool whole = true;
    if (pull->keys ? !collect_signed(collection, pull->keys, error)
                   : !collect_unsigned(collection, &whole, error))
        return PULL_FAILED;
    if (whole && pull_is_installed(pull, collection))
        return PULL_UNCHANGED;
    if (!collect_load(collection, error))
        return PULL_FAILED;
    // The mirror may have differed only by files that are not needed.
    if (pull_is_installed(pull, collection))
        return PULL_UNCHANGED;
    return pull_install(pull, collection, error) ? PULL_INSTALLED : PULL_FAILED;
}

static bool mirror_reached_host(const struct mirror *mirror)
{
    for (size_t i = 0; i < mirror->files.count; i++)
        if (mirror->files.items[i]->asked && mirror->files.items[i]->result == FETCH_UNREACHABLE)
            return false;
    return true;
}

static enum pull_result pull_from(const struct pull *pull, const struct address *address,
                                  struct error *error)
{
    struct collection collection = {.address = address};
    enum pull_result result = PULL_FAILED;
    collection.fetcher = fetcher_create(address, error);
    collection.mirror = collection.fetcher ? pull_open_mirror(pull, address, error) : NULL;
    if (collection.mirror) {
        result = pull_update(pull, &collection, error);
        if (result == PULL_FAILED && !mirror_reached_host(collection.mirror))
            result = PULL_UNREACHABLE;
        // Also after a failure, so that what did arrive is not fetched again.
        struct error unsaved;
        if (!mirror_save(collection.mirror, &unsaved))
            log_warning("%s", unsaved.text);
    }
    source_list_finish(&collection.sources);
    mirror_destroy(collection.mirror);
    fetcher_destroy(collection.fetcher);
    return result;
}

enum pull_result pull_run(const struct pull *pull, struct error *error)
{
    char hostname[HOST_NAME_MAX + 1] = "";
    gethostname(hostname, HOST_NAME_MAX);
    struct address address;
    enum pull_result result = PULL_FAILED;
    if (address_init(&address, pull->url, hostname, pull->keys != NULL, error) &&
        rules_admit_name(address.name, error))
        result = pull_from(pull, &address, error);
    address_finish(&address);
    return result;
}
