#include "load/picture/scaler.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

enum {
    LIGHT_STEPS = 8191 // fine enough for every byte to come back as itself
};

// A clear pixel still counts a little, so that a clear region keeps its colour for the materials
// that ignore alpha.
#define CLEAR_WEIGHT 1e-5f

// Red, green and blue times a weight, and that weight or alpha. malloc aligns to 8 on armhf.
typedef float quad __attribute__((vector_size(16), aligned(8)));

// The stretch of source pixels that one pixel of the result averages.
struct span {
    double low, high;
};

// The same across a row: the pixels between `first` and `last` count in full.
struct taps {
    uint32_t first, last;
    float first_share, last_share, scale;
};

struct scaler {
    struct scaling scaling;
    struct show_size source;
    bool copying;
    uint32_t rows_in, rows_out;
    struct taps *taps;
    quad *sum;         // of the source rows that the next row of the result covers
    uint8_t *previous; // when growing, a source row is needed again after the next has come
    float light[256], weight[256];
    uint8_t byte[LIGHT_STEPS + 1];
};

float srgb_to_light(float value)
{
    return value <= 0.04045f ? value / 12.92f : powf((value + 0.055f) / 1.055f, 2.4f);
}

float srgb_from_light(float value)
{
    return value <= 0.0031308f ? value * 12.92f : 1.055f * powf(value, 1 / 2.4f) - 0.055f;
}

static void scaler_make_tables(struct scaler *scaler)
{
    size_t step = 0;
    for (int byte = 0; byte < 256; byte++) {
        scaler->light[byte] = srgb_to_light((float)byte / 255);
        scaler->weight[byte] = fmaxf((float)byte / 255, CLEAR_WEIGHT);
        size_t end = byte == 255
                         ? LIGHT_STEPS
                         : (size_t)(srgb_to_light(((float)byte + 0.5f) / 255) * LIGHT_STEPS);
        memset(scaler->byte + step, byte, end + 1 - step);
        step = end + 1;
    }
}

static struct span scaler_span(const struct scaler *scaler, int axis, uint32_t index)
{
    const struct scaling *scaling = &scaler->scaling;
    double source = axis ? scaler->source.height : scaler->source.width;
    double step = (scaling->window.high[axis] - scaling->window.low[axis]) * source /
                  (axis ? scaling->result.height : scaling->result.width);
    double center = scaling->window.low[axis] * source + (index + 0.5) * step;
    double half = fmax(step, 1) / 2;
    return (struct span){fmax(center - half, 0), fmin(center + half, source)};
}

static float span_share(struct span span, uint32_t pixel)
{
    return (float)fmax(fmin(span.high, pixel + 1) - fmax(span.low, pixel), 0);
}

struct scaler *scaler_create(const struct scaling *scaling, struct show_size source)
{
    struct scaler *scaler = memory_allocate(1, sizeof *scaler);
    const struct picture_window *window = &scaling->window;
    scaler->scaling = *scaling;
    scaler->source = source;
    scaler->copying = source.width == scaling->result.width &&
                      source.height == scaling->result.height && window->low[0] == 0 &&
                      window->low[1] == 0 && window->high[0] == 1 && window->high[1] == 1;
    if (scaler->copying)
        return scaler;

    scaler->sum = memory_allocate(source.width, sizeof(quad));
    scaler->previous = memory_allocate(source.width, 4);
    scaler->taps = memory_allocate(scaling->result.width, sizeof *scaler->taps);
    for (uint32_t x = 0; x < scaling->result.width; x++) {
        struct span span = scaler_span(scaler, 0, x);
        uint32_t first = (uint32_t)span.low, last = (uint32_t)ceil(span.high) - 1;
        scaler->taps[x] = (struct taps){
            .first = first,
            .last = last,
            .first_share = span_share(span, first),
            .last_share = last > first ? span_share(span, last) : 0,
            .scale = (float)(1 / (span.high - span.low)),
        };
    }
    if (scaling->srgb)
        scaler_make_tables(scaler);
    return scaler;
}

void scaler_destroy(struct scaler *scaler)
{
    if (!scaler)
        return;
    free(scaler->taps);
    free(scaler->sum);
    free(scaler->previous);
    free(scaler);
}

static void scaler_gather(struct scaler *scaler, const uint8_t *row, float share)
{
    if (share <= 0)
        return;
    size_t first = scaler->taps[0].first;
    size_t end = scaler->taps[scaler->scaling.result.width - 1].last + 1;
    quad *restrict sum = scaler->sum;
    const float *light = scaler->light;
    const uint8_t *pixel = row + 4 * first;
    if (scaler->scaling.srgb)
        for (size_t x = first; x < end; x++, pixel += 4)
            sum[x] += (quad){light[pixel[0]], light[pixel[1]], light[pixel[2]], 1} *
                      (scaler->weight[pixel[3]] * share);
    else
        for (size_t x = first; x < end; x++, pixel += 4)
            sum[x] += (quad){pixel[0], pixel[1], pixel[2], pixel[3]} * share;
}

static void scaler_emit(struct scaler *scaler)
{
    const struct picture *result = &scaler->scaling.result;
    uint8_t *restrict pixel = result->pixels + (size_t)scaler->rows_out++ * result->width * 4;
    const quad *sum = scaler->sum;
    for (uint32_t x = 0; x < result->width; x++, pixel += 4) {
        const struct taps *taps = &scaler->taps[x];
        quad total = sum[taps->first] * taps->first_share + sum[taps->last] * taps->last_share;
        for (uint32_t i = taps->first + 1; i < taps->last; i++)
            total += sum[i];
        total *= taps->scale;
        if (scaler->scaling.srgb) {
            quad steps = total * (LIGHT_STEPS / total[3]) + 0.5f;
            for (int channel = 0; channel < 3; channel++)
                pixel[channel] = scaler->byte[(int)steps[channel]];
            pixel[3] = (uint8_t)(total[3] * 255 + 0.5f);
        } else {
            total += 0.5f;
            for (int channel = 0; channel < 4; channel++)
                pixel[channel] = (uint8_t)total[channel];
        }
    }
    memset(scaler->sum, 0, scaler->source.width * sizeof(quad));
}

void scaler_add_row(struct scaler *scaler, const uint8_t *row)
{
    size_t row_size = (size_t)scaler->source.width * 4;
    uint32_t y = scaler->rows_in++;
    if (scaler->copying) {
        memcpy(scaler->scaling.result.pixels + y * row_size, row, row_size);
        return;
    }
    for (bool fresh = false; scaler->rows_out < scaler->scaling.result.height; fresh = true) {
        struct span span = scaler_span(scaler, 1, scaler->rows_out);
        float scale = (float)(1 / (span.high - span.low));
        if (fresh && y > 0)
            scaler_gather(scaler, scaler->previous, span_share(span, y - 1) * scale);
        scaler_gather(scaler, row, span_share(span, y) * scale);
        if (span.high > y + 1)
            break;
        scaler_emit(scaler);
    }
    memcpy(scaler->previous, row, row_size);
}

void scaling_run(const struct scaling *scaling, const struct picture *source)
{
    struct scaler *scaler =
        scaler_create(scaling, (struct show_size){source->width, source->height});
    for (size_t y = 0; y < source->height; y++)
        scaler_add_row(scaler, source->pixels + y * source->width * 4);
    scaler_destroy(scaler);
}
