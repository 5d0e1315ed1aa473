// Files in memory, to hand text to a child or take it from one with no pipe that could fill.
// Like base/memory.h, these end the program when memory runs out.
#pragma once

// Opens one that holds `text`, or nothing where that is NULL, to be read from its start.
int scratch_create(const char *text);

// Returns what it holds, followed by a NUL, for the caller to free.
char *scratch_read(int fd);
