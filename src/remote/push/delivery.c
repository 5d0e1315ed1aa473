#include "remote/push/delivery.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/folder.h"
#include "base/memory.h"
#include "remote/push/exchange.h"
#include "remote/push/offer.h"
#include "remote/scan.h"
#include "remote/tree.h"

enum {
    BLOCK = 128 << 10,
    // A sender that has vanished must not hold the lock for ever.
    SILENCE_SECONDS = 120,
};

static bool input_read(char *bytes, size_t size, struct error *error)
{
    for (size_t done = 0; done < size;) {
        struct pollfd wait = {.fd = STDIN_FILENO, .events = POLLIN};
        ssize_t got = poll(&wait, 1, SILENCE_SECONDS * 1000) > 0
                          ? read(STDIN_FILENO, bytes + done, size - done)
                          : 0;
        if (got <= 0)
            return error_set(error, "the push broke off before all had arrived");
        done += (size_t)got;
    }
    return true;
}

static bool offer_read(struct source_list *offer, struct error *error)
{
    char line[64] = "";
    for (size_t i = 0; i + 1 < sizeof line && !strchr(line, '\n'); i++)
        if (!input_read(&line[i], 1, error))
            return false;
    const char *at = line;
    uint64_t size = 0;
    if (!scan_word(&at, EXCHANGE_OFFER) || !scan_number(&at, &size) || size > SOURCE_LIST_BYTES)
        return error_set(error, "this is no push that Vitrine " VITRINE_VERSION " understands");
    char *text = memory_allocate((size_t)size, 1);
    bool read = input_read(text, (size_t)size, error) &&
                source_list_parse(offer, text, (size_t)size, error);
    free(text);
    for (size_t i = 0; read && i < offer->count; i++)
        if (offer_includes(&offer->entries[i]) && !tree_name_is_plain(offer->entries[i].name))
            return error_set(error, "%s: lies outside the config's folder", offer->entries[i].name);
    if (read && (offer->count == 0 ||
                 (!offer_includes(offer->entries) && offer->entries->kind != SOURCE_FOLDER)))
        return error_set(error, "the push holds nothing to show");
    return read;
}

static bool entry_take(const struct source_entry *entry, int fd, struct error *error)
{
    char block[BLOCK];
    for (uint64_t rest = entry->stamp.size; rest > 0;) {
        size_t size = rest < BLOCK ? (size_t)rest : BLOCK;
        if (!input_read(block, size, error))
            return false;
        if (!file_write_all(fd, block, size))
            return error_set_errno(error, errno, "%s: cannot be stored", entry->name);
        rest -= size;
    }
    return true;
}

// Links `path` to `installed`, if that has the entry's bytes. A hard link would count as a change
// to the installed file, and set off a reload.
static bool entry_borrow(const struct source_entry *entry, const char *installed, const char *path)
{
    struct error ignored;
    return source_entry_verify(entry, installed, -1, &ignored) &&
           (symlink(installed, path) == 0 || errno == EEXIST);
}

// Answers the offer, with a 1 in `wanted` for each file that is not here.
static bool delivery_borrow(const struct delivery *delivery, const char *home, const char *config,
                            char *wanted, struct error *error)
{
    for (size_t i = 0; i < delivery->offer.count; i++) {
        const struct source_entry *entry = &delivery->offer.entries[i];
        wanted[i] = '0';
        if (!offer_includes(entry))
            continue;
        char path[PATH_MAX];
        char installed[PATH_MAX];
        if (!tree_make_way(delivery->folder, entry->name, path, error))
            return false;
        bool first = i == 0 && !source_name_is_model(entry->name);
        path_format(installed, "%s/%s", home, first ? config : entry->name);
        if (!entry_borrow(entry, installed, path))
            wanted[i] = '1';
    }
    printf(EXCHANGE_WANT "%s\n", wanted);
    return fflush(stdout) == 0 || error_set_errno(error, errno, "cannot answer the push");
}

static bool delivery_take(const struct delivery *delivery, const struct source_entry *entry,
                          struct error *error)
{
    // A file that is named in two ways comes twice. Neither time may it be written through a link.
    char *path = memory_format("%s/%s", delivery->folder, entry->name);
    unlink(path);
    int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    bool taken = fd >= 0 ? entry_take(entry, fd, error)
                         : error_set_errno(error, errno, "%s: cannot be stored", entry->name);
    file_close(&fd);
    if (taken && !source_entry_verify(entry, path, -1, error))
        taken = error_set(error, "%s: changed while it was being sent; try again", entry->name);
    free(path);
    return taken;
}

// The folder lies beside the config, because /tmp may be in RAM.
static bool delivery_make_folder(struct delivery *delivery, const char *home, struct error *error)
{
    char inbox[PATH_MAX];
    delivery->lock = tree_lock(path_format(inbox, "%s/.vitrine-push", home), error);
    if (delivery->lock < 0)
        return false;
    delivery->folder = memory_format("%s/content", inbox);
    folder_remove(delivery->folder);
    return tree_make_folder(delivery->folder, error);
}

bool delivery_init(struct delivery *delivery, const char *home, const char *config,
                   struct error *error)
{
    *delivery = (struct delivery){.lock = -1};
    if (!offer_read(&delivery->offer, error))
        return false;
    const struct source_list *offer = &delivery->offer;
    delivery->name = offer->entries->kind == SOURCE_FOLDER ? "." : offer->entries->name;

    char *wanted = memory_allocate(offer->count + 1, 1);
    bool delivered = delivery_make_folder(delivery, home, error) &&
                     delivery_borrow(delivery, home, config, wanted, error);
    for (size_t i = 0; delivered && i < offer->count; i++)
        delivered = wanted[i] == '0' || delivery_take(delivery, &offer->entries[i], error);
    free(wanted);
    return delivered;
}

void delivery_finish(struct delivery *delivery)
{
    if (delivery->folder)
        folder_remove(delivery->folder);
    free(delivery->folder);
    source_list_finish(&delivery->offer);
    file_close(&delivery->lock);
}
