#include "play/cadence.h"

#include <math.h>
#include <sys/param.h>

void cadence_set_rate(struct cadence *cadence, double refresh, double max_fps, bool halved)
{
    // The allowance lets max_fps = 30 halve a screen that runs at 60.3 Hz.
    double divisor = max_fps > 0 ? ceil(refresh / max_fps * 0.99) : 1;
    cadence->period = clock_from_seconds(1 / refresh);
    cadence->interval = cadence->period * (int64_t)fmin(fmax(divisor, halved ? 2 : 1), 1e6);
}

int64_t cadence_aim(const struct cadence *cadence, int64_t now)
{
    int64_t aim = cadence->anchor + cadence->interval;
    if (!cadence->landed)
        return now + cadence->period;
    if (aim < now)
        aim += ((now - aim) / cadence->period + 1) * cadence->period;
    return aim;
}

int64_t cadence_draw_time(const struct cadence *cadence, int64_t aim)
{
    // Frames that are far apart are drawn late, so that they show the latest edit and touch.
    return aim - MAX(100 * MILLISECOND, 2 * cadence->period);
}

int64_t cadence_commit_time(const struct cadence *cadence, int64_t aim)
{
    // A commit lands at the next refresh, so it must follow the one before its own. At the full
    // rate that one has just been reported, maybe with a time that is still a little ahead.
    int64_t margin = cadence->period / 8;
    bool skips = cadence->interval > cadence->period && cadence->landed;
    return aim - cadence->period + (skips ? margin : -margin);
}

int64_t cadence_land(struct cadence *cadence, int64_t aim, int64_t landed)
{
    // Some drivers report a flip at once, not at a refresh. To follow them would be to run flat
    // out, so an early flip pulls the plan forward only by enough to track a real screen's drift.
    // After a rest the phase is unknown, and it may pull further.
    int64_t pull = cadence->running ? cadence->period / 500 : cadence->period * 7 / 8;
    int64_t took = cadence->running ? MAX(landed - cadence->landed, 1) : 0;
    cadence->anchor = MAX(landed, aim - pull);
    cadence->landed = landed;
    cadence->running = true;
    return took;
}

uint32_t cadence_count_missed(const struct cadence *cadence, int64_t took)
{
    int64_t late = took - cadence->interval - cadence->period / 2;
    return late > 0 ? (uint32_t)(late / cadence->interval + 1) : 0;
}

void cadence_rest(struct cadence *cadence)
{
    cadence->running = false;
}
