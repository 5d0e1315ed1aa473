#include "play/grid.h"

#include <sys/param.h>

void grid_init(struct grid *grid, const uint32_t size[3], uint32_t most)
{
    most = MIN(most, UINT16_MAX);
    for (int axis = 0; axis < 3; axis++) {
        grid->size[axis] = size[axis];
        grid->block[axis] = MAX(MIN(size[axis], most), 1);
        most /= size[axis];
    }
}

uint32_t grid_block_copies(const struct grid *grid)
{
    return grid->block[0] * grid->block[1] * grid->block[2];
}

void grid_cell(const struct grid *grid, uint32_t copy, uint16_t cell[3])
{
    for (int axis = 0; axis < 3; axis++) {
        cell[axis] = (uint16_t)(copy % grid->block[axis]);
        copy /= grid->block[axis];
    }
}

bool grid_get_block(const struct grid *grid, uint32_t number, struct grid_block *block)
{
    block->copies = 1;
    for (int axis = 0; axis < 3; axis++) {
        uint32_t blocks = howmany(grid->size[axis], grid->block[axis]);
        block->origin[axis] = number % blocks * grid->block[axis];
        block->copies *= MIN(grid->block[axis], grid->size[axis] - block->origin[axis]);
        number /= blocks;
    }
    return number == 0;
}
