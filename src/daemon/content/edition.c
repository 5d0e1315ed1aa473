#include "daemon/content/edition.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "base/memory.h"
#include "daemon/content/cache.h"
#include "daemon/content/loading.h"
#include "daemon/content/store.h"

bool site_allows(const struct site *site, const struct refusals *refusals, struct hash revision)
{
    for (size_t i = 0; i < LENGTH(refusals->revisions); i++)
        if (hash_equal(refusals->revisions[i], revision))
            return false;
    return !guard_is_aside(site->guard, revision);
}

bool edition_find_good(struct edition *edition, size_t skip, struct source_list *list,
                       char path[PATH_MAX])
{
    const struct site *site = edition->site;
    struct store_index index = store_index(site->store);
    edition->had_good = index.count > 0;
    for (size_t i = 0; i < index.count; i++) {
        struct error error;
        if (source_list_read(list, store_list_path(path, site->store, index.numbers[i]), &error) &&
            list->count && (*site->folder || strcmp(list->entries[0].path, site->config) == 0) &&
            site_allows(site, &edition->refusals, source_list_revision(list)) && skip-- == 0)
            return true;
        source_list_finish(list);
    }
    return false;
}

bool edition_load(struct edition *edition, const char *path, const char *stored, bool known,
                  int cancel_fd)
{
    struct loading loading = {
        .request = {.path = path,
                    .target = edition->target,
                    .notice = edition->notice,
                    .stored = stored},
        .cache = edition->site->cache,
        .cancel_fd = cancel_fd,
        .patience_ms = LOADING_PATIENCE_SECONDS * 1000,
    };
    edition->revision = source_list_revision(&edition->list);
    if (known && !edition->notice && !edition->uncached)
        edition->show = cache_open(loading.cache, cache_key(edition->revision, &loading.request));
    if (!edition->show) {
        edition->show = loading_run(&loading);
        // A notice that cannot be drawn is no fault of the scene's.
        if (!edition->show && edition->notice && !loading.messages.code) {
            loading.request.notice = NULL;
            edition->show = loading_run(&loading);
        }
        edition->revision = source_list_revision(&loading.list);
        edition->key = cache_key(edition->revision, &loading.request);
        edition->cacheable = !edition->notice;
        source_list_finish(&edition->list);
        edition->list = loading.list;
    }
    edition->messages = loading.messages;
    edition->outcome = edition->show ? EDITION_MADE : EDITION_FAILED;
    return edition->show != NULL;
}

void edition_make_fallback(void *job, int cancel_fd)
{
    struct edition *edition = job;
    bool any = hash_equal(edition->only, (struct hash){0});
    edition->origin = EDITION_LAST_GOOD;
    edition->stored = true;
    char stored[PATH_MAX];
    for (size_t i = 0; edition_find_good(edition, i, &edition->list, stored); i++) {
        if (any || hash_equal(edition->only, source_list_revision(&edition->list))) {
            if (edition_load(edition, edition->list.entries[0].path, stored, true, cancel_fd) ||
                edition->messages.code == ECANCELED)
                return;
            log_warning("last good sources cannot be shown: %s", edition->messages.text);
        }
        source_list_finish(&edition->list);
    }
    edition->origin = EDITION_BUILT_IN;
    edition->stored = false;
    if (any)
        edition_load(edition, NULL, NULL, true, cancel_fd);
}

void edition_destroy(struct edition *edition)
{
    if (!edition)
        return;
    show_release(edition->show);
    source_list_finish(&edition->list);
    source_list_finish(&edition->baseline);
    trail_finish(&edition->trail);
    free(edition->notice);
    free(edition);
}
