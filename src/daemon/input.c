#include "daemon/input.h"

#include <errno.h>
#include <fcntl.h>
#include <libinput.h>
#include <libudev.h>
#include <linux/input.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "daemon/visitor.h"

struct input {
    struct libinput *libinput;
    sd_event_source *source;
    struct visitor visitor;
    bool grabs;
};

static bool keys_have(const unsigned char *keys, unsigned key)
{
    return keys[key / 8] & 1U << key % 8;
}

static bool device_is_power_button(int fd)
{
    struct input_id id = {0};
    unsigned char keys[KEY_CNT / 8] = {0};
    ioctl(fd, EVIOCGID, &id);
    ioctl(fd, EVIOCGBIT(EV_KEY, sizeof keys), keys);
    return id.bustype == BUS_HOST && keys_have(keys, KEY_POWER) && !keys_have(keys, KEY_RIGHT);
}

static int input_open_device(const char *path, int flags, void *data)
{
    const struct input *input = data;
    int fd = open(path, flags | O_CLOEXEC);
    if (fd < 0)
        return -errno;
    // A grabbed device speaks to nobody else: not the console, Ctrl+Alt+Del or SysRq.
    if (input->grabs && !device_is_power_button(fd))
        ioctl(fd, EVIOCGRAB, 1);
    return fd;
}

static void input_close_device(int fd, void *data)
{
    (void)data;
    close(fd);
}

static void input_drain(struct input *input)
{
    libinput_dispatch(input->libinput);
    for (struct libinput_event *event; (event = libinput_get_event(input->libinput));) {
        visitor_handle(&input->visitor, event);
        libinput_event_destroy(event);
    }
}

static int input_on_events(sd_event_source *source, int fd, uint32_t events, void *data)
{
    (void)source, (void)fd, (void)events;
    input_drain(data);
    return 0;
}

static bool input_start(struct input *input, sd_event *loop)
{
    static const struct libinput_interface interface = {input_open_device, input_close_device};
    struct udev *udev = udev_new();
    if (!udev)
        return false;
    input->libinput = libinput_udev_create_context(&interface, input, udev);
    udev_unref(udev);
    if (!input->libinput)
        return false;
    // It would complain of every frame that kept an event waiting.
    libinput_log_set_handler(input->libinput, NULL);
    if (libinput_udev_assign_seat(input->libinput, "seat0") != 0 ||
        sd_event_add_io(loop, &input->source, libinput_get_fd(input->libinput), EPOLLIN,
                        input_on_events, input) < 0)
        return false;
    input_drain(input);
    return true;
}

struct input *input_create(sd_event *loop, struct displays *displays, struct error *error)
{
    struct input *input = calloc(1, sizeof *input);
    if (input) {
        input->visitor.displays = displays;
        // Someone who started us from a terminal needs their keyboard for Ctrl+C.
        input->grabs = !isatty(STDIN_FILENO) && !isatty(STDERR_FILENO);
        if (input_start(input, loop))
            return input;
    }
    error_set_errno(error, errno, "cannot listen for touch, mouse and keys");
    input_destroy(input);
    return NULL;
}

void input_destroy(struct input *input)
{
    if (!input)
        return;
    sd_event_source_disable_unref(input->source);
    libinput_unref(input->libinput);
    free(input);
}
