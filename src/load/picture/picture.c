#include "load/picture/picture.h"

#include <stdlib.h>

#include "base/memory.h"
#include "load/picture/format.h"

static const struct picture_format *format_find(const void *data, size_t size)
{
    static const struct picture_format *const formats[] = {&png_format, &jpeg_format, &webp_format,
                                                           NULL};
    const struct picture_format *const *format = formats;
    while (*format && !(*format)->matches(data, size))
        format++;
    return *format;
}

bool picture_inspect(const void *data, size_t size, struct picture_facts *facts,
                     struct error *error)
{
    *facts = (struct picture_facts){0};
    const struct picture_format *format = format_find(data, size);
    if (size == 0)
        return error_set(error, "the file is empty; copy or save it again");
    if (!format)
        return error_set(error, "it is not a PNG, JPEG or WebP picture; save it as one of those");
    if (!format->read(data, size, facts, NULL, error))
        return false;
    uint32_t width = facts->size.width, height = facts->size.height;
    if (width <= PICTURE_SIDE_LIMIT && height <= PICTURE_SIDE_LIMIT &&
        (uint64_t)width * height <= PICTURE_PIXEL_LIMIT)
        return true;
    free(facts->profile);
    facts->profile = NULL;
    return error_set(error,
                     "%ux%u pixels is over the limit of %d million, and %d a side; scale it down",
                     width, height, PICTURE_PIXEL_LIMIT / 1000000, PICTURE_SIDE_LIMIT);
}

bool picture_measure(const void *data, size_t size, struct show_size *result, struct error *error)
{
    struct picture_facts facts;
    if (!picture_inspect(data, size, &facts, error))
        return false;
    free(facts.profile);
    *result = facts.size;
    return true;
}

bool picture_decode_window(const void *data, size_t size, struct picture_window window,
                           struct show_size wanted, bool srgb, struct picture *picture,
                           struct error *error)
{
    *picture = (struct picture){0};
    struct show_size stored;
    if (!picture_measure(data, size, &stored, error))
        return false;
    *picture = (struct picture){wanted.width, wanted.height,
                                memory_resize(NULL, wanted.height, (size_t)wanted.width * 4)};
    struct scaling scaling = {window, *picture, srgb};
    if (format_find(data, size)->read(data, size, NULL, &scaling, error))
        return true;
    picture_finish(picture);
    return false;
}

bool picture_decode(const void *data, size_t size, struct show_size wanted, bool srgb,
                    struct picture *picture, struct error *error)
{
    return picture_decode_window(data, size, PICTURE_WHOLE, wanted, srgb, picture, error);
}

void picture_finish(struct picture *picture)
{
    free(picture->pixels);
    *picture = (struct picture){0};
}
