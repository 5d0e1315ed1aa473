// What objects show, made once however many objects and scenes show it.
#pragma once

#include "config/config.h"
#include "load/load.h"
#include "load/outline.h"

// Points are in the object's own space.
struct geometry {
    uint32_t rig;
    struct box rest_bounds;
    ARRAY(float) rest;    // xyz of every vertex at rest
    ARRAY(float) outline; // xyz of the outermost over all time
    struct show_blob outline_blob;
};

// Looks through the whole config first, to learn what is shared. `from` is the config's source.
struct geometries *geometries_create(struct load *load, const struct config *config,
                                     const char *from, struct report *report);
void geometries_destroy(struct geometries *geometries);

// Adds what the object needs to the show, and gives its draws; or reports why not and returns NULL.
const struct geometry *geometries_use(struct geometries *geometries,
                                      const struct config_object *object, struct show_range *draws);

// Ends one use. After the last, the vertices are freed.
void geometry_release(const struct geometry *geometry);
