// What the keys of one section must agree on.
#pragma once

#include "config/config.h"

// Reports each broken rule. Objects, texts and images with any error are taken out of the scene, so
// that the rest can still be loaded and checked.
void rules_check_scene(struct config_scene *scene, struct report *report);

// For displays that have inherited their settings.
void rules_check_displays(const struct config *config, struct report *report);
