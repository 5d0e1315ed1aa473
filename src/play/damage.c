#include "play/damage.h"

#include <string.h>

void damage_add(struct damage *damage, struct rectangle changed)
{
    memmove(damage->frames + 1, damage->frames, sizeof damage->frames - sizeof changed);
    damage->frames[0] = changed;
    damage->count += damage->count < DAMAGE_FRAMES;
}

struct rectangle damage_since(const struct damage *damage, unsigned age, struct rectangle whole)
{
    if (age == 0 || age > damage->count)
        return whole;
    struct rectangle stale = {0};
    for (unsigned i = 0; i < age; i++)
        stale = rectangle_join(stale, damage->frames[i]);
    return stale;
}
