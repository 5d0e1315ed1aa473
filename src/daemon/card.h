// A display card with its GPU, and the scenes on that.
#pragma once

#include <systemd/sd-event.h>

#include "daemon/stock.h"
#include "kms/connector.h"
#include "kms/device.h"

struct card {
    struct card *next;
    struct kms_device *device; // NULL for the GPU that proves shows while no card has one
    sd_event_source *events;
    // As last probed, with or without screens.
    struct kms_connectors connectors;
    struct gpu *gpu;    // NULL until a screen is first plugged in
    size_t gpus_known;  // render nodes that were there when it started
    struct stock stock; // of the show on screen
    struct stock trial; // of the one on offer
    uint32_t proved;    // scenes of the one on offer
};

// Takes the device, also on failure.
struct card *card_create(sd_event *loop, struct kms_device *device, struct error *error);
struct card *card_create_headless(struct error *error);

// Destroy its outputs first.
void card_destroy(struct card *card);

bool card_start_gpu(struct card *card, struct error *error);

// Destroy its outputs first.
void card_stop_gpu(struct card *card);

// Whether it draws in software, and a GPU has turned up since. On a Pi 4 the GPU is a device of its
// own, which at boot may come after the display's.
bool card_may_do_better(const struct card *card);
