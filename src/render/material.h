// A material as a program's features, uniforms and textures.
#pragma once

#include "render/set.h"

// The features that a draw's program needs, apart from FEATURE_COPIES.
uint32_t material_features(const struct show *show, const struct show_draw *draw);

// Sets up the current program, which is the item's.
void material_apply(const struct item *item, struct stage *stage);
