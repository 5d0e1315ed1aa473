// A manifest that is accepted names only plain files, and is written back as the same manifest.
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"
#include "remote/pull/manifest.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    struct manifest first;
    struct manifest second = {0};
    struct error error;
    if (manifest_parse(&first, text, &error)) {
        char *written = manifest_format(&first);
        if (!manifest_parse(&second, written, &error) || second.revision != first.revision ||
            second.files.count != first.files.count)
            abort();
        for (size_t i = 0; i < first.files.count; i++) {
            const char *name = first.files.items[i].name;
            if (strchr("/.", *name) || strstr(name, "/.") ||
                strcmp(name, second.files.items[i].name) != 0)
                abort();
        }
        free(written);
    }
    manifest_finish(&first);
    manifest_finish(&second);
    free(text);
    return 0;
}
