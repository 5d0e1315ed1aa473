#include "render/trial.h"

#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "render/painter.h"

enum {
    TRIAL_SIDE = 16
};

// Draws with standard error caught in `said`.
static void painter_draw_overheard(struct painter *painter, const struct item *item, char *said,
                                   size_t size)
{
    int catcher = memfd_create("driver", MFD_CLOEXEC);
    int original = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 3);
    bool caught = catcher >= 0 && original >= 0 && dup2(catcher, STDERR_FILENO) >= 0;
    painter_draw_one(painter, item);
    ssize_t length = 0;
    if (caught) {
        dup2(original, STDERR_FILENO);
        length = pread(catcher, said, size - 1, 0);
    }
    said[length > 0 ? length : 0] = '\0';
    file_close(&catcher);
    file_close(&original);
}

static bool trial_judge(const struct item *item, const struct stage *stage, char *said,
                        struct error *error)
{
    static const char *const signs[] = {"fail", "error", "too ", "unsupported", "unknown"};
    char *rest = NULL;
    for (char *line = strtok_r(said, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest)) {
        for (size_t i = 0; i < sizeof signs / sizeof *signs; i++) {
            if (!strcasestr(line, signs[i]))
                continue;
            const char *vertex = show_text(stage->show, item->material->vertex_shader.name);
            const char *fragment = show_text(stage->show, item->material->fragment_shader.name);
            return error_set(error,
                             "%s%s%s: it compiles, but is too much for %s to draw (%s); make it "
                             "shorter or simpler",
                             vertex, *vertex && *fragment ? ", " : "", fragment,
                             stage->gpu->info.renderer, line);
        }
    }
    return true;
}

static bool trial_draw_item(struct set *set, struct stage *stage, const struct item *item,
                            struct error *error)
{
    struct target target;
    target_init(&target, texture_create_blank(GL_RGBA, TRIAL_SIDE, TRIAL_SIDE));
    glViewport(0, 0, TRIAL_SIDE, TRIAL_SIDE);
    glDisable(GL_SCISSOR_TEST);
    glClear(GL_COLOR_BUFFER_BIT);

    struct view view;
    view_init(&view, stage->show, set->scene, (struct show_size){TRIAL_SIDE, TRIAL_SIDE},
              &(struct frame){0});
    pose_update(set->pose, &view, 0);
    struct painter painter = {.stage = stage, .set = set, .view = &view, .trial = true};
    char said[4096] = "";
    if (item->features & FEATURE_CUSTOM)
        painter_draw_overheard(&painter, item, said, sizeof said);
    else
        painter_draw_one(&painter, item);

    target_finish(&target);
    return gpu_check("draw the scene", error) && trial_judge(item, stage, said, error);
}

enum stage_progress trial_draw(struct set *set, struct stage *stage, bool all, struct error *error)
{
    for (; set->items_proved < set->item_count; set->items_proved++) {
        const struct item *item = &set->items[set->items_proved];
        if (item->program->proved || !(all || item->features & FEATURE_CUSTOM))
            continue;
        item->program->proved = trial_draw_item(set, stage, item, error);
        return item->program->proved ? STAGE_WORKING : STAGE_FAILED;
    }
    return STAGE_READY;
}
