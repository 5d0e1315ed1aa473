// Bounded reads and atomic writes.
#pragma once

#include <stddef.h>
#include <sys/stat.h>

#include "base/error.h"

// Opens a regular file to read, or returns -1. A FIFO, device or folder is refused without waiting.
int file_open_regular(const char *path, struct stat *status, struct error *error);

// Reads a regular file of at most `limit` bytes. The caller frees the result, which has a NUL after
// its `size` bytes.
char *file_read(const char *path, size_t limit, size_t *size, struct error *error);

// Writes all of `data`. On failure errno says why.
bool file_write_all(int fd, const void *data, size_t size);

// Replaces `path` so that a power cut at any moment leaves the old content or the new.
bool file_replace(const char *path, const void *data, size_t size, mode_t mode,
                  struct error *error);

// Makes a rename or a new name in the folder of `path` last.
bool file_sync_folder(const char *path, struct error *error);

// Closes `*fd` unless it is negative, and sets it to -1.
void file_close(int *fd);
