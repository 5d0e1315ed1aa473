#include "play/pace.h"

#include <stddef.h>

#define WINDOW (2 * SECOND)
#define FIRST_WAIT (30 * SECOND)
#define PROBATION (10 * SECOND)
#define PROVEN (3600 * SECOND)

enum {
    WINDOW_FRAMES = 8,
    SETBACK_LIMIT = 5, // each quadruples the wait, so the longest is eight and a half hours
};

void pace_allow(struct pace *pace, unsigned steps)
{
    *pace = (struct pace){.possible = steps, .taken = pace->taken & steps};
}

static bool pace_change(struct pace *pace, unsigned step)
{
    *pace = (struct pace){
        .possible = pace->possible,
        .taken = pace->taken ^ step,
        .raised = pace->taken & step,
        .setbacks = pace->setbacks,
    };
    return true;
}

static bool pace_lower(struct pace *pace)
{
    unsigned left = pace->possible & ~pace->taken;
    if (!left)
        return false;
    // A try has failed also when it lasted until a playlist came round to its heavy scene.
    if (pace->held >= PROVEN)
        pace->setbacks = 0;
    else if (pace->raised && pace->setbacks < SETBACK_LIMIT)
        pace->setbacks++;
    return pace_change(pace, left & -left);
}

static bool pace_raise(struct pace *pace)
{
    unsigned step = PACE_HALF_RATE;
    while (step && !(pace->taken & step))
        step >>= 1;
    return step && pace_change(pace, step);
}

bool pace_record(struct pace *pace, int64_t took, bool late)
{
    pace->held += took;
    pace->window.length += took;
    pace->window.frames++;
    pace->window.late += late;
    struct pace_window window = pace->window;
    bool bad = window.late >= 3 && window.late * 20 >= window.frames;
    if (bad && pace->raised && pace->held < PROBATION)
        return pace_lower(pace);
    if (window.length < WINDOW || window.frames < WINDOW_FRAMES)
        return false;

    // One bad window may be another program's doing.
    bool again = bad && pace->warned;
    pace->warned = bad;
    pace->window = (struct pace_window){0};
    pace->calm = window.late > 1 ? 0 : pace->calm + window.length;
    if (again)
        return pace_lower(pace);
    return pace->calm >= FIRST_WAIT << 2 * pace->setbacks && pace_raise(pace);
}

const char *pace_describe(const struct pace *pace)
{
    static const char *const words[] = {
        NULL,
        "no antialiasing",
        "coarse meshes",
        "no antialiasing, coarse meshes",
        "half rate",
        "no antialiasing, half rate",
        "coarse meshes, half rate",
        "no antialiasing, coarse meshes, half rate",
    };
    return words[pace->taken];
}
