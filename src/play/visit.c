#include "play/visit.h"

#include <math.h>
#include <sys/param.h>

#define PATIENCE (10 * SECOND)
#define WAY_HOME (1500 * MILLISECOND)
#define COAST (3 * SECOND)
#define FRICTION_TIME 0.45F  // seconds in which a coasting camera slows to 1/e
#define SMOOTHING_TIME 0.04F // over which a drag's speed is averaged
#define PAUSE (100 * MILLISECOND)
#define DEGREES_A_SIDE 180.0F
#define SPEED_LIMIT 720.0F
#define PITCH_LIMIT 75.0F
#define ZOOM_OUT (-1.0F)
#define ZOOM_IN 1.25F

static float clamp(float value, float low, float high)
{
    return fminf(fmaxf(value, low), high);
}

static float seconds_within(int64_t time, int64_t limit)
{
    return (float)clock_to_seconds(MIN(MAX(time, 0), limit));
}

// With the yaw within half a turn, the way home is the short one.
static struct orbit orbit_add(struct orbit orbit, float yaw, float pitch, float zoom)
{
    return (struct orbit){
        .yaw = remainderf(orbit.yaw + yaw, 360),
        .pitch = clamp(orbit.pitch + pitch, -PITCH_LIMIT, PITCH_LIMIT),
        .zoom = clamp(orbit.zoom + zoom, ZOOM_OUT, ZOOM_IN),
    };
}

struct orbit visit_orbit(const struct visit *visit, int64_t now)
{
    if (now >= visit_end(visit))
        return (struct orbit){0};
    struct orbit orbit = visit->orbit;
    if (visit->coasting) {
        float time = seconds_within(now - visit->touched, COAST);
        float reach = FRICTION_TIME * (1 - expf(-time / FRICTION_TIME));
        orbit = orbit_add(orbit, visit->yaw_speed * reach, visit->pitch_speed * reach, 0);
    }
    float way = seconds_within(now - visit->homeward, WAY_HOME) / (float)clock_to_seconds(WAY_HOME);
    float left = 1 - way * way * (3 - 2 * way);
    return (struct orbit){orbit.yaw * left, orbit.pitch * left, orbit.zoom * left};
}

void visit_grab(struct visit *visit, int64_t now)
{
    *visit = (struct visit){
        .orbit = visit_orbit(visit, now),
        .touched = now,
        .homeward = now + PATIENCE,
    };
}

void visit_drag(struct visit *visit, float right, float down, int64_t now)
{
    // The scene follows the finger, so the camera goes the other way.
    float yaw = -right * DEGREES_A_SIDE;
    float pitch = down * DEGREES_A_SIDE;
    const struct visit before = *visit;
    visit_grab(visit, now);
    visit->orbit = orbit_add(visit->orbit, yaw, pitch, 0);

    float time = fmaxf(seconds_within(now - before.touched, SECOND), 1e-4F);
    float share = 1 - expf(-time / SMOOTHING_TIME);
    visit->yaw_speed = before.yaw_speed + share * (yaw / time - before.yaw_speed);
    visit->pitch_speed = before.pitch_speed + share * (pitch / time - before.pitch_speed);
}

void visit_zoom(struct visit *visit, float doublings, int64_t now)
{
    visit_grab(visit, now);
    visit->orbit = orbit_add(visit->orbit, 0, 0, doublings);
}

void visit_release(struct visit *visit, int64_t now)
{
    const struct visit before = *visit;
    visit_grab(visit, now);
    // A finger that stopped before it was lifted throws nothing.
    if (now - before.touched > PAUSE)
        return;
    visit->yaw_speed = clamp(before.yaw_speed, -SPEED_LIMIT, SPEED_LIMIT);
    visit->pitch_speed = clamp(before.pitch_speed, -SPEED_LIMIT, SPEED_LIMIT);
    visit->coasting = visit->yaw_speed != 0 || visit->pitch_speed != 0;
}

void visit_leave(struct visit *visit, int64_t now)
{
    if (now >= visit->homeward)
        return;
    visit_grab(visit, now);
    visit->homeward = now;
}

int64_t visit_end(const struct visit *visit)
{
    return visit->touched ? visit->homeward + WAY_HOME : 0;
}

int64_t visit_next_motion(const struct visit *visit, int64_t now)
{
    if (now >= visit_end(visit))
        return NEVER;
    return visit->coasting && now < visit->touched + COAST ? now : MAX(now, visit->homeward);
}
