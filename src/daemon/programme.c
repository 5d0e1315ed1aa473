#include "daemon/programme.h"

#include <errno.h>
#include <string.h>
#include <sys/param.h>

#include "base/log.h"
#include "daemon/target.h"

// At boot a card is often just about to appear, and work for a stand-in would only delay it.
#define CARD_WAIT (2 * SECOND)
#define BOOT_END (120 * SECOND)
// For a show whose captions have the right size, before making do with one whose have not.
#define LAYOUT_WAIT (5 * SECOND)
#define MEMORY_PAUSE (100 * MILLISECOND)
#define FAILURE_PAUSE (5 * SECOND)

enum {
    MEMORY_TRIES = 3
};

void programme_init(struct programme *programme, struct content *content, struct displays *displays,
                    int64_t now)
{
    *programme = (struct programme){.content = content,
                                    .displays = displays,
                                    .target_at = now < BOOT_END ? now + CARD_WAIT : now};
}

void programme_finish(struct programme *programme)
{
    show_release(programme->offer);
    show_release(programme->show);
}

// Puts `show`, or NULL, in the place of the offer, and returns that with its reference.
static struct show *programme_replace_offer(struct programme *programme, struct show *show)
{
    struct show *old = programme->offer;
    programme->offer = show ? show_hold(show) : NULL;
    programme->resume_at = 0;
    programme->failures = 0;
    for (struct card *card = programme->displays->cards; card; card = card->next) {
        stock_finish(&card->trial);
        card->proved = 0;
    }
    return old;
}

void programme_offer(struct programme *programme, struct show *show)
{
    show_release(programme_replace_offer(programme, show));
    programme->offer_is_new = true;
}

// A `reason` refuses it.
static void programme_answer(struct programme *programme, const struct error *reason)
{
    struct show *offer = programme_replace_offer(programme, NULL);
    if (offer == programme->show)
        programme->refused = reason;
    programme->wary = programme->wary || reason;
    if (reason)
        content_refuse(programme->content, offer, reason);
    else
        content_accept(programme->content, offer);
    show_release(offer);
}

static void programme_retarget(struct programme *programme, int64_t now)
{
    struct displays *displays = programme->displays;
    bool changed = displays->changed;
    for (size_t i = 0; i < displays->output_count; i++) {
        changed = changed || displays->outputs[i]->resized;
        displays->outputs[i]->resized = false;
    }
    programme->wary = programme->wary && !changed;
    changed = changed || programme->offer_is_new;
    displays->changed = programme->offer_is_new = false;
    // While the screen is off, the show that was made for it is kept for its return.
    if (!(changed && displays->output_count) && now < programme->target_at)
        return;
    programme->target_at = NEVER;

    const struct show *offer = programme->offer;
    // A new target has the config tried again. If that was refused, and the show that is kept wants
    // other sizes than it did, the target would swing between the two for ever.
    struct show_target target = target_work_out(displays, offer ? offer : programme->show,
                                                programme->wary ? &programme->target : NULL);
    if (memcmp(&target, &programme->target, sizeof target) == 0)
        return;
    programme->outdated = programme->outdated || target.max_texture < programme->target.max_texture;
    programme->target = target;
    if (offer && offer != programme->show && offer->layout_count)
        programme->resume_at = now + LAYOUT_WAIT;
    content_set_target(programme->content, &target);
}

// An offer is proved also while no screen is on, so that `apply` can finish.
static bool programme_provide_gpu(struct programme *programme, struct error *error)
{
    struct card **link = &programme->displays->cards;
    struct card **headless = NULL;
    bool real = false;
    for (; *link; link = &(*link)->next) {
        real = real || ((*link)->device && (*link)->gpu);
        headless = (*link)->device ? headless : link;
    }
    bool needed = programme->offer && !real;
    if (headless && !needed) {
        struct card *card = *headless;
        programme->prover = *gpu_get_info(card->gpu);
        *headless = card->next;
        card_destroy(card);
    }
    return !needed || headless || (*link = card_create_headless(error));
}

// Whether every screen that can show the present show has done so.
static bool programme_is_seen(const struct programme *programme)
{
    for (size_t i = 0; i < programme->displays->output_count; i++) {
        const struct output *output = programme->displays->outputs[i];
        if (output_is_active(output) && !output->seen)
            return false;
    }
    return true;
}

static void programme_swap(struct programme *programme, int64_t now)
{
    struct displays *displays = programme->displays;
    for (size_t i = 0; i < displays->output_count; i++)
        if (displays->outputs[i]->schedule.show)
            output_set_show(displays->outputs[i], programme->offer, programme->epoch, now);
    for (struct card *card = displays->cards; card; card = card->next) {
        stock_finish(&card->stock);
        card->stock = card->trial;
        card->trial = (struct stock){0};
    }
    show_release(programme->show);
    programme->show = show_hold(programme->offer);
    programme->outdated = programme->refused = false;
    programme->restock_at = 0;
}

static bool programme_start_outputs(struct programme *programme, int64_t now)
{
    bool started = false;
    for (size_t i = 0; programme->show && i < programme->displays->output_count; i++) {
        struct output *output = programme->displays->outputs[i];
        if (!output->schedule.show) {
            output_set_show(output, programme->show, programme->epoch, now);
            started = true;
        }
    }
    return started;
}

// A user's shader can fail in ways that only the proof finds.
static bool show_has_own_shaders(const struct show *show)
{
    for (uint32_t i = 0; i < show->material_count; i++)
        if (show->materials[i].vertex_shader.source.size ||
            show->materials[i].fragment_shader.source.size)
            return true;
    return false;
}

