// The scenes of one show that are wanted on one GPU, and which of them have got there.
#pragma once

#include "daemon/control/control.h"
#include "play/schedule.h"
#include "render/stage.h"

enum {
    STOCK_LIMIT = CONTROL_OUTPUTS * SCHEDULE_SCENES + 1
};

// All zeros is empty.
struct stock {
    struct stage *stage;
    uint32_t scenes[STOCK_LIMIT];
    bool ready[STOCK_LIMIT];
    size_t count;
};

void stock_finish(struct stock *stock);

// Frees every other scene. These are prepared in the order given.
void stock_want(struct stock *stock, const uint32_t *scenes, size_t count);

bool stock_has(const struct stock *stock, uint32_t scene);
bool stock_is_complete(const struct stock *stock);

// Does one small step for a stock that is not complete. A scene that fails starts again next time.
bool stock_step(struct stock *stock, struct error *error);
