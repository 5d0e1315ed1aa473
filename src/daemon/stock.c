#include "daemon/stock.h"

#include <string.h>

void stock_finish(struct stock *stock)
{
    stage_destroy(stock->stage);
    *stock = (struct stock){0};
}

void stock_want(struct stock *stock, const uint32_t *scenes, size_t count)
{
    if (count == stock->count && memcmp(scenes, stock->scenes, count * sizeof *scenes) == 0)
        return;
    struct stock next = {.stage = stock->stage, .count = count};
    for (size_t i = 0; i < count; i++) {
        next.scenes[i] = scenes[i];
        next.ready[i] = stock_has(stock, scenes[i]);
    }
    *stock = next;
    stage_keep(stock->stage, scenes, count);
}

bool stock_has(const struct stock *stock, uint32_t scene)
{
    for (size_t i = 0; i < stock->count; i++)
        if (stock->scenes[i] == scene && stock->ready[i])
            return true;
    return false;
}

static size_t stock_find_missing(const struct stock *stock)
{
    size_t i = 0;
    while (i < stock->count && stock->ready[i])
        i++;
    return i;
}

bool stock_is_complete(const struct stock *stock)
{
    return stock_find_missing(stock) == stock->count;
}

bool stock_step(struct stock *stock, struct error *error)
{
    size_t missing = stock_find_missing(stock);
    enum stage_progress progress = stage_prepare(stock->stage, stock->scenes[missing], error);
    stock->ready[missing] = progress == STAGE_READY;
    return progress != STAGE_FAILED;
}
