// A list of sources that can be read at all comes out the same after it is written and read again.
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/source_list.h"
#include "fuzz.h"

static bool entry_equal(const struct source_entry *a, const struct source_entry *b)
{
    return a->kind == b->kind && a->parent == b->parent && hash_equal(a->hash, b->hash) &&
           memcmp(&a->stamp, &b->stamp, sizeof a->stamp) == 0 && strcmp(a->path, b->path) == 0 &&
           strcmp(a->name, b->name) == 0 && strcmp(a->listing, b->listing) == 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct source_list first;
    struct source_list copy;
    struct source_list second;
    struct error error;
    if (!source_list_parse(&first, (const char *)data, size, &error))
        return 0;
    int fd = memfd_create("list", 0);
    if (!source_list_copy(&copy, &first) || !source_list_write(fd, &copy) ||
        !source_list_read_fd(&second, fd, &error) || second.count != first.count)
        abort();
    for (size_t i = 0; i < first.count; i++)
        if (!entry_equal(&first.entries[i], &second.entries[i]) || first.entries[i].parent > i)
            abort();
    source_list_finish(&first);
    source_list_finish(&copy);
    source_list_finish(&second);
    close(fd);
    return 0;
}
