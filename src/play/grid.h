// Cuts a grid of copies into blocks, each of which is one draw call.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Copies are numbered with x fastest. A block is part of a row, whole rows or whole layers, so the
// smaller blocks at a grid's far side are always the first copies of a full one.
struct grid {
    uint32_t size[3];
    uint32_t block[3];
};

struct grid_block {
    uint32_t origin[3];
    uint32_t copies;
};

// Blocks will hold at most `most` copies, and at least one.
void grid_init(struct grid *grid, const uint32_t size[3], uint32_t most);
uint32_t grid_block_copies(const struct grid *grid);

// Where a copy stands within its block.
void grid_cell(const struct grid *grid, uint32_t copy, uint16_t cell[3]);

// Gives the block of that number, or false past the last.
bool grid_get_block(const struct grid *grid, uint32_t number, struct grid_block *block);
