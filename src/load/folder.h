// A folder of models as a playlist, captioned with their names.
#pragma once

#include "config/config.h"

// Adds a scene that shows one model turning. `name` must outlast the config.
struct config_scene *folder_add_model(struct config *config, const char *name);

// Adds such a scene and its caption for each model among `names`, which ends in NULL. They come in
// the order of a file manager: 2 before 10, whatever the letter case. Fails where there is none.
bool folder_add_scenes(struct config *config, const char *const *names, struct report *report);
