#include "daemon/target.h"

#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

static int size_compare(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(struct show_size));
}

// Sorted, so that the order in which screens came up does not change the key of a cached show.
static void target_add_size(struct show_target *target, struct show_size size)
{
    if (target->size_count == SHOW_TARGET_SIZES ||
        bsearch(&size, target->sizes, target->size_count, sizeof size, size_compare))
        return;
    target->sizes[target->size_count++] = size;
    qsort(target->sizes, target->size_count, sizeof size, size_compare);
}

struct show_target target_work_out(const struct displays *displays, const struct show *show,
                                   const struct show_target *kept)
{
    struct show_target target = {.max_texture = SHOW_SIZE_LIMIT,
                                 .memory_mebibytes = show_memory_budget()};
    for (const struct card *card = displays->cards; card; card = card->next)
        if (card->device && card->gpu)
            target.max_texture = MIN(target.max_texture, gpu_get_info(card->gpu)->max_size);
    for (size_t i = 0; i < displays->output_count; i++) {
        struct show_size size;
        if (output_foresee_size(displays->outputs[i], show, &size))
            target_add_size(&target, size);
    }
    for (uint32_t i = 0; kept && i < kept->size_count; i++)
        target_add_size(&target, kept->sizes[i]);
    if (!target.size_count) {
        // What the weakest GPU can take, so that the show will do for any that turns up.
        target_add_size(&target, (struct show_size){1920, 1080});
        target.max_texture = MIN(target.max_texture, 2048);
    }
    return target;
}
