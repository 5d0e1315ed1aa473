#include "show/motion.h"

#include <cglm/cglm.h>
#include <string.h>

// The last key at or before `time`, or the first.
static size_t motion_find_key(const float *times, size_t count, float time)
{
    size_t low = 0;
    for (size_t high = count; high - low > 1;) {
        size_t middle = low + (high - low) / 2;
        *(times[middle] <= time ? &low : &high) = middle;
    }
    return low;
}

// The weights of two rotations that give an even turn, the short way round.
static void motion_weigh_turn(const float *from, const float *to, float along, float weights[2])
{
    float cosine = glm_vec4_dot((float *)from, (float *)to);
    if (fabsf(cosine) < 0.9995F) {
        float angle = acosf(fabsf(cosine));
        weights[0] = sinf((1 - along) * angle) / sinf(angle);
        weights[1] = sinf(along * angle) / sinf(angle);
    }
    weights[1] = copysignf(weights[1], cosine);
}

void motion_sample(const struct show_channel *channel, const float *times, const float *values,
                   float time, float *result)
{
    size_t count = channel->times.size / sizeof(float);
    size_t width = channel->width;
    bool cubic = channel->interpolation == SHOW_CUBIC;
    size_t stride = cubic ? 3 * width : width;
    size_t key = motion_find_key(times, count, time);
    const float *from = values + key * stride + (cubic ? width : 0);

    if (channel->interpolation == SHOW_STEP || key + 1 == count || time <= times[key]) {
        memcpy(result, from, width * sizeof(float));
    } else {
        const float *to = from + stride;
        const float *before_to = to - width;
        float span = times[key + 1] - times[key];
        float t = (time - times[key]) / span;
        float eased = cubic ? t * t * (3 - 2 * t) : t;
        float weights[2] = {1 - eased, eased};
        if (!cubic && channel->path == SHOW_PATH_ROTATION)
            motion_weigh_turn(from, to, t, weights);
        for (size_t i = 0; i < width; i++) {
            result[i] = weights[0] * from[i] + weights[1] * to[i];
            if (cubic)
                result[i] += span * t * (1 - t) * ((1 - t) * from[width + i] - t * before_to[i]);
        }
    }
    if (channel->path == SHOW_PATH_ROTATION)
        glm_quat_normalize(result);
}

float *motion_target(const struct show_channel *channel, struct show_node *nodes, float *weights)
{
    switch (channel->path) {
    case SHOW_PATH_TRANSLATION:
        return nodes[channel->target].translation;
    case SHOW_PATH_ROTATION:
        return nodes[channel->target].rotation;
    case SHOW_PATH_SCALE:
        return nodes[channel->target].scale;
    default:
        return weights + channel->target;
    }
}

void motion_place(const struct show_node *nodes, uint32_t count, float (*matrices)[4][4])
{
    for (uint32_t i = 0; i < count; i++) {
        struct show_node node = nodes[i];
        glm_quat_mat4(node.rotation, matrices[i]);
        glm_scale(matrices[i], node.scale);
        glm_vec3_copy(node.translation, matrices[i][3]);
        if (node.parent != SHOW_NONE)
            glm_mat4_mul(matrices[node.parent], matrices[i], matrices[i]);
    }
}
