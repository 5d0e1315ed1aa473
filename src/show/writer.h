// Writes a show. Blobs go straight to the file, so a long playlist is never in memory at once.
#pragma once

#include <stddef.h>

#include "base/error.h"
#include "show/records.h"

// `fd` is an empty file that can seek, and stays the caller's.
struct show_writer *show_writer_create(int fd);
void show_writer_destroy(struct show_writer *writer);

// A failed write is remembered, and reported by show_writer_finish.
struct show_blob show_add_bytes(struct show_writer *writer, const void *data, size_t size);
struct show_blob show_add_text(struct show_writer *writer, const char *text); // takes NULL

// For each table, such as the meshes: show_add_mesh appends a record and returns its index,
// show_next_mesh is the index that the next will get, and show_get_mesh lasts until the next add.
#define X(one, many)                                                                      \
    uint32_t show_add_##one(struct show_writer *writer, const struct show_##one *record); \
    uint32_t show_next_##one(const struct show_writer *writer);                           \
    const struct show_##one *show_get_##one(const struct show_writer *writer, uint32_t index);
SHOW_TABLES(X)
#undef X

bool show_writer_finish(struct show_writer *writer, struct error *error);
