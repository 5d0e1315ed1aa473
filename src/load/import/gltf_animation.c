// The one glTF animation that is to play.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "load/import/gltf.h"

// A clip with no name gets the one that three.js would give it. The result lasts as `spare` does.
static const char *clip_name(const struct gltf *gltf, uint32_t index, char spare[32])
{
    const char *name = gltf_text(gltf_item(gltf, "animations", index), "name", "");
    snprintf(spare, 32, "animation_%u", index);
    return *name ? name : spare;
}

static uint32_t find_clip(struct gltf *gltf, const char *wanted)
{
    uint32_t count = gltf_count(gltf, "animations"), found = SHOW_NONE;
    char spare[32], names[1024] = "";
    for (uint32_t i = 0; i < count; i++) {
        const char *name = clip_name(gltf, i, spare);
        if (strcmp(name, wanted) == 0)
            return i;
        if (strcasecmp(name, wanted) == 0 && found == SHOW_NONE)
            found = i;
        size_t used = strlen(names);
        snprintf(names + used, sizeof names - used, "\"%s\", ", name);
    }
    if (found == SHOW_NONE && count == 0)
        gltf_fail(gltf, "has no animation \"%s\", nor any other", wanted);
    else if (found == SHOW_NONE)
        gltf_fail(gltf, "has no animation \"%s\"; use one of %sor off", wanted, names);
    return found;
}

// SHOW_NONE for a word that is not among them.
static uint32_t find_word(const char *word, const char *const *words, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(word, words[i]) == 0)
            return i;
    return SHOW_NONE;
}

static void check_keys(struct gltf *gltf, const struct asset_channel *channel, size_t value_count)
{
    for (uint32_t i = 0; i < channel->key_count; i++)
        if (!(fabsf(channel->times[i]) <= 1e9F) || (i && channel->times[i] < channel->times[i - 1]))
            gltf_fail(gltf, "its key times are not numbers in rising order");
    for (size_t i = 0; i < value_count; i++)
        if (!(fabsf(channel->values[i]) <= ASSET_COORDINATE_LIMIT))
            gltf_fail(gltf, "a key is not a number within the limit of %g", ASSET_COORDINATE_LIMIT);
}

static void read_keys(struct gltf *gltf, const json_t *sampler, struct asset_channel *channel)
{
    static const char *const names[] = {
        [SHOW_STEP] = "STEP", [SHOW_LINEAR] = "LINEAR", [SHOW_CUBIC] = "CUBICSPLINE"};
    const char *name = gltf_text(sampler, "interpolation", "LINEAR");
    channel->interpolation = find_word(name, names, LENGTH(names));
    if (channel->interpolation == SHOW_NONE)
        gltf_fail(gltf, "%.40s is not a kind of interpolation", name);

    uint32_t components = channel->path == SHOW_PATH_WEIGHTS ? 1 : channel->width;
    struct gltf_accessor times, values;
    if (!gltf_accessor_open(gltf, gltf_required(gltf, sampler, "input", "accessors"), 1, 1,
                            &times) ||
        !gltf_accessor_open(gltf, gltf_required(gltf, sampler, "output", "accessors"), components,
                            components, &values))
        return;
    uint64_t needed =
        (uint64_t)times.count * channel->width * (channel->interpolation == SHOW_CUBIC ? 3 : 1);
    if (times.count == 0 || (uint64_t)values.count * components != needed)
        gltf_fail(gltf, "a sampler's %u values do not fit its %u times", values.count, times.count);
    channel->key_count = times.count;
    channel->times = gltf_accessor_floats(gltf, &times, NULL, times.count);
    channel->values = gltf_accessor_floats(gltf, &values, NULL, values.count);
    if (channel->times && channel->values)
        check_keys(gltf, channel, (size_t)needed);
}

// A channel that drives something other than a node belongs to an extension, and is passed over.
static void read_channel(struct gltf *gltf, const json_t *object, const json_t *samplers)
{
    static const char *const paths[] = {
        [SHOW_PATH_TRANSLATION] = "translation",
        [SHOW_PATH_ROTATION] = "rotation",
        [SHOW_PATH_SCALE] = "scale",
        [SHOW_PATH_WEIGHTS] = "weights",
    };
    json_t *target = json_object_get(object, "target");
    uint32_t node = gltf_reference(gltf, json_object_get(target, "node"), "nodes");
    uint32_t path = find_word(gltf_text(target, "path", ""), paths, LENGTH(paths));
    if (node == SHOW_NONE || path == SHOW_NONE)
        return;
    node = gltf->nodes[node];
    uint32_t width = path == SHOW_PATH_WEIGHTS    ? gltf->asset->nodes.items[node].weights.count
                     : path == SHOW_PATH_ROTATION ? 4
                                                  : 3;
    if (width == 0)
        return;
    struct asset_channel *channel = array_add(&gltf->asset->channels);
    *channel = (struct asset_channel){.path = path, .node = node, .width = width};
    read_keys(gltf, json_array_get(samplers, gltf_whole(gltf, object, "sampler", SHOW_NONE)),
              channel);
}

bool gltf_read_animation(struct gltf *gltf)
{
    const char *wanted = gltf->import->animation;
    if (wanted && strcmp(wanted, "off") == 0)
        return true;
    uint32_t index = wanted ? find_clip(gltf, wanted) : 0;
    if (gltf->failed)
        return false;
    json_t *clip = gltf_item(gltf, "animations", index);
    json_t *channels = json_object_get(clip, "channels");
    for (size_t i = 0; i < json_array_size(channels) && !gltf->failed; i++)
        read_channel(gltf, json_array_get(channels, i), json_object_get(clip, "samplers"));
    gltf_locate(gltf, false, "animations", index);
    return !gltf->failed;
}
