#include "remote/pull/mirror.h"

#include <errno.h>
#include <inttypes.h>
#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/folder.h"
#include "remote/pull/download.h"
#include "remote/pull/rules.h"
#include "remote/scan.h"
#include "remote/tree.h"

#define HEADER "vitrine-pull 1\n"

static int file_compare(const void *a, const void *b)
{
    return strcmp(((const struct mirror_file *)a)->name, ((const struct mirror_file *)b)->name);
}

static void file_destroy(void *data)
{
    struct mirror_file *file = data;
    free(file->name);
    free(file->problem);
    free(file);
}

static struct mirror_file *mirror_find(const struct mirror *mirror, const char *name)
{
    struct mirror_file key = {.name = (char *)name};
    struct mirror_file **found = tfind(&key, &mirror->by_name, file_compare);
    return found ? *found : NULL;
}

struct mirror_file *mirror_get(struct mirror *mirror, const char *name)
{
    struct mirror_file *file = mirror_find(mirror, name);
    if (file)
        return file;
    file = memory_allocate(1, sizeof *file);
    file->name = memory_format("%s", name);
    if (!tsearch(file, &mirror->by_name, file_compare))
        memory_fail();
    return *array_add(&mirror->files) = file;
}

static void file_forget(struct mirror *mirror, struct mirror_file *file)
{
    mirror->bytes -= file->stamp.size;
    file->present = false;
    file->stamp = (struct source_stamp){0};
    *file->condition = '\0';
}

// Counts the file as present, as it now lies on the disk.
static void file_stamp(struct mirror *mirror, struct mirror_file *file)
{
    char *path = memory_format("%s/%s", mirror->folder, file->name);
    struct stat status;
    file_forget(mirror, file);
    file->present = lstat(path, &status) == 0 && S_ISREG(status.st_mode);
    if (file->present)
        file->stamp = source_stamp_make(&status);
    mirror->bytes += file->stamp.size;
    free(path);
}

static bool index_parse_file(struct mirror *mirror, const char **at)
{
    char *name = NULL;
    char *condition = NULL;
    struct digest digest;
    struct source_stamp stamp;
    struct error ignored;
    bool parsed = scan_until(at, '\t', &name) && rules_admit_name(name, &ignored) &&
                  digest_scan(at, &digest) && scan_word(at, " ") && scan_number(at, &stamp.size) &&
                  scan_word(at, " ") && scan_number(at, &stamp.changed) && scan_word(at, " ") &&
                  scan_until(at, '\n', &condition);
    if (parsed) {
        struct mirror_file *file = mirror_get(mirror, name);
        file_stamp(mirror, file);
        // A pull that was cut short may have replaced the file and not the index.
        if (stamp.size == file->stamp.size && stamp.changed == file->stamp.changed) {
            file->digest = digest;
            snprintf(file->condition, sizeof file->condition, "%s", condition);
        } else {
            file_forget(mirror, file);
        }
    }
    free(name);
    free(condition);
    return parsed;
}

// What cannot be read is fetched again.
static void index_parse(struct mirror *mirror, const char *at)
{
    bool parsed = scan_word(&at, HEADER "origin ") && scan_word(&at, mirror->origin.text) &&
                  scan_word(&at, "\nrevision ") && scan_number(&at, &mirror->revision) &&
                  scan_word(&at, "\ninstalled ") && digest_scan(&at, &mirror->installed) &&
                  scan_word(&at, "\n");
    while (parsed && *at)
        parsed = index_parse_file(mirror, &at);
}

static char *index_format(const struct mirror *mirror)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        memory_fail();
    fprintf(stream, HEADER "origin %s\nrevision %" PRIu64 "\ninstalled %s\n", mirror->origin.text,
            mirror->revision, mirror->installed.text);
    for (size_t i = 0; i < mirror->files.count; i++) {
        const struct mirror_file *file = mirror->files.items[i];
        if (file->present)
            fprintf(stream, "%s\t%s %" PRIu64 " %" PRIu64 " %s\n", file->name, file->digest.text,
                    file->stamp.size, file->stamp.changed, file->condition);
    }
    if (fclose(stream) != 0)
        memory_fail();
    return text;
}

struct mirror *mirror_create(const char *state, struct digest origin, struct error *error)
{
    struct mirror *mirror = memory_allocate(1, sizeof *mirror);
    mirror->folder = memory_format("%s/files", state);
    mirror->index_path = memory_format("%s/index", state);
    mirror->partial = memory_format("%s/partial", state);
    mirror->origin = origin;
    mirror->installed = digest_bytes("", 0);
    mirror->lock = tree_lock(state, error);
    if (mirror->lock >= 0) {
        size_t size;
        mirror->index_text = file_read(mirror->index_path, SOURCE_LIST_BYTES, &size, error);
        // To go on without an index that is there would be to forget the signed revision.
        if (mirror->index_text || error->code == ENOENT) {
            index_parse(mirror, mirror->index_text ? mirror->index_text : "");
            return mirror;
        }
    }
    mirror_destroy(mirror);
    return NULL;
}

