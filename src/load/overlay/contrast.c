#include "load/overlay/contrast.h"

#include <math.h>
#include <string.h>

#include "load/picture/scaler.h"

#define READABLE 4.5f
#define READABLE_LARGE 3.0f

static const float LIGHT_INK[4] = {1, 1, 1, 1}, DARK_INK[4] = {0.08f, 0.09f, 0.1f, 1};
static const float LIGHT_PLATE[4] = {1, 1, 1, 0.85f}, DARK_PLATE[4] = {0.04f, 0.05f, 0.06f, 0.72f};
static const float LUMINANCE_WEIGHTS[3] = {0.2126f, 0.7152f, 0.0722f};
static const struct tone NO_TONE = {1, 0};

static float luminance(const float color[3])
{
    float sum = 0;
    for (int channel = 0; channel < 3; channel++)
        sum += LUMINANCE_WEIGHTS[channel] * srgb_to_light(color[channel]);
    return sum;
}

static struct tone tone_of(const float color[3])
{
    return (struct tone){luminance(color), luminance(color)};
}

static struct tone tone_unite(struct tone a, struct tone b)
{
    return (struct tone){MIN(a.low, b.low), MAX(a.high, b.high)};
}

// The lowest contrast between `ink` and any part of the tone.
static float tone_contrast(struct tone tone, const float *ink)
{
    float own = luminance(ink), nearest = fminf(fmaxf(own, tone.low), tone.high);
    return (fmaxf(own, nearest) + 0.05f) / (fminf(own, nearest) + 0.05f);
}

// White is kept for as long as it reads well at a caption's size.
static const float *tone_choose_ink(struct tone tone)
{
    float light = tone_contrast(tone, LIGHT_INK);
    return light >= READABLE_LARGE || light >= tone_contrast(tone, DARK_INK) ? LIGHT_INK : DARK_INK;
}

void tone_grid_measure(struct tone_grid *grid, const struct picture *picture)
{
    float light[256];
    for (int byte = 0; byte < 256; byte++)
        light[byte] = srgb_to_light((float)byte / 255);
    for (size_t cell = 0; cell < (size_t)TONE_CELLS * TONE_CELLS; cell++) {
        size_t row = cell / TONE_CELLS, column = cell % TONE_CELLS;
        struct tone tone = NO_TONE;
        bool see_through = false;
        for (size_t y = row * picture->height / TONE_CELLS;
             y * TONE_CELLS < (row + 1) * picture->height; y++) {
            for (size_t x = column * picture->width / TONE_CELLS;
                 x * TONE_CELLS < (column + 1) * picture->width; x++) {
                const uint8_t *pixel = picture->pixels + 4 * (y * picture->width + x);
                float value = LUMINANCE_WEIGHTS[0] * light[pixel[0]] +
                              LUMINANCE_WEIGHTS[1] * light[pixel[1]] +
                              LUMINANCE_WEIGHTS[2] * light[pixel[2]];
                if (pixel[3] >= 48)
                    tone = tone_unite(tone, (struct tone){value, value});
                see_through |= pixel[3] < 224;
            }
        }
        grid->tones[row][column] = tone;
        grid->see_through[row][column] = see_through;
    }
}

static void ground_color(const struct ground *ground, int y, float color[4])
{
    const struct setting_colors *background = &ground->scene->background;
    const float *top = background->values[0], *bottom = background->values[background->count - 1];
    float down = (float)y / (float)ground->picture.height;
    for (int channel = 0; channel < 4; channel++)
        color[channel] = top[channel] + (bottom[channel] - top[channel]) * down;
}

// The tone under `box` once an image has been laid over what had the tone `beneath`.
static struct tone image_cover(const struct piece *piece, struct box box, struct tone beneath)
{
    struct box area = box_intersect(box, piece->box);
    bool see_through = area.width < box.width || area.height < box.height;
    struct tone tone = NO_TONE;
    int left = area.x - piece->box.x, top = area.y - piece->box.y;
    for (int row = top * TONE_CELLS / piece->box.height;
         row * piece->box.height < (top + area.height) * TONE_CELLS; row++) {
        for (int column = left * TONE_CELLS / piece->box.width;
             column * piece->box.width < (left + area.width) * TONE_CELLS; column++) {
            tone = tone_unite(tone, piece->tones->tones[row][column]);
            see_through |= piece->tones->see_through[row][column];
        }
    }
    return see_through ? tone_unite(tone, beneath) : tone;
}

static struct tone ground_tone(const struct ground *ground, struct box box, bool *pictured)
{
    float top[4], bottom[4];
    ground_color(ground, box.y, top);
    ground_color(ground, box_bottom(box), bottom);
    struct tone tone = tone_unite(tone_of(top), tone_of(bottom));
    *pictured = false;
    for (int behind = 1; behind >= 0; behind--) {
        pieces_each (piece, ground->pieces) {
            if (piece->tones && piece_is_behind(piece) == behind && box_overlaps(box, piece->box)) {
                tone = image_cover(piece, box, tone);
                *pictured = true;
            }
        }
    }
    return tone;
}

void contrast_choose_plate(const struct ground *ground, struct box box, const float *ink,
                           float plate[4])
{
    bool pictured, crossed = box_overlaps(box, ground->objects);
    struct tone tone = ground_tone(ground, box, &pictured);
    bool readable = tone_contrast(tone, ink ?: tone_choose_ink(tone)) >= READABLE;
    // Even where each part of it has contrast enough, a busy picture breaks up the letters.
    bool busy = tone.high + 0.05f > 2.5f * (tone.low + 0.05f);
    memset(plate, 0, sizeof(float[4]));
    if (pictured && (crossed || !readable || busy)) {
        bool dark = !ink || tone_choose_ink(tone_of(ink)) == DARK_INK;
        memcpy(plate, dark ? DARK_PLATE : LIGHT_PLATE, sizeof(float[4]));
    } else if (crossed) {
        // In the background's own colour, it is seen only where an object passes beneath.
        ground_color(ground, box.y + box.height / 2, plate);
        plate[3] = 0.8f;
    }
}

const float *contrast_choose_ink(const struct ground *ground, struct box box, const float plate[4])
{
    bool pictured;
    struct tone tone = ground_tone(ground, box, &pictured);
    // Blending happens on sRGB values, for which a square root is near enough.
    float own = sqrtf(luminance(plate)) * plate[3];
    float low = own + sqrtf(tone.low) * (1 - plate[3]);
    float high = own + sqrtf(tone.high) * (1 - plate[3]);
    return tone_choose_ink((struct tone){low * low, high * high});
}
