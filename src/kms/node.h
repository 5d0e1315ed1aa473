// The device files in /dev/dri, and news of their changes.
#pragma once

#include <glob.h>

#include "base/error.h"

// Lists every card, with or without connectors, and fails if there is none. Call globfree anyway.
bool kms_nodes_find(glob_t *found, struct error *error);

// Sets the error for a machine with no card that can drive a screen, and returns false.
bool kms_nodes_explain_none(struct error *error);

// How many GPUs this process may open.
size_t kms_nodes_count_gpus(void);

// Returns a descriptor that never blocks, or -1 and an error that says what to do.
int kms_node_open(const char *path, struct error *error);

void kms_node_name_driver(int fd, char *name, size_t size);

// Returns a descriptor that becomes readable when any device changes, or -1.
int kms_hotplug_open(struct error *error);

// Empties it, and tells whether a card or a screen may have changed.
bool kms_hotplug_read(int fd);
