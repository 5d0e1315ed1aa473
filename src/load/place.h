// Where an object's vertices come to lie, and how far they reach.
#pragma once

#include "load/geometry.h"

// Fills in all of the record but its draws.
void place_object(struct show_object *record, const struct config_object *object,
                  const struct geometry *geometry);

// Grows `box` to hold every vertex of every copy at rest.
void place_add_to_box(const struct show_object *record, const struct geometry *geometry,
                      struct box *box);

// The distance from `point` to the farthest of those vertices.
float place_farthest(const struct show_object *record, const struct geometry *geometry,
                     const float point[3]);
