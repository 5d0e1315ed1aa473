#include "daemon/displays.h"

#include <errno.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/log.h"
#include "daemon/service.h"
#include "kms/node.h"

// Of several problems, the user is told the last in this list.
enum gravity {
    GRAVITY_NONE,
    GRAVITY_NO_CARD,
    GRAVITY_NO_SCREEN,
    GRAVITY_NO_CRTC,
    // No event says when these end, so they are looked at again and again.
    GRAVITY_NO_MODES,
    GRAVITY_REFUSED,
};

struct scan {
    struct displays *displays;
    enum gravity gravity;
};

static void scan_note(struct scan *scan, enum gravity gravity, const struct error *error)
{
    if (gravity <= scan->gravity)
        return;
    scan->gravity = gravity;
    scan->displays->problem = *error;
}

static void displays_remove_output(struct displays *displays, size_t index)
{
    output_destroy(displays->outputs[index]);
    displays->output_count--;
    for (size_t i = index; i < displays->output_count; i++)
        displays->outputs[i] = displays->outputs[i + 1];
    displays->changed = true;
}

static void displays_remove_outputs(struct displays *displays, const struct card *card)
{
    for (size_t i = displays->output_count; i-- > 0;)
        if (displays->outputs[i]->stock == &card->stock)
            displays_remove_output(displays, i);
}

static void displays_remove_card(struct displays *displays, struct card **link)
{
    struct card *card = *link;
    displays_remove_outputs(displays, card);
    *link = card->next;
    card_destroy(card);
}

static bool displays_drop_lost(struct displays *displays)
{
    bool dropped = false;
    for (struct card **link = &displays->cards; *link;) {
        const struct kms_device *device = (*link)->device;
        if (!device || !device->lost) {
            link = &(*link)->next;
            continue;
        }
        log_warning("%s has gone, or another program has taken it", device->path);
        service_forget_card(device->number);
        displays_remove_card(displays, link);
        dropped = true;
    }
    return dropped;
}

static bool displays_add_card(struct displays *displays, struct kms_device *device,
                              struct error *error)
{
    struct card **link = &displays->cards;
    while (*link)
        link = &(*link)->next;
    *link = device ? card_create(displays->loop, device, error) : NULL;
    return *link;
}

static bool path_is_device(const char *path, dev_t number)
{
    struct stat status;
    return stat(path, &status) == 0 && status.st_rdev == number;
}

static void scan_open(struct scan *scan, const char *path)
{
    for (const struct card *card = scan->displays->cards; card; card = card->next)
        if (card->device && path_is_device(path, card->device->number))
            return;
    struct error error;
    struct kms_device *device = kms_device_open(path, &error);
    if (displays_add_card(scan->displays, device, &error))
        service_keep_card(device->fd, device->number);
    else if (error.code != EOPNOTSUPP && error.code != ENOENT && error.code != ENODEV)
        scan_note(scan, GRAVITY_REFUSED, &error);
    else if (scan->displays->only)
        scan_note(scan, GRAVITY_NO_CARD, &error);
}

static void scan_open_all(struct scan *scan)
{
    if (scan->displays->only) {
        scan_open(scan, scan->displays->only);
        return;
    }
    struct error error;
    kms_nodes_explain_none(&error);
    scan_note(scan, GRAVITY_NO_CARD, &error);
    glob_t found = {0};
    if (kms_nodes_find(&found, &error))
        for (size_t i = 0; i < found.gl_pathc; i++)
            scan_open(scan, found.gl_pathv[i]);
    globfree(&found);
}

static struct kms_connector *connectors_find_usable(const struct kms_connectors *list, uint32_t id)
{
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].id == id && list->items[i].in_use && list->items[i].mode_count)
            return &list->items[i];
    return NULL;
}

// Clears `in_use` in the connectors that already have an output.
static void displays_match_outputs(struct displays *displays, const struct card *card,
                                   struct kms_connectors *list)
{
    for (size_t i = displays->output_count; i-- > 0;) {
        struct output *output = displays->outputs[i];
        if (output->stock != &card->stock)
            continue;
        struct kms_connector *connector = connectors_find_usable(list, output->screen.connector.id);
        if (connector) {
            output_reconnect(output, connector);
            connector->in_use = false;
        } else {
            log_info("%s: the screen has gone", output->name);
            output_switch_off(output);
            displays_remove_output(displays, i);
        }
    }
}

