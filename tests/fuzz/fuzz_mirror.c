// Whatever a mirror's index holds, it opens, and counts no file that is not on the disk.
#include <stdlib.h>

#include "base/file.h"
#include "base/folder.h"
#include "fuzz.h"
#include "remote/pull/mirror.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char state[] = "/dev/shm/vitrine-fuzz-XXXXXX";
    char path[PATH_MAX];
    struct error error;
    if (!mkdtemp(state) ||
        !file_replace(path_format(path, "%s/index", state), data, size, 0600, &error))
        abort();
    struct digest nothing = digest_bytes("", 0);
    struct mirror *mirror = mirror_create(state, nothing, &error);
    if (!mirror || !mirror_save(mirror, &error))
        abort();
    struct digest content = mirror_digest(mirror);
    if (!digest_equal(&content, &nothing))
        abort();
    mirror_destroy(mirror);
    folder_remove(state);
    return 0;
}