// With nothing on screen to protect, the first frames need not wait for the proof.
static void programme_open(struct programme *programme, int64_t now)
{
    struct displays *displays = programme->displays;
    programme->epoch = now;
    programme_swap(programme, now);
    programme_start_outputs(programme, now);
    struct error error;
    for (struct card *card = displays->cards; card; card = card->next)
        if (card->gpu)
            card->stock.stage = stage_create(card->gpu, programme->show, &error);
    for (size_t i = 0; i < displays->output_count; i++)
        displays->outputs[i]->hasty = !show_has_own_shaders(programme->show);
}

static bool programme_is_proving(const struct programme *programme, const struct card *card)
{
    return programme->offer && card->gpu && card->proved < programme->offer->scene_count;
}

static size_t programme_list_needs(const struct programme *programme, const struct card *card,
                                   const struct show *show, uint32_t *scenes)
{
    size_t count = 0;
    for (size_t i = 0; i < programme->displays->output_count; i++) {
        const struct output *output = programme->displays->outputs[i];
        // The upcoming scene waits, both to leave room for a proof and so as not to delay a frame.
        bool thrifty = programme->offer || !output->seen;
        if (output->stock == &card->stock)
            count += output_list_needs(output, show, thrifty, scenes + count);
    }
    return count;
}

// Does a step for one of a card's two stocks. READY means that there was nothing to do.
static enum stage_progress programme_stock(struct programme *programme, struct card *card,
                                           struct show *show, bool prove, struct error *error)
{
    bool playing = show == programme->show;
    struct stock *stock = playing ? &card->stock : &card->trial;
    if (!stock->stage && !(stock->stage = stage_create(card->gpu, show, error)))
        return STAGE_FAILED;
    uint32_t scenes[STOCK_LIMIT];
    size_t count = playing || !prove ? programme_list_needs(programme, card, show, scenes) : 0;
    if (prove)
        scenes[count++] = card->proved;
    stock_want(stock, scenes, count);

    if (!stock_is_complete(stock)) {
        for (size_t i = 0; i < programme->displays->output_count; i++)
            programme->displays->outputs[i]->disturbed = true;
        return stock_step(stock, error) ? STAGE_WORKING : STAGE_FAILED;
    }
    card->proved += prove;
    return prove ? STAGE_WORKING : STAGE_READY;
}

// Does a step on the first card that has work for this show.
static enum stage_progress programme_stock_cards(struct programme *programme, struct show *show,
                                                 struct error *error)
{
    // A show that went straight to the screens has its first frames before the rest is proved.
    bool prove =
        show == programme->offer && (show != programme->show || programme_is_seen(programme));
    enum stage_progress progress = STAGE_READY;
    for (struct card *card = programme->displays->cards; card && progress == STAGE_READY;
         card = card->next)
        if (card->gpu)
            progress = programme_stock(programme, card, show,
                                       prove && programme_is_proving(programme, card), error);
    return progress;
}

static void programme_fail(struct programme *programme, struct show *show,
                           const struct error *error, int64_t now)
{
    bool playing = show == programme->show;
    int64_t *resume_at = playing ? &programme->restock_at : &programme->resume_at;
    if (error->code == ENOMEM && ++programme->failures < MEMORY_TRIES) {
        *resume_at = now + MEMORY_PAUSE;
        return;
    }
    programme->failures = 0;
    if (playing)
        programme->restock_at = now + FAILURE_PAUSE;
    if (show == programme->offer) {
        programme_answer(programme, error);
    } else if (programme->outdated || programme->refused) {
        log_debug("%s", error->text);
    } else {
        programme->refused = true;
        content_refuse(programme->content, show, error);
    }
}

// These two return whether they did anything.
static bool programme_work_on_show(struct programme *programme, int64_t now)
{
    struct show *show = programme->show;
    if (!show || now < programme->restock_at)
        return false;
    struct error error;
    enum stage_progress progress = programme_stock_cards(programme, show, &error);
    if (progress == STAGE_FAILED)
        programme_fail(programme, show, &error, now);
    else if (progress == STAGE_READY && show == programme->offer && programme_is_seen(programme))
        programme_answer(programme, NULL);
    else
        return progress == STAGE_WORKING;
    return true;
}

static bool programme_work_on_offer(struct programme *programme, int64_t now)
{
    struct show *offer = programme->offer;
    if (!offer || offer == programme->show || now < programme->resume_at)
        return false;
    if (!programme->show) {
        programme_open(programme, now);
        return true;
    }
    struct error error;
    enum stage_progress progress = programme_stock_cards(programme, offer, &error);
    if (progress == STAGE_FAILED)
        programme_fail(programme, offer, &error, now);
    else if (progress == STAGE_READY)
        programme_swap(programme, now);
    return true;
}

static bool programme_work(struct programme *programme, int64_t now)
{
    programme_retarget(programme, now);
    struct error error;
    if (!programme_provide_gpu(programme, &error)) {
        programme_answer(programme, &error);
        return true;
    }
    return programme_start_outputs(programme, now) || programme_work_on_show(programme, now) ||
           programme_work_on_offer(programme, now);
}

int64_t programme_step(struct programme *programme, int64_t now, int64_t until)
{
    bool playing = programme->show;
    if (programme_work(programme, now)) {
        while (playing && clock_now() < until && programme_work(programme, now))
            continue;
        return now;
    }
    int64_t next = programme->target_at;
    if (programme->resume_at > now)
        next = MIN(next, programme->resume_at);
    return programme->restock_at > now ? MIN(next, programme->restock_at) : next;
}
