#include "daemon/tally.h"

#include <inttypes.h>
#include <stdio.h>
#include <sys/param.h>

void tally_add(struct tally *tally, int64_t took, uint32_t missed, double repainted)
{
    tally->repainted += repainted;
    tally->frames++;
    tally->missed += missed;
    if (!took)
        return;
    tally->recent[tally->timed++ % TALLY_RECENT] = took;
    tally->total += took;
    tally->worst = MAX(tally->worst, took);
}

static struct tally_times times_make(int64_t total, uint64_t count, int64_t worst)
{
    return (struct tally_times){1000 * clock_to_seconds(total) / (double)MAX(count, 1),
                                1000 * clock_to_seconds(worst)};
}

struct tally_times tally_get_recent(const struct tally *tally)
{
    int64_t total = 0;
    int64_t worst = 0;
    for (size_t i = 0; i < TALLY_RECENT; i++) {
        total += tally->recent[i];
        worst = MAX(worst, tally->recent[i]);
    }
    return times_make(total, MIN(tally->timed, TALLY_RECENT), worst);
}

void tally_format(const struct tally *tally, char *text, size_t size)
{
    struct tally_times times = times_make(tally->total, tally->timed, tally->worst);
    snprintf(text, size,
             "%" PRIu64 " frames, %" PRIu64 " missed, %.1f a second, %.2f ms mean, %.2f ms worst, "
             "%.1f%% repainted",
             tally->frames, tally->missed, tally->timed ? 1000 / times.mean_ms : 0, times.mean_ms,
             times.worst_ms, 100 * tally->repainted / (double)MAX(tally->frames, 1));
}
