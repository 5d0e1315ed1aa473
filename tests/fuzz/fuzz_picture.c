// Any bytes are either refused with a reason, or decode to the size that was asked for.
#include <stdlib.h>

#include "fuzz.h"
#include "load/picture/picture.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error = {0};
    struct show_size stored;
    bool measured = photo_measure(data, size, &stored, &error);
    if (measured && (uint64_t)stored.width * stored.height > 1 << 20)
        return 0; // slow, and no different

    struct show_size wanted = {1 + (uint32_t)size % 13, 1 + (uint32_t)size % 47};
    struct picture_window window = {{0, (double)(size % 3) / 4}, {1 - (double)(size % 5) / 5, 1}};
    struct picture picture = {0};
    if (measured && photo_decode(data, size, window, wanted, &picture, &error)) {
        if (picture.width != wanted.width || picture.height != wanted.height)
            abort();
    } else if (!*error.text) {
        abort();
    }
    picture_finish(&picture);
    return 0;
}
