// What the keys of one section must agree on. A section that breaks a rule is marked faulty.
#pragma once

#include "config/config.h"

void rules_check_scene(struct config_scene *scene, struct report *report);
