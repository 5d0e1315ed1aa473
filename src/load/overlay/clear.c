#include <math.h>

#include "load/overlay/arrange.h"

#define SMALLEST_CLEAR 25.0 // percent

// The default camera fits a sphere, so the shorter side sets the model's size. A model well off
// the middle must be much larger to be worth it, and the longer side settles ties.
static double room_score(struct box room, struct box picture)
{
    double offset = hypot(room.x + (room.width - picture.width) / 2.0,
                          room.y + (room.height - picture.height) / 2.0);
    return MIN(room.width, room.height) - 0.35 * offset + 0.03 * MAX(room.width, room.height);
}

// Extends a room of no height downwards until something is in its way.
static struct box room_extend(struct box room, struct box picture, const struct box *obstacles,
                              size_t count)
{
    room.height = picture.height - room.y;
    for (size_t i = 0; i < count; i++)
        if (box_overlaps(room, obstacles[i]))
            room.height = obstacles[i].y - room.y;
    return box_intersect(room, picture);
}

// Where a room may begin, counted from the left or from the right: at the picture's edge, past an
// obstacle, or as far in as the other side has to be, which keeps the model centred.
static int room_inset(size_t choice, struct box picture, const struct box *obstacles)
{
    if (choice == 0)
        return 0;
    struct box obstacle = obstacles[(choice - 1) / 2];
    return choice % 2 ? box_right(obstacle) : picture.width - obstacle.x;
}

struct box arrange_find_clear(struct box picture, const struct box *obstacles, size_t count)
{
    struct box best = picture;
    double best_score = -INFINITY, smallest = fmax(box_percent(picture, SMALLEST_CLEAR), 1);
    for (size_t left = 0; left <= 2 * count; left++) {
        for (size_t right = 0; right <= 2 * count; right++) {
            struct box room = {.x = room_inset(left, picture, obstacles)};
            room.width = picture.width - room_inset(right, picture, obstacles) - room.x;
            for (size_t top = 0; top <= count && room.width >= smallest; top++) {
                room.y = top ? box_bottom(obstacles[top - 1]) : 0;
                struct box found = room_extend(room, picture, obstacles, count);
                if (MIN(found.width, found.height) >= smallest &&
                    room_score(found, picture) > best_score) {
                    best = found;
                    best_score = room_score(found, picture);
                }
            }
        }
    }
    return best;
}
