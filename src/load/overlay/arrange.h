// Where the captions and logos of a scene go, and what they leave for its objects.
#pragma once

#include "load/overlay/piece.h"

#define ARRANGE_SMALL_TYPE 2.2 // percent; below it, type is hard to read from a step away
#define ARRANGE_SMALLEST_TYPE 1.0

// An upright picture has no room for a label beside its objects, so there the captions at `left`
// and `right` that give no width stand below them.
void arrange_choose_anchors(struct pieces pieces, struct box picture, bool objects);

// Stacks the pieces at each anchor, and shrinks them until all fit and no captions overlap.
// `scale` is by how much. Fails where the type would have to be smaller than ARRANGE_SMALLEST_TYPE.
bool arrange_stacks(struct pieces pieces, struct box picture, double *scale);

// The best room for a model among `obstacles`: large in both directions, and near the middle.
// It is the whole picture where they leave no useful room.
struct box arrange_find_clear(struct box picture, const struct box *obstacles, size_t count);
