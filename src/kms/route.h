// Finds a pipe's CRTC, plane and pixel format among those that the card has left.
#pragma once

#include "kms/pipe.h"

bool kms_route_find(struct kms_pipe *pipe, const struct kms_connector *connector,
                    struct error *error);
