// Makes an edition from the config as it is now, and decides whether it may be offered.
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "base/folder.h"
#include "daemon/content/edition.h"
#include "daemon/content/notice.h"
#include "daemon/content/store.h"

enum {
    // Two writes can share a time stamp, so files of this size are read to be sure.
    ALWAYS_HASHED_BYTES = 256 << 10,
    // How long a file must have lain still where no writer could have been noticed.
    STILL_NANOSECONDS = 1000000000,
};

static bool stamp_read(const char *path, struct source_stamp *stamp)
{
    struct stat status = {0};
    bool found = stat(path, &status) == 0;
    *stamp = source_stamp_make(&status);
    return found;
}

static const char *listing_find_model(char **rest)
{
    for (const char *name; (name = strsep(rest, "/"));)
        if (source_name_is_model(name))
            return name;
    return NULL;
}

static bool folder_has_same_models(const struct source_entry *entry)
{
    struct error error;
    char *listings[] = {source_listing_make(entry->path, &error), strdup(entry->listing)};
    char *rests[] = {listings[0], listings[1]};
    bool same = listings[0] && listings[1];
    while (same) {
        const char *now = listing_find_model(&rests[0]);
        const char *then = listing_find_model(&rests[1]);
        if (!now && !then)
            break;
        same = now && then && strcmp(now, then) == 0;
    }
    free(listings[0]);
    free(listings[1]);
    return same;
}

// Whether the loader would find now what the entry says. With `rehash`, a file whose stamp alone
// has changed passes, and `*restamped` is set.
static bool entry_holds(struct source_entry *entry, bool rehash, bool *restamped)
{
    struct source_stamp stamp;
    struct error error;
    bool found = stamp_read(entry->path, &stamp);
    bool same = memcmp(&stamp, &entry->stamp, sizeof stamp) == 0;
    if (entry->kind == SOURCE_MISSING)
        return !found;
    if (entry->kind == SOURCE_FOLDER)
        return folder_has_same_models(entry);
    if (entry->kind == SOURCE_UNREADABLE)
        return !rehash;
    if (!rehash || (same && stamp.size > ALWAYS_HASHED_BYTES))
        return same;
    if (!source_entry_verify(entry, entry->path, -1, &error))
        return false;
    entry->stamp = stamp;
    *restamped |= !same;
    return true;
}

static bool list_holds(struct source_list *list, bool rehash, bool *restamped)
{
    for (size_t i = 0; i < list->count; i++)
        if (!entry_holds(&list->entries[i], rehash, restamped))
            return false;
    return true;
}

static bool config_is_link(const struct site *site)
{
    struct stat status;
    return lstat(site->config, &status) == 0 && S_ISLNK(status.st_mode);
}

// Models that a deleted config has left behind are no wish for a playlist, but a later one is.
// So are a card from which the config was deleted, and an `apply` that is taking it away.
static bool folder_wants_playlist(const struct edition *edition, const struct source_list *good,
                                  const char *good_path)
{
    const struct site *site = edition->site;
    char path[PATH_MAX];
    struct source_stamp since = {0};
    bool applying = edition->forced && config_is_link(site);
    if (good->count && good->entries[0].kind != SOURCE_FOLDER && !applying &&
        (edition->had_config || !notice_card_was_edited(site->runtime)))
        stamp_read(good_path, &since);
    struct error error;
    char *listing = source_listing_make(site->folder, &error);
    char *rest = listing;
    bool wanted = false;
    for (const char *name; !wanted && (name = listing_find_model(&rest));) {
        struct source_stamp stamp;
        wanted = stamp_read(path_format(path, "%s/%s", site->folder, name), &stamp) &&
                 stamp.changed > since.modified;
    }
    free(listing);
    return wanted;
}

static bool config_is_absent(const struct site *site)
{
    struct stat status;
    return *site->folder && stat(site->config, &status) < 0 && errno == ENOENT;
}

static void edition_lay_trail(struct edition *edition, bool absent)
{
    const struct site *site = edition->site;
    trail_add(&edition->trail, edition->inotify_fd, site->config, false);
    if (absent)
        trail_add(&edition->trail, edition->inotify_fd, site->folder, true);
    for (size_t i = 0; i < edition->list.count; i++) {
        const struct source_entry *entry = &edition->list.entries[i];
        trail_add(&edition->trail, edition->inotify_fd, entry->path, entry->kind == SOURCE_FOLDER);
    }
    trail_sort(&edition->trail);
}

