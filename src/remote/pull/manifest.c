#include "remote/pull/manifest.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/source_list.h"
#include "remote/pull/rules.h"
#include "remote/pull/signature.h"
#include "remote/scan.h"

#define HEADER "vitrine-manifest 1\nrevision "

static bool manifest_parse_file(struct manifest *manifest, const char **at, struct error *error)
{
    struct manifest_file *file = array_add(&manifest->files);
    if (!digest_scan(at, &file->digest) || !scan_word(at, " ") || !scan_number(at, &file->size) ||
        !scan_word(at, " ") || !scan_until(at, '\n', &file->name))
        return error_set(error, "line %zu is damaged", manifest->files.count + 2);
    if (manifest->files.count > SOURCE_LIST_ENTRIES)
        return error_set(error, "is past the limit of %d files", SOURCE_LIST_ENTRIES);
    return rules_admit_name(file->name, error);
}

bool manifest_parse(struct manifest *manifest, const char *text, struct error *error)
{
    *manifest = (struct manifest){0};
    const char *end = text + signature_offset(text);
    if (!scan_word(&text, HEADER) || !scan_number(&text, &manifest->revision) ||
        !scan_word(&text, "\n"))
        return error_set(error, "was not made by 'vitrine sign', or by a later release of it");
    while (text < end)
        if (!manifest_parse_file(manifest, &text, error))
            return false;
    return manifest->files.count > 0 || error_set(error, "lists no file");
}

void manifest_finish(struct manifest *manifest)
{
    for (size_t i = 0; i < manifest->files.count; i++)
        free(manifest->files.items[i].name);
    free(manifest->files.items);
    *manifest = (struct manifest){0};
}

char *manifest_format(const struct manifest *manifest)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        memory_fail();
    fprintf(stream, HEADER "%" PRIu64 "\n", manifest->revision);
    for (size_t i = 0; i < manifest->files.count; i++) {
        const struct manifest_file *file = &manifest->files.items[i];
        fprintf(stream, "%s %" PRIu64 " %s\n", file->digest.text, file->size, file->name);
    }
    if (fclose(stream) != 0)
        memory_fail();
    return text;
}
