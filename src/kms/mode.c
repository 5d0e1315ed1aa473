#include "kms/mode.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    MODE_MERITS = 10
};

struct contest {
    struct kms_mode_wish wish;
    const drmModeModeInfo *native; // NULL where the screen prefers none
};

double kms_mode_refresh(const drmModeModeInfo *mode)
{
    if (!mode->clock || !mode->htotal || !mode->vtotal)
        return mode->vrefresh ? mode->vrefresh : 60;
    double refresh = mode->clock * 1000.0 / mode->htotal / mode->vtotal;
    if (mode->flags & DRM_MODE_FLAG_INTERLACE)
        refresh *= 2;
    if (mode->flags & DRM_MODE_FLAG_DBLSCAN)
        refresh /= 2;
    return mode->vscan > 1 ? refresh / mode->vscan : refresh;
}

void kms_mode_format(const drmModeModeInfo *mode, char name[KMS_MODE_NAME_SIZE])
{
    snprintf(name, KMS_MODE_NAME_SIZE, "%ux%u%s@%g", mode->hdisplay, mode->vdisplay,
             mode->flags & DRM_MODE_FLAG_INTERLACE ? "i" : "",
             round(kms_mode_refresh(mode) * 100) / 100);
}

bool kms_mode_equal(const drmModeModeInfo *a, const drmModeModeInfo *b)
{
    return memcmp(a, b, offsetof(drmModeModeInfo, vrefresh)) == 0 && a->flags == b->flags;
}

static bool mode_has_size(const drmModeModeInfo *mode, uint32_t width, uint32_t height)
{
    return mode->hdisplay == width && mode->vdisplay == height;
}

bool kms_mode_grants(const drmModeModeInfo *mode, struct kms_mode_wish wish)
{
    return (!wish.width || mode_has_size(mode, wish.width, wish.height)) &&
           (wish.refresh <= 0 || fabs(kms_mode_refresh(mode) - wish.refresh) < 1);
}

// Greater is better, and each merit counts only where all before it are equal.
static void mode_judge(const drmModeModeInfo *mode, const struct contest *contest,
                       double merits[MODE_MERITS])
{
    struct kms_mode_wish wish = contest->wish;
    const drmModeModeInfo *native = contest->native;
    double refresh = kms_mode_refresh(mode);
    bool wished_size = mode_has_size(mode, wish.width, wish.height);
    bool wished_rate = wished_size && wish.refresh > 0 && kms_mode_grants(mode, wish);
    bool native_size = native && mode_has_size(mode, native->hdisplay, native->vdisplay);
    bool fits =
        !native || (mode->hdisplay <= native->hdisplay && mode->vdisplay <= native->vdisplay);
    const double judged[MODE_MERITS] = {
        wished_size + wished_rate,
        !(mode->flags & (DRM_MODE_FLAG_INTERLACE | DRM_MODE_FLAG_DBLSCAN)),
        wished_rate ? -fabs(refresh - wish.refresh) : 0,
        // Televisions list cinema modes, in which motion judders.
        refresh >= (native_size ? 29 : 47),
        native_size,
        fits,
        // A television shrinks or crops the cinema width to its 3840 pixels.
        mode->hdisplay != 4096,
        // The nearest to the screen's own size, from either side.
        (fits ? 1.0 : -1.0) * mode->hdisplay * mode->vdisplay,
        refresh >= 47 && (mode->type & DRM_MODE_TYPE_PREFERRED),
        -fabs(refresh - 60),
    };
    memcpy(merits, judged, sizeof judged);
}

// A total order: of two that are as good, the one that the screen lists first wins.
static bool mode_beats(const drmModeModeInfo *a, const drmModeModeInfo *b,
                       const struct contest *contest)
{
    double of_a[MODE_MERITS];
    double of_b[MODE_MERITS];
    mode_judge(a, contest, of_a);
    mode_judge(b, contest, of_b);
    for (size_t i = 0; i < MODE_MERITS; i++)
        if (of_a[i] != of_b[i])
            return of_a[i] > of_b[i];
    return a < b;
}

const drmModeModeInfo *kms_mode_choose(const drmModeModeInfo *modes, size_t count,
                                       struct kms_mode_wish wish, uint32_t max_size, size_t rank)
{
    struct contest contest = {.wish = wish};
    for (size_t i = 0; i < count && !contest.native; i++)
        if (modes[i].type & DRM_MODE_TYPE_PREFERRED)
            contest.native = &modes[i];

    const drmModeModeInfo *chosen = NULL;
    for (size_t place = 0; place <= rank; place++) {
        const drmModeModeInfo *passed = chosen;
        chosen = NULL;
        for (size_t i = 0; i < count; i++)
            if (modes[i].hdisplay <= max_size && modes[i].vdisplay <= max_size &&
                (!passed || mode_beats(passed, &modes[i], &contest)) &&
                (!chosen || mode_beats(&modes[i], chosen, &contest)))
                chosen = &modes[i];
        if (!chosen)
            break;
    }
    return chosen;
}