static const char *edition_find_writer(const struct edition *edition)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    uint64_t time = source_stamp_make(&(struct stat){.st_ctim = now}).changed;
    for (size_t i = 0; i < edition->trail.count; i++) {
        const struct trail_step *step = &edition->trail.steps[i];
        enum writer writer = step->path ? writer_probe(step->path) : WRITER_NONE;
        struct source_stamp stamp;
        if (writer == WRITER_PRESENT ||
            (writer == WRITER_UNKNOWN && !edition->forced &&
             !trail_find(edition->followed, step->watch, NULL) && stamp_read(step->path, &stamp) &&
             time - stamp.changed < STILL_NANOSECONDS))
            return step->path;
    }
    return NULL;
}

// A missing file is a loss if it was there before, or if what names it has let go of one that was.
static bool entry_is_loss(const struct source_entry *entry, const struct source_list *list,
                          const struct source_list *before)
{
    const struct source_entry *earlier = source_list_find(before, entry->path);
    if (earlier)
        return earlier->kind == SOURCE_FILE;
    const struct source_entry *parent = source_list_find(before, list->entries[entry->parent].path);
    for (size_t i = 1; parent && i < before->count; i++) {
        const struct source_entry *child = &before->entries[i];
        if (child->kind == SOURCE_FILE && &before->entries[child->parent] == parent &&
            !source_list_find(list, child->path))
            return true;
    }
    return false;
}

static bool edition_judge(struct edition *edition, const struct source_list *before)
{
    const struct source_list *list = &edition->list;
    for (size_t i = 0; i < list->count; i++)
        if (list->entries[i].kind == SOURCE_MISSING &&
            entry_is_loss(&list->entries[i], list, before))
            return error_set(&edition->messages,
                             "%s: is missing, and the scene on screen would lose a material or "
                             "texture; put the file there",
                             list->entries[i].path);
    if (edition->forced)
        guard_pardon(edition->site->guard, edition->revision);
    return !guard_is_aside(edition->site->guard, edition->revision) ||
           error_set(&edition->messages,
                     "%s: is set aside, because Vitrine crashed or hung %d times while showing it; "
                     "change it, or try it again with `systemctl reload vitrine`",
                     edition->site->config, GUARD_DEATHS);
}

static enum edition_outcome edition_check(struct edition *edition, bool absent,
                                          const struct source_list *before)
{
    const char *busy = edition_find_writer(edition);
    if (busy) {
        error_set(&edition->messages, "%s", busy);
        return EDITION_WAITING;
    }
    if (absent != config_is_absent(edition->site) || !list_holds(&edition->list, false, NULL))
        return EDITION_STALE;
    if (edition->outcome != EDITION_MADE)
        return edition->outcome;
    if (!edition_judge(edition, before))
        return EDITION_FAILED;
    // Copied before it is offered, because the next edit may come before it has drawn.
    if (!edition->stored &&
        !store_stage(edition->site->store, &edition->list, edition->staged, &edition->store_error))
        return edition->store_error.code == ESTALE ? EDITION_STALE : EDITION_MADE;
    return EDITION_MADE;
}

// Takes the last good list as the edition's own, if the files still match it.
static bool edition_recognise(struct edition *edition, const char *root, const char *good_path)
{
    char newest[PATH_MAX];
    const char *store = edition->site->store;
    struct source_list *list = &edition->list;
    struct error error;
    bool restamped = false;
    bool known = source_list_read(list, good_path, &error) && list->count &&
                 strcmp(list->entries[0].path, root) == 0 && list_holds(list, true, &restamped);
    store_list_path(newest, store, store_index(store).numbers[0]);
    edition->stored = known && !restamped && !edition->stage_always && !strcmp(newest, good_path);
    return known;
}

void edition_make_config(void *job, int cancel_fd)
{
    struct edition *edition = job;
    const struct site *site = edition->site;
    if (edition->first)
        store_sweep(site->store);
    struct source_list good = {0};
    char good_path[PATH_MAX];
    bool has_good = edition_find_good(edition, 0, &good, good_path);
    bool absent = config_is_absent(site);
    // A model that arrives from here on is noticed.
    edition_lay_trail(edition, absent);

    if (absent && !folder_wants_playlist(edition, &good, good_path)) {
        edition->outcome = EDITION_ABSENT;
        if (config_is_link(site))
            error_set(&edition->messages, "%s: is a link to a file that is missing", site->config);
    } else {
        const char *root = absent ? site->folder : site->config;
        bool known = has_good && edition_recognise(edition, root, good_path);
        edition_load(edition, root, NULL, known, cancel_fd);
        edition->stored &= hash_equal(edition->revision, source_list_revision(&good));
        edition_lay_trail(edition, absent);
    }
    if (edition->messages.code == ECANCELED)
        edition->outcome = EDITION_STALE;
    else
        edition->outcome =
            edition_check(edition, absent, edition->baseline.count ? &edition->baseline : &good);
    source_list_finish(&good);
}
