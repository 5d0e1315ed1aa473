#include "daemon/content/keeper.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/folder.h"
#include "daemon/content/cache.h"
#include "daemon/content/store.h"
#include "daemon/content/task.h"

struct chore {
    struct chore *next;
    const struct site *site;
    struct refusals refusals;
    char staged[PATH_MAX];
    struct hash revision; // all zeros where the staged files are to be removed
    int show_fd;          // -1 where no show is to be cached
    struct hash key;
    struct error error;
};

struct keeper {
    const struct site *site;
    struct task task;
    struct chore *waiting;
    void (*done)(void *data, struct hash revision, const struct error *error);
    void *data;
};

static bool chore_wants(const void *data, struct hash revision)
{
    const struct chore *chore = data;
    return site_allows(chore->site, &chore->refusals, revision);
}

static void chore_work(void *job, int cancel_fd)
{
    (void)cancel_fd;
    struct chore *chore = job;
    const char *store = chore->site->store;
    if (!hash_equal(chore->revision, (struct hash){0}) &&
        store_commit(store, chore->staged, &chore->error)) {
        chore->error = (struct error){0};
        store_prune(store, chore_wants, chore);
    } else if (*chore->staged) {
        folder_remove(chore->staged);
    }
    if (chore->show_fd >= 0)
        cache_add(chore->site->cache, chore->key, chore->show_fd);
    file_close(&chore->show_fd);
}

// Where no thread can be had, the chore waits for the next one or for the end.
static void keeper_go_on(struct keeper *keeper)
{
    struct chore *chore = keeper->waiting;
    if (chore && !keeper->task.running && task_start(&keeper->task, chore_work, chore) == 0)
        keeper->waiting = chore->next;
}

static void keeper_on_done(void *data, void *job)
{
    struct keeper *keeper = data;
    struct chore *chore = job;
    keeper_go_on(keeper);
    keeper->done(keeper->data, chore->revision, &chore->error);
    free(chore);
}

struct keeper *keeper_create(sd_event *loop, const struct site *site,
                             void (*done)(void *data, struct hash revision,
                                          const struct error *error),
                             void *data, struct error *error)
{
    struct keeper *keeper = calloc(1, sizeof *keeper);
    int code = keeper ? task_init(&keeper->task, loop, keeper_on_done, keeper) : -ENOMEM;
    if (code < 0) {
        error_set_errno(error, -code, "cannot prepare to store the last good sources");
        keeper_destroy(keeper);
        return NULL;
    }
    keeper->site = site;
    keeper->done = done;
    keeper->data = data;
    return keeper;
}

void keeper_destroy(struct keeper *keeper)
{
    if (!keeper)
        return;
    free(task_finish(&keeper->task));
    while (keeper->waiting) {
        struct chore *chore = keeper->waiting;
        keeper->waiting = chore->next;
        chore_work(chore, -1);
        free(chore);
    }
    free(keeper);
}

static void keeper_add(struct keeper *keeper, struct edition *edition, bool keep, bool cache)
{
    cache = cache && edition->cacheable;
    struct chore *chore = *edition->staged || cache ? calloc(1, sizeof *chore) : NULL;
    if (!chore)
        return;
    chore->site = keeper->site;
    chore->refusals = edition->refusals;
    chore->key = edition->key;
    chore->show_fd = cache ? fcntl(edition->show->fd, F_DUPFD_CLOEXEC, 3) : -1;
    if (keep && *edition->staged)
        chore->revision = edition->revision;
    path_format(chore->staged, "%s", edition->staged);
    *edition->staged = '\0';

    struct chore **end = &keeper->waiting;
    while (*end)
        end = &(*end)->next;
    *end = chore;
    keeper_go_on(keeper);
}

void keeper_keep(struct keeper *keeper, struct edition *edition)
{
    keeper_add(keeper, edition, true, true);
}

void keeper_cache(struct keeper *keeper, struct edition *edition)
{
    keeper_add(keeper, edition, false, true);
}

void keeper_discard(struct keeper *keeper, struct edition *edition)
{
    if (edition)
        keeper_add(keeper, edition, false, false);
    edition_destroy(edition);
}

bool keeper_is_busy(const struct keeper *keeper)
{
    return keeper->task.running;
}