static void scan_add_output(struct scan *scan, struct card *card, struct kms_connector *connector)
{
    struct displays *displays = scan->displays;
    struct error error;
    if (!connector->mode_count) {
        error_set(&error,
                  "%s offers no modes; switch the screen on, check its cable, or give the kernel "
                  "one, as in video=%s:1280x720@60",
                  connector->name, connector->name);
        scan_note(scan, GRAVITY_NO_MODES, &error);
        return;
    }
    if (!card_start_gpu(card, &error)) {
        scan_note(scan, GRAVITY_REFUSED, &error);
        return;
    }
    struct output *output = NULL;
    if (displays->output_count == CONTROL_OUTPUTS)
        error_set(&error, "Vitrine drives at most %d screens", CONTROL_OUTPUTS);
    else
        output = output_create(card->device, card->gpu, &card->stock, connector, &error);
    if (!output) {
        error_prefix(&error, "%s: ", connector->name);
        scan_note(scan, GRAVITY_NO_CRTC, &error);
        return;
    }
    output->frame_limit = displays->frame_limit;
    displays->outputs[displays->output_count++] = output;
}

static void scan_probe(struct scan *scan, struct card *card)
{
    struct error error;
    error_set(&error, "no screen is connected to %s; plug one in and switch it on",
              card->device->path);
    scan_note(scan, GRAVITY_NO_SCREEN, &error);

    if (card_may_do_better(card)) {
        displays_remove_outputs(scan->displays, card);
        card_stop_gpu(card);
    }
    struct kms_connectors *list = &card->connectors;
    kms_connectors_finish(list);
    if (kms_connectors_probe(list, card->device->fd, &error)) {
        displays_match_outputs(scan->displays, card, list);
        for (size_t i = 0; i < list->count; i++)
            if (list->items[i].in_use)
                scan_add_output(scan, card, &list->items[i]);
    } else if (error.code == ENOMEM) {
        scan_note(scan, GRAVITY_REFUSED, &error);
    } else {
        card->device->lost = true;
    }
}

static void displays_scan(struct displays *displays, int64_t now)
{
    struct scan scan = {.displays = displays};
    scan_open_all(&scan);
    for (struct card *card = displays->cards; card; card = card->next)
        if (card->device)
            scan_probe(&scan, card);
    // At boot this goes on while the kernel is still loading the card's driver.
    if (!displays->cards)
        gpu_load_libraries();
    if (displays->output_count && scan.gravity <= GRAVITY_NO_SCREEN)
        displays->problem.text[0] = '\0';

    // Asking a screen for its modes holds up the others' frames, so with those it grows rare.
    displays->retries = displays->output_count ? MIN(displays->retries + 1, 8) : 0;
    displays->scan_at =
        scan.gravity >= GRAVITY_NO_MODES ? now + (SECOND << displays->retries) : NEVER;
}

int64_t displays_step(struct displays *displays, int64_t now)
{
    if (now >= displays->scan_at)
        displays_scan(displays, now);
    if (displays_drop_lost(displays)) {
        // systemd needs a moment to let go of its copy.
        displays->scan_at = now + 100 * MILLISECOND;
        if (!displays->output_count)
            error_set(&displays->problem, "the display device has gone, or another program has it");
    }
    return displays->scan_at;
}

static int displays_on_hotplug(sd_event_source *source, int fd, uint32_t events, void *data)
{
    (void)source, (void)events;
    struct displays *displays = data;
    if (kms_hotplug_read(fd)) {
        displays->scan_at = 0;
        displays->retries = 0;
    }
    return 0;
}

static void displays_adopt(void *data, int fd, dev_t number)
{
    struct displays *displays = data;
    struct error error;
    if (displays->only && !path_is_device(displays->only, number))
        close(fd);
    else if (displays_add_card(displays, kms_device_adopt(fd, &error), &error))
        return;
    service_forget_card(number);
}

bool displays_init(struct displays *displays, sd_event *loop, const char *only,
                   uint64_t frame_limit, struct error *error)
{
    *displays = (struct displays){.loop = loop, .only = only, .frame_limit = frame_limit};
    service_take_cards(displays_adopt, displays);
    int fd = kms_hotplug_open(error);
    if (fd < 0)
        return false;
    int result =
        sd_event_add_io(loop, &displays->hotplug, fd, EPOLLIN, displays_on_hotplug, displays);
    if (result < 0) {
        close(fd);
        return error_set_errno(error, -result, "cannot listen for screens being plugged in");
    }
    sd_event_source_set_io_fd_own(displays->hotplug, true);
    return true;
}

void displays_finish(struct displays *displays)
{
    while (displays->cards)
        displays_remove_card(displays, &displays->cards);
    sd_event_source_unref(displays->hotplug);
}
