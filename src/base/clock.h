// Times are nanoseconds in 64 bits, which last for centuries.
#pragma once

#include <stdint.h>

#define MICROSECOND INT64_C(1000)
#define MILLISECOND INT64_C(1000000)
#define SECOND INT64_C(1000000000)
#define NEVER INT64_MAX

// CLOCK_MONOTONIC, which also stamps page flips and input events.
int64_t clock_now(void);

static inline double clock_to_seconds(int64_t time)
{
    return (double)time / (double)SECOND;
}

static inline int64_t clock_from_seconds(double seconds)
{
    return (int64_t)(seconds * (double)SECOND);
}
