#include <lcms2.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "load/picture/format.h"

// From the upright picture to the stored one: first mirror each axis, then swap them.
struct turn {
    bool mirror[2], swap;
};

static const struct turn TURNS[9] = {
    [2] = {{true, false}, false}, [3] = {{true, true}, false}, [4] = {{false, true}, false},
    [5] = {{false, false}, true}, [6] = {{true, false}, true}, [7] = {{true, true}, true},
    [8] = {{false, true}, true},
};

static struct show_size turn_size(struct turn turn, struct show_size size)
{
    return turn.swap ? (struct show_size){size.height, size.width} : size;
}

static struct picture_window turn_window(struct turn turn, struct picture_window upright)
{
    struct picture_window stored;
    for (int axis = 0; axis < 2; axis++) {
        int other = turn.swap ? 1 - axis : axis;
        stored.low[other] = turn.mirror[axis] ? 1 - upright.high[axis] : upright.low[axis];
        stored.high[other] = turn.mirror[axis] ? 1 - upright.low[axis] : upright.high[axis];
    }
    return stored;
}

static void picture_make_upright(struct picture *picture, struct turn turn)
{
    struct show_size size = turn_size(turn, (struct show_size){picture->width, picture->height});
    uint8_t *pixels = memory_resize(NULL, size.height, (size_t)size.width * 4);
    for (size_t y = 0; y < size.height; y++) {
        size_t v = turn.mirror[1] ? size.height - 1 - y : y;
        for (size_t x = 0; x < size.width; x++) {
            size_t u = turn.mirror[0] ? size.width - 1 - x : x;
            size_t from = turn.swap ? u * picture->width + v : v * picture->width + u;
            memcpy(pixels + 4 * (y * size.width + x), picture->pixels + 4 * from, 4);
        }
    }
    free(picture->pixels);
    picture->pixels = pixels;
    picture->width = size.width;
    picture->height = size.height;
}

// Phones save in Display P3, which looks washed out when taken for sRGB. A profile that is damaged
// or not RGB is passed over, as browsers do.
static void picture_make_srgb(struct picture *picture, const struct picture_facts *facts)
{
    cmsHPROFILE own = cmsOpenProfileFromMem(facts->profile, (cmsUInt32Number)facts->profile_size);
    if (!own)
        return;
    cmsHPROFILE srgb = cmsCreate_sRGBProfile();
    cmsHTRANSFORM transform =
        cmsCreateTransform(own, TYPE_RGBA_8, srgb, TYPE_RGBA_8, INTENT_PERCEPTUAL, 0);
    if (transform) {
        cmsDoTransform(transform, picture->pixels, picture->pixels,
                       picture->width * picture->height);
        cmsDeleteTransform(transform);
    }
    cmsCloseProfile(srgb);
    cmsCloseProfile(own);
}

bool photo_measure(const void *data, size_t size, struct show_size *result, struct error *error)
{
    struct picture_facts facts;
    if (!picture_inspect(data, size, &facts, error))
        return false;
    free(facts.profile);
    *result = turn_size(TURNS[facts.orientation], facts.size);
    return true;
}

bool photo_decode(const void *data, size_t size, struct picture_window window,
                  struct show_size wanted, struct picture *picture, struct error *error)
{
    struct picture_facts facts;
    if (!picture_inspect(data, size, &facts, error))
        return false;
    struct turn turn = TURNS[facts.orientation];
    bool done = picture_decode_window(data, size, turn_window(turn, window),
                                      turn_size(turn, wanted), true, picture, error);
    if (done && facts.orientation > 1)
        picture_make_upright(picture, turn);
    if (done && facts.profile)
        picture_make_srgb(picture, &facts);
    free(facts.profile);
    return done;
}
