// The choice of a mode, from lists like those of real screens.
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "kms/mode.h"
#include "unit.h"

// Reads "1920x1080i@60* ...", where the star marks the preferred mode.
static size_t modes_parse(const char *text, drmModeModeInfo *modes)
{
    size_t count = 0;
    for (char *at = (char *)text; *at; count++) {
        drmModeModeInfo *mode = &modes[count];
        *mode = (drmModeModeInfo){.htotal = 1000, .vtotal = 1000};
        mode->hdisplay = (uint16_t)strtol(at, &at, 10);
        mode->vdisplay = (uint16_t)strtol(at + 1, &at, 10);
        mode->flags = *at == 'i' ? DRM_MODE_FLAG_INTERLACE : 0;
        mode->clock =
            (uint32_t)(strtod(strchr(at, '@') + 1, &at) * (mode->flags ? 500 : 1000) + .5);
        mode->type = *at == '*' ? DRM_MODE_TYPE_PREFERRED : 0;
        at += strspn(at, "* ");
    }
    return count;
}

static const struct row {
    const char *what, *offered;
    struct kms_mode_wish wish;
    uint32_t max_size;
    const char *order;
} rows[] = {
    {"a monitor",
     "1280x720@60 1920x1080@144 1920x1080@60*",
     {0},
     4096,
     "1920x1080@60 1920x1080@144 1280x720@60"},
    {"an interlaced twin",
     "1920x1080i@60* 1920x1080@50 1280x720@60",
     {0},
     4096,
     "1920x1080@50 1280x720@60 1920x1080i@60"},
    {"cinema first",
     "4096x2160@24* 3840x2160@24 1920x1080@60",
     {0},
     4096,
     "1920x1080@60 4096x2160@24 3840x2160@24"},
    {"4K with none preferred",
     "4096x2160@60 3840x2160@30 3840x2160@60 1920x1080@60",
     {0},
     4096,
     "3840x2160@60 1920x1080@60 4096x2160@60 3840x2160@30"},
    {"a slow native mode", "1920x1080@60 3840x2160@30*", {0}, 4096, "3840x2160@30 1920x1080@60"},
    {"a Pi 3", "3840x2160@60* 1920x1080@50 1920x1080@60", {0}, 2048, "1920x1080@60 1920x1080@50"},
    {"a panel that takes more than it has",
     "1920x1080@60 1366x768@60* 1360x768@60",
     {0},
     4096,
     "1366x768@60 1360x768@60 1920x1080@60"},
    {"composite", "720x480i@59.94", {0}, 2048, "720x480i@59.94"},
    {"a size",
     "1920x1080@60* 1280x720@50 1280x720@60",
     {1280, 720, 0},
     4096,
     "1280x720@60 1280x720@50 1920x1080@60"},
    {"a rate",
     "1920x1080@60* 1920x1080@59.94 1920x1080@24",
     {1920, 1080, 59.94F},
     4096,
     "1920x1080@59.94 1920x1080@60 1920x1080@24"},
    {"a slow rate",
     "1920x1080@60* 1920x1080@24",
     {1920, 1080, 24},
     4096,
     "1920x1080@24 1920x1080@60"},
    {"a wish that a sleeping TV cannot grant",
     "1024x768@60 800x600@60",
     {1920, 1080, 60},
     4096,
     "1024x768@60 800x600@60"},
    {"the same mode twice", "640x480@60 640x480@60", {0}, 4096, "640x480@60 640x480@60"},
    {"nothing small enough", "3840x2160@60", {0}, 2048, ""},
};

static void modes_are_tried_in_the_right_order(void **state)
{
    (void)state;
    for (const struct row *row = rows; row < rows + LENGTH(rows); row++) {
        drmModeModeInfo modes[8];
        size_t count = modes_parse(row->offered, modes);
        char order[256] = "";
        const drmModeModeInfo *mode;
        for (size_t rank = 0;
             (mode = kms_mode_choose(modes, count, row->wish, row->max_size, rank)); rank++) {
            if (rank)
                order[strlen(order)] = ' ';
            kms_mode_format(mode, order + strlen(order));
        }
        if (strcmp(order, row->order) != 0)
            fail_msg("%s: %s", row->what, order);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(modes_are_tried_in_the_right_order)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
