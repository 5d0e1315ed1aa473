// Does the slow disk work that an edition leaves behind, in order and off the loop.
#pragma once

#include <systemd/sd-event.h>

#include "daemon/content/edition.h"

// `done` is called after each piece of work. `revision` is all zeros unless sources were to be
// stored, and the error is empty if they were.
struct keeper *keeper_create(sd_event *loop, const struct site *site,
                             void (*done)(void *data, struct hash revision,
                                          const struct error *error),
                             void *data, struct error *error);

// Finishes all the work first.
void keeper_destroy(struct keeper *keeper);

// Makes what the edition has staged the last good sources, and caches its show.
void keeper_keep(struct keeper *keeper, struct edition *edition);

// Caches its show, and removes what it has staged.
void keeper_cache(struct keeper *keeper, struct edition *edition);

// Destroys the edition, which may be NULL, and removes what it has staged.
void keeper_discard(struct keeper *keeper, struct edition *edition);

bool keeper_is_busy(const struct keeper *keeper);
