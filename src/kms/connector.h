// What is plugged into a card.
#pragma once

#include <xf86drmMode.h>

#include "base/error.h"

struct kms_connector {
    uint32_t id;
    char name[32]; // "HDMI-A-1"
    drmModeConnection connection;
    bool in_use;             // a screen is there, or may be there and the card has no other
    bool built_in;           // a panel, not a socket
    bool link_bad;           // needs a modeset to show anything again
    uint32_t possible_crtcs; // a bit for each of the card's, in order
    uint32_t crtc;           // that drives it now, or 0
    drmModeModeInfo *modes;
    size_t mode_count;
};

struct kms_connectors {
    struct kms_connector *items;
    size_t count;
};

// For the card's master this asks each screen afresh. Finish the list also after a failure.
bool kms_connectors_probe(struct kms_connectors *list, int fd, struct error *error);
void kms_connectors_finish(struct kms_connectors *list);
