// Touch screens, mice and keys, as they are plugged in and out.
#pragma once

#include "daemon/displays.h"

struct input *input_create(sd_event *loop, struct displays *displays, struct error *error);
void input_destroy(struct input *input);
