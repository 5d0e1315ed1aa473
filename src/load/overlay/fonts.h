// The installed fonts and those beside the config, for Pango.
#pragma once

#include <pango/pango.h>

#include "base/error.h"

// Fails where the machine has no font.
struct fonts *fonts_create(struct error *error);
void fonts_destroy(struct fonts *fonts);

PangoContext *fonts_context(const struct fonts *fonts);

// Whether the value of `font` is the name of a file.
bool font_is_file(const char *name);

// These return a description for the caller to free. What its font lacks comes from the others.

// `name` is a family, maybe with a style after it, or NULL. One not `found` gives the default font.
PangoFontDescription *fonts_find(const struct fonts *fonts, const char *name, bool *found);

// Takes the bytes of a TrueType or OpenType file, or returns NULL.
PangoFontDescription *fonts_add_file(struct fonts *fonts, const void *data, size_t size,
                                     struct error *error);
