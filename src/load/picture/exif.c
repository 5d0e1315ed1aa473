#include <string.h>

#include "load/picture/format.h"

enum {
    ORIENTATION_TAG = 0x0112,
    ENTRY_SIZE = 12,
};

static uint32_t exif_number(const uint8_t *bytes, int count, bool big_endian)
{
    uint32_t number = 0;
    for (int i = 0; i < count; i++)
        number = number << 8 | bytes[big_endian ? i : count - 1 - i];
    return number;
}

unsigned exif_orientation(const uint8_t *data, size_t size)
{
    if (size >= 6 && memcmp(data, "Exif\0", 5) == 0) {
        data += 6;
        size -= 6;
    }
    if (size < 8 || (memcmp(data, "II*\0", 4) != 0 && memcmp(data, "MM\0*", 4) != 0))
        return 0;
    bool big_endian = data[0] == 'M';
    size_t at = exif_number(data + 4, 4, big_endian);
    if (at > size - 2)
        return 0;
    uint32_t count = exif_number(data + at, 2, big_endian);
    for (at += 2; count > 0 && size - at >= ENTRY_SIZE; count--, at += ENTRY_SIZE) {
        if (exif_number(data + at, 2, big_endian) != ORIENTATION_TAG)
            continue;
        uint32_t value = exif_number(data + at + 8, 2, big_endian);
        return value <= 8 ? value : 0;
    }
    return 0;
}
