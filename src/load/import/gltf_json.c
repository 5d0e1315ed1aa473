// Typed properties of glTF's JSON objects.
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "load/import/gltf.h"

bool gltf_fail(struct gltf *gltf, const char *format, ...)
{
    if (gltf->failed)
        return false;
    gltf->failed = true;
    char text[sizeof gltf->import->error->text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return error_set(gltf->import->error, "%s", text);
}

void gltf_locate(struct gltf *gltf, bool was_failed, const char *table, uint32_t index)
{
    if (gltf->failed && !was_failed)
        error_prefix(gltf->import->error, "%s[%u]: ", table, index);
}

bool gltf_spend(struct gltf *gltf, uint64_t count, uint64_t size)
{
    if (gltf->failed)
        return false;
    if (size > 0 && count > (ASSET_DATA_LIMIT - gltf->unpacked) / size)
        return gltf_fail(gltf, "the model unpacks to more than the limit of %d MiB; simplify it",
                         ASSET_DATA_LIMIT >> 20);
    gltf->unpacked += count * size;
    return true;
}

uint32_t gltf_count(const struct gltf *gltf, const char *table)
{
    return (uint32_t)json_array_size(json_object_get(gltf->root, table));
}

json_t *gltf_item(const struct gltf *gltf, const char *table, uint32_t index)
{
    return json_array_get(json_object_get(gltf->root, table), index);
}

json_t *gltf_extension(const json_t *object, const char *name)
{
    return json_object_get(json_object_get(object, "extensions"), name);
}

bool gltf_requires(const struct gltf *gltf, const char *extension)
{
    for (uint32_t i = 0; i < gltf_count(gltf, "extensionsRequired"); i++) {
        const char *name = json_string_value(gltf_item(gltf, "extensionsRequired", i));
        if (name && strcmp(name, extension) == 0)
            return true;
    }
    return false;
}

static bool is_whole(const json_t *value)
{
    double number = json_number_value(value);
    return json_is_number(value) && number >= 0 && number < SHOW_NONE && number == floor(number);
}

static bool is_absent(const json_t *value)
{
    return !value || json_is_null(value);
}

uint32_t gltf_reference(struct gltf *gltf, const json_t *value, const char *table)
{
    if (is_absent(value))
        return SHOW_NONE;
    if (is_whole(value) && json_number_value(value) < gltf_count(gltf, table))
        return (uint32_t)json_number_value(value);
    if (json_is_number(value))
        gltf_fail(gltf, "refers to %s[%g], but there are %u", table, json_number_value(value),
                  gltf_count(gltf, table));
    else
        gltf_fail(gltf, "refers to one of the %s by something other than its number", table);
    return SHOW_NONE;
}

uint32_t gltf_required(struct gltf *gltf, const json_t *object, const char *key, const char *table)
{
    json_t *value = json_object_get(object, key);
    if (is_absent(value))
        gltf_fail(gltf, "\"%s\" is missing", key);
    return gltf_reference(gltf, value, table);
}

uint32_t gltf_whole(struct gltf *gltf, const json_t *object, const char *key, uint32_t fallback)
{
    json_t *value = json_object_get(object, key);
    if (is_whole(value))
        return (uint32_t)json_number_value(value);
    if (!is_absent(value))
        gltf_fail(gltf, "\"%s\" must be a whole number from 0 to the limit of %u", key,
                  SHOW_NONE - 1);
    return fallback;
}

static float to_float(struct gltf *gltf, const json_t *value, const char *key, float fallback)
{
    if (json_is_number(value) && fabs(json_number_value(value)) <= ASSET_COORDINATE_LIMIT)
        return (float)json_number_value(value);
    gltf_fail(gltf, "\"%s\" takes only numbers within the limit of %g", key,
              ASSET_COORDINATE_LIMIT);
    return fallback;
}

float gltf_number(struct gltf *gltf, const json_t *object, const char *key, float fallback)
{
    json_t *value = json_object_get(object, key);
    return is_absent(value) ? fallback : to_float(gltf, value, key, fallback);
}

void gltf_numbers(struct gltf *gltf, const json_t *object, const char *key, float *values,
                  size_t count)
{
    json_t *array = json_object_get(object, key);
    if (is_absent(array))
        return;
    if (json_array_size(array) < count)
        gltf_fail(gltf, "\"%s\" must be a list of %zu numbers", key, count);
    for (size_t i = 0; i < count; i++)
        values[i] = to_float(gltf, json_array_get(array, i), key, values[i]);
}

const char *gltf_text(const json_t *object, const char *key, const char *fallback)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : fallback;
}
