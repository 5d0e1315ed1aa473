#include "daemon/card.h"

#include <errno.h>
#include <stdlib.h>

#include "kms/node.h"
#include "kms/pipe.h"

static int card_on_events(sd_event_source *source, int fd, uint32_t events, void *data)
{
    (void)source, (void)fd, (void)events;
    struct card *card = data;
    kms_pipes_dispatch(card->device);
    return 0;
}

struct card *card_create(sd_event *loop, struct kms_device *device, struct error *error)
{
    struct card *card = calloc(1, sizeof *card);
    int code =
        card ? -sd_event_add_io(loop, &card->events, device->fd, EPOLLIN, card_on_events, card)
             : ENOMEM;
    if (code > 0) {
        error_set_errno(error, code, "cannot use %s", device->path);
        kms_device_destroy(device);
        free(card);
        return NULL;
    }
    card->device = device;
    sd_event_source_set_priority(card->events, SD_EVENT_PRIORITY_IMPORTANT);
    return card;
}

struct card *card_create_headless(struct error *error)
{
    struct card *card = calloc(1, sizeof *card);
    if (!card)
        error_set_errno(error, ENOMEM, "cannot start the GPU");
    else if ((card->gpu = gpu_create_headless(error)))
        return card;
    free(card);
    return NULL;
}

void card_destroy(struct card *card)
{
    if (!card)
        return;
    card_stop_gpu(card);
    sd_event_source_disable_unref(card->events);
    kms_connectors_finish(&card->connectors);
    kms_device_destroy(card->device);
    free(card);
}

bool card_start_gpu(struct card *card, struct error *error)
{
    if (card->gpu)
        return true;
    card->gpus_known = kms_nodes_count_gpus();
    struct gbm_device *gbm = kms_device_get_gbm(card->device, error);
    if (!gbm)
        return false;
    card->gpu = gpu_create_gbm(gbm, error);
    if (card->gpu)
        return true;
    card_stop_gpu(card);
    return error_prefix(error, "cannot draw on %s: ", card->device->path);
}

void card_stop_gpu(struct card *card)
{
    stock_finish(&card->trial);
    stock_finish(&card->stock);
    gpu_destroy(card->gpu);
    card->gpu = NULL;
    card->proved = 0;
    if (card->device)
        kms_device_drop_gbm(card->device);
}

bool card_may_do_better(const struct card *card)
{
    return card->gpu && gpu_get_info(card->gpu)->software &&
           kms_nodes_count_gpus() > card->gpus_known;
}
