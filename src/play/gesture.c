#include "play/gesture.h"

#include <math.h>
#include <stddef.h>

// Shares of the picture's width.
#define EDGE 0.07F
#define SWIPE 0.12F
// Between fingers that are nearer than this, a tremor would be a great change of scale.
#define LEAST_SPREAD 0.03F

struct contact contact_locate(int32_t id, double x, double y, uint32_t width, uint32_t height,
                              uint32_t rotate)
{
    double across = width;
    double down = height;
    for (uint32_t turned = 0; turned < rotate; turned += 90) {
        double old_x = x;
        double old_across = across;
        x = y;
        y = 1 - old_x;
        across = down;
        down = old_across;
    }
    double side = fmin(across, down);
    return (struct contact){id, (float)(x * across / side), (float)(y * down / side),
                            (float)(across / side)};
}

static struct contact *gesture_find(struct gesture *gesture, int32_t id)
{
    for (unsigned i = 0; i < gesture->count; i++)
        if (gesture->contacts[i].id == id)
            return &gesture->contacts[i];
    return NULL;
}

static float gesture_measure_spread(const struct gesture *gesture)
{
    const struct contact *two = gesture->contacts;
    return fmaxf(hypotf(two[0].x - two[1].x, two[0].y - two[1].y), LEAST_SPREAD);
}

void gesture_press(struct gesture *gesture, struct visit *visit, struct contact contact,
                   bool swipes, int64_t now)
{
    // Fingers whose lifting was never reported must not block the screen for good.
    if (gesture_find(gesture, contact.id) || now >= visit_end(visit))
        gesture->count = 0;
    if (gesture->count == 2)
        return;
    gesture->contacts[gesture->count++] = contact;
    float share = contact.x / contact.width;
    gesture->swipe = swipes && gesture->count == 1 ? (share > 1 - EDGE) - (share < EDGE) : 0;
    gesture->spent = false;
    gesture->origin = contact.x;
    visit_grab(visit, now);
}

int gesture_move(struct gesture *gesture, struct visit *visit, struct contact contact, int64_t now)
{
    struct contact *known = gesture_find(gesture, contact.id);
    if (!known || gesture->spent)
        return 0;
    if (gesture->swipe) {
        gesture->spent =
            (gesture->origin - contact.x) * (float)gesture->swipe > SWIPE * contact.width;
        return gesture->spent ? gesture->swipe : 0;
    }
    if (gesture->count == 1) {
        visit_drag(visit, contact.x - known->x, contact.y - known->y, now);
        *known = contact;
        return 0;
    }
    float spread = gesture_measure_spread(gesture);
    *known = contact;
    visit_zoom(visit, log2f(gesture_measure_spread(gesture) / spread), now);
    return 0;
}

void gesture_lift(struct gesture *gesture, struct visit *visit, int32_t id, int64_t now)
{
    struct contact *known = gesture_find(gesture, id);
    if (!known)
        return;
    *known = gesture->contacts[--gesture->count];
    if (!gesture->count && !gesture->spent)
        visit_release(visit, now);
}
