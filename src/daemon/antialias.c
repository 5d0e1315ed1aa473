#include "daemon/antialias.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "show/request.h"

static void meminfo_read_line(const char *line, const char *key, uint64_t *bytes)
{
    if (strncmp(line, key, strlen(key)) == 0)
        *bytes = strtoull(line + strlen(key), NULL, 10) << 10;
}

// Totals, because the kernel lends free CMA to the page cache and takes it back on demand.
struct antialias_memory antialias_measure_memory(void)
{
    struct antialias_memory memory = {.scene = (uint64_t)show_memory_budget() << 20};
    FILE *file = fopen("/proc/meminfo", "re");
    if (!file)
        return memory;
    for (char line[128]; fgets(line, sizeof line, file);) {
        meminfo_read_line(line, "MemTotal:", &memory.total);
        meminfo_read_line(line, "CmaTotal:", &memory.contiguous);
    }
    fclose(file);
    return memory;
}

bool antialias_decide(enum show_antialias wish, const struct gpu_info *gpu,
                      struct antialias_memory memory, const struct canvas_spec *spec)
{
    bool insisted = wish == SHOW_ANTIALIAS_ON;
    if (wish == SHOW_ANTIALIAS_OFF || (gpu->software && !insisted))
        return false;
    // Four bytes each: two buffers to show, and four samples of colour and of depth. `auto` always
    // counts depth, so that its answer does not change with an edit.
    uint64_t depth = spec->depth || !insisted ? 4 : 0;
    uint64_t buffers = (uint64_t)spec->width * spec->height * 4 * (2 + 4 + depth);
    if (!strstr(gpu->renderer, "VC4"))
        return insisted || buffers <= memory.total / 4;
    // vc4 has no MMU: everything comes from CMA, also its binner's pool and the console's buffer.
    // Mesa does not report a surface's samples that it could not get: it draws nothing. So there is
    // no trying what cannot fit.
    const uint64_t others = 24 << 20;
    return buffers + (insisted ? 0 : 2 * memory.scene) + others <= memory.contiguous;
}
