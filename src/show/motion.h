// What a rig's records mean. The player moves models by this, and the loader measures them by it.
#pragma once

#include "show/records.h"

// Writes the channel's `width` floats at `time`. `times` and `values` are the bytes of its blobs.
void motion_sample(const struct show_channel *channel, const float *times, const float *values,
                   float time, float *result);

// The floats that a channel drives, among a rig's own nodes and weights.
float *motion_target(const struct show_channel *channel, struct show_node *nodes, float *weights);

// Gives each of a rig's nodes its matrix in the model's space.
void motion_place(const struct show_node *nodes, uint32_t count, float (*matrices)[4][4]);