void mirror_destroy(struct mirror *mirror)
{
    if (!mirror)
        return;
    tdestroy(mirror->by_name, file_destroy);
    file_close(&mirror->lock);
    free(mirror->files.items);
    free(mirror->folder);
    free(mirror->index_path);
    free(mirror->index_text);
    free(mirror->partial);
    free(mirror);
}

bool mirror_save(struct mirror *mirror, struct error *error)
{
    char *text = index_format(mirror);
    bool saved = (mirror->index_text && strcmp(text, mirror->index_text) == 0) ||
                 file_replace(mirror->index_path, text, strlen(text), 0600, error);
    free(saved ? mirror->index_text : text);
    if (saved)
        mirror->index_text = text;
    return saved;
}

static bool mirror_store(struct mirror *mirror, struct mirror_file *file, struct download *download,
                         struct error *error)
{
    struct digest digest;
    bool differs = false;
    if (!download_complete(download, &digest, &differs, error))
        return error_prefix(error, "%s: ", file->name);
    if (!differs)
        return true;
    char path[PATH_MAX];
    if (!tree_make_way(mirror->folder, file->name, path, error))
        return false;
    folder_remove(path);
    bool stored = rename(mirror->partial, path) == 0 ||
                  error_set_errno(error, errno, "%s: cannot be stored", file->name);
    file_stamp(mirror, file);
    file->digest = digest;
    file->changed = true;
    return stored;
}

static enum fetch_result mirror_fetch(struct mirror *mirror, struct mirror_file *file,
                                      struct fetcher *fetcher, uint64_t limit, struct error *error)
{
    uint64_t others = mirror->bytes - file->stamp.size;
    uint64_t room = others < RULES_TOTAL_LIMIT ? RULES_TOTAL_LIMIT - others : 0;
    char *path = memory_format("%s/%s", mirror->folder, file->name);
    struct download download;
    download_init(&download, file->present ? path : NULL, mirror->partial);
    struct fetch_request request = {.name = file->name,
                                    .limit = limit < room ? limit : room,
                                    .sink = download_write,
                                    .data = &download};
    memcpy(request.condition, file->condition, sizeof file->condition);

    enum fetch_result result = fetcher_get(fetcher, &request, error);
    if (result == FETCH_BODY && !mirror_store(mirror, file, &download, error))
        result = FETCH_FAILED;
    if (result == FETCH_BODY)
        memcpy(file->condition, request.condition, sizeof file->condition);
    download_finish(&download);
    free(path);
    return result;
}

bool mirror_refresh(struct mirror *mirror, struct mirror_file *file, struct fetcher *fetcher,
                    uint64_t limit, struct error *error)
{
    if (!file->asked) {
        struct error problem = {0};
        file->asked = true;
        file->result = mirror_fetch(mirror, file, fetcher, limit, &problem);
        if (file->result != FETCH_BODY && file->result != FETCH_UNCHANGED)
            file->problem = memory_copy(&problem, 1, sizeof problem);
    }
    if (file->problem && error)
        *error = *file->problem;
    return !file->problem;
}

static bool mirror_holds(void *data, const char *name)
{
    const struct mirror_file *file = mirror_find(data, name);
    return file && file->present;
}

void mirror_prune(struct mirror *mirror)
{
    size_t kept = 0;
    for (size_t i = 0; i < mirror->files.count; i++) {
        struct mirror_file *file = mirror->files.items[i];
        if (file->needed) {
            mirror->files.items[kept++] = file;
        } else {
            file_forget(mirror, file);
            tdelete(file, &mirror->by_name, file_compare);
            file_destroy(file);
        }
    }
    mirror->files.count = kept;
    tree_prune(mirror->folder, mirror_holds, mirror);
}

static void file_digest(const void *node, VISIT visit, void *digester)
{
    const struct mirror_file *file = *(struct mirror_file *const *)node;
    if ((visit == postorder || visit == leaf) && file->present) {
        digester_add(digester, file->name, strlen(file->name) + 1);
        digester_add(digester, file->digest.text, DIGEST_DIGITS);
    }
}

struct digest mirror_digest(const struct mirror *mirror)
{
    struct digester *digester = digester_begin();
    twalk_r(mirror->by_name, file_digest, digester);
    return digester_end(digester);
}
