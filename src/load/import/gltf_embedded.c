// Data URIs. The JSON parser would hold three copies of each and take a call for every byte, so
// long ones are lifted out of the text first. Each leaves "@" and its number in its place.
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "load/import/gltf.h"

#define MARK ";base64,"

enum {
    LONG_TEXT = 64
};

char *gltf_lift_embedded(struct gltf *gltf, const char *text, size_t *size)
{
    ARRAY(char) rest = {0};
    const char *end = text + *size, *kept = text;
    for (const char *at = text; (at = memmem(at, (size_t)(end - at), MARK, strlen(MARK)));) {
        const char *start = at + strlen(MARK);
        at = memchr(start, '"', (size_t)(end - start));
        if (!at)
            break;
        size_t length = (size_t)(at - start);
        if (length < LONG_TEXT || memchr(start, '\\', length))
            continue;
        char stand_in[24];
        size_t before = (size_t)(start - kept);
        size_t digits = (size_t)snprintf(stand_in, sizeof stand_in, "@%zu", gltf->embedded.count);
        memcpy(array_extend(&rest, before), kept, before);
        memcpy(array_extend(&rest, digits), stand_in, digits);
        *array_add(&gltf->embedded) =
            (struct gltf_bytes){.data = (const uint8_t *)start, .size = length};
        kept = at;
    }
    memcpy(array_extend(&rest, (size_t)(end - kept)), kept, (size_t)(end - kept));
    *size = rest.count;
    return rest.items;
}

bool gltf_is_embedded(const char *uri)
{
    return g_ascii_strncasecmp(uri, "data:", strlen("data:")) == 0;
}

struct gltf_bytes gltf_decode_embedded(struct gltf *gltf, const char *uri)
{
    const char *text = strstr(uri, MARK);
    if (!text) {
        gltf_fail(gltf, "its data is not in base64");
        return (struct gltf_bytes){0};
    }
    text += strlen(MARK);
    size_t length = strlen(text), number = *text == '@' ? strtoul(text + 1, NULL, 10) : SIZE_MAX;
    if (number < gltf->embedded.count) {
        text = (const char *)gltf->embedded.items[number].data;
        length = gltf->embedded.items[number].size;
    }
    if (!gltf_spend(gltf, length / 4, 3))
        return (struct gltf_bytes){0};

    // The two signs after the text stand in for padding that was left off.
    uint8_t *data = memory_allocate(length / 4 + 2, 3);
    int state = 0;
    unsigned held = 0;
    size_t size = g_base64_decode_step(text, length, data, &state, &held);
    size += g_base64_decode_step("==", 2, data + size, &state, &held);
    return (struct gltf_bytes){.data = data, .size = size, .owned = data};
}
