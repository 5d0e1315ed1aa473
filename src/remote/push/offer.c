#include "remote/push/offer.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "remote/push/exchange.h"
#include "remote/scratch.h"

bool offer_includes(const struct source_entry *entry)
{
    return entry->kind == SOURCE_FILE && *entry->name != '/';
}

// Hosts learn names, sizes and hashes, and nothing of where the files lie here.
static bool offer_write(const struct source_list *sources, int fd, struct error *error)
{
    bool written = source_list_write_header(fd);
    for (size_t i = 0; written && i < sources->count; i++) {
        const struct source_entry *entry = &sources->entries[i];
        if (offer_includes(entry) && !source_name_is_inside(entry->name))
            return error_set(error,
                             "%s: lies above the config's folder, so it has no place on a "
                             "host; move it beside the config or below",
                             entry->path);
        struct source_entry told = {.kind = entry->kind,
                                    .path = "",
                                    .name = offer_includes(entry) ? entry->name : "",
                                    .hash = entry->hash,
                                    .stamp.size = entry->stamp.size};
        written = source_list_write_entry(fd, &told);
    }
    return written || error_set_errno(error, errno, "cannot write the list of files");
}

bool offer_init(struct offer *offer, const char *path, struct error *error)
{
    *offer = (struct offer){0};
    if (!source_list_gather(&offer->sources, path, false, -1, error))
        return false;
    int fd = scratch_create(NULL);
    if (offer_write(&offer->sources, fd, error)) {
        char *list = scratch_read(fd);
        offer->text = memory_format(EXCHANGE_OFFER "%zu\n%s", strlen(list), list);
        free(list);
    }
    close(fd);
    return offer->text != NULL;
}

void offer_finish(struct offer *offer)
{
    source_list_finish(&offer->sources);
    free(offer->text);
}
