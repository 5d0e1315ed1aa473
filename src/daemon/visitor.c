#include "daemon/visitor.h"

#include <linux/input.h>
#include <math.h>
#include <strings.h>
#include <sys/param.h>

#include "base/log.h"

// A click of a wheel is 15 units of scrolling.
#define ZOOM_A_SCROLL_UNIT 0.01

enum {
    POINTER_CONTACT = -2 // libinput numbers fingers from 0, and a lone one -1
};

static bool output_listens(const struct output *output)
{
    if (!output || !output->tally.frames || !output_is_active(output))
        return false;
    const struct schedule *schedule = &output->schedule;
    uint32_t scene = schedule_moment(schedule, output->aim).scene;
    return schedule->show->scenes[scene].camera.flags & SHOW_CAMERA_TOUCH;
}

// udev's WL_OUTPUT names a device's screen. Without it, one that is wired to the board belongs to a
// built-in panel and one on USB to a screen in a socket; of equals, the first that listens wins.
static struct output *visitor_find_output(const struct visitor *visitor,
                                          struct libinput_device *device)
{
    const char *name = libinput_device_get_output_name(device);
    struct udev_device *node = libinput_device_get_udev_device(device);
    bool wired = node && !udev_device_get_parent_with_subsystem_devtype(node, "usb", NULL);
    udev_device_unref(node);

    struct output *found = NULL;
    int best = -1;
    for (size_t i = 0; i < visitor->displays->output_count; i++) {
        struct output *output = visitor->displays->outputs[i];
        int rating = 2 * (output->screen.connector.built_in == wired) + output_listens(output);
        if (name ? strcasecmp(name, output->name) == 0 : rating > best) {
            found = output;
            best = rating;
        }
    }
    return output_listens(found) ? found : NULL;
}

static void output_skip(struct output *output, int direction, int64_t time)
{
    if (!direction)
        return;
    visit_leave(&output->visit, time);
    schedule_skip(&output->schedule, direction, MAX(time, output->aim));
}

static void output_touch(struct output *output, bool press, int32_t id, double x, double y,
                         int64_t time)
{
    const struct schedule *schedule = &output->schedule;
    struct contact contact = contact_locate(id, x, y, output->screen.spec.width,
                                            output->screen.spec.height, schedule->display->rotate);
    if (press)
        gesture_press(&output->gesture, &output->visit, contact,
                      schedule_upcoming(schedule) != SHOW_NONE, time);
    else
        output_skip(output, gesture_move(&output->gesture, &output->visit, contact, time), time);
}

// On every output, since the scene or the screen may have changed under the finger.
static void visitor_lift(const struct visitor *visitor, int32_t id, int64_t time)
{
    for (size_t i = 0; i < visitor->displays->output_count; i++) {
        struct output *output = visitor->displays->outputs[i];
        gesture_lift(&output->gesture, &output->visit, id, time);
    }
}

static void visitor_touch(const struct visitor *visitor, struct output *output,
                          struct libinput_event *event)
{
    enum libinput_event_type type = libinput_event_get_type(event);
    struct libinput_event_touch *touch = libinput_event_get_touch_event(event);
    int64_t time = (int64_t)libinput_event_touch_get_time_usec(touch) * MICROSECOND;
    int32_t id = libinput_event_touch_get_seat_slot(touch);
    if (type == LIBINPUT_EVENT_TOUCH_UP || type == LIBINPUT_EVENT_TOUCH_CANCEL)
        visitor_lift(visitor, id, time);
    else if (output)
        output_touch(output, type == LIBINPUT_EVENT_TOUCH_DOWN, id,
                     libinput_event_touch_get_x_transformed(touch, 1),
                     libinput_event_touch_get_y_transformed(touch, 1), time);
}

static void visitor_click(struct visitor *visitor, struct output *output,
                          struct libinput_event_pointer *pointer, int64_t time)
{
    visitor->pressed =
        libinput_event_pointer_get_button_state(pointer) == LIBINPUT_BUTTON_STATE_PRESSED;
    if (visitor->placed && !visitor->pressed)
        visitor_lift(visitor, POINTER_CONTACT, time);
    else if (output && visitor->placed)
        output_touch(output, true, POINTER_CONTACT, visitor->x, visitor->y, time);
    else if (output)
        (visitor->pressed ? visit_grab : visit_release)(&output->visit, time);
}

static void visitor_point(struct visitor *visitor, struct output *output,
                          struct libinput_event *event)
{
    enum libinput_event_type type = libinput_event_get_type(event);
    struct libinput_event_pointer *pointer = libinput_event_get_pointer_event(event);
    int64_t time = (int64_t)libinput_event_pointer_get_time_usec(pointer) * MICROSECOND;
    const enum libinput_pointer_axis vertical = LIBINPUT_POINTER_AXIS_SCROLL_VERTICAL;
    if (type == LIBINPUT_EVENT_POINTER_BUTTON) {
        visitor_click(visitor, output, pointer, time);
    } else if (type == LIBINPUT_EVENT_POINTER_MOTION_ABSOLUTE) {
        visitor->placed = true;
        visitor->x = libinput_event_pointer_get_absolute_x_transformed(pointer, 1);
        visitor->y = libinput_event_pointer_get_absolute_y_transformed(pointer, 1);
        if (output && visitor->pressed)
            output_touch(output, false, POINTER_CONTACT, visitor->x, visitor->y, time);
    } else if (type == LIBINPUT_EVENT_POINTER_MOTION) {
        // A mouse lies on the viewer's table, so it does not turn with the screen.
        visitor->placed = false;
        if (!output || !visitor->pressed)
            return;
        double side = MIN(output->screen.spec.width, output->screen.spec.height);
        visit_drag(&output->visit, (float)(libinput_event_pointer_get_dx(pointer) / side),
                   (float)(libinput_event_pointer_get_dy(pointer) / side), time);
    } else if (output && libinput_event_pointer_has_axis(pointer, vertical)) {
        double down = libinput_event_pointer_get_scroll_value(pointer, vertical);
        visit_zoom(&output->visit, (float)(-down * ZOOM_A_SCROLL_UNIT), time);
    }
}

static void visitor_pinch(struct visitor *visitor, struct output *output,
                          struct libinput_event *event)
{
    struct libinput_event_gesture *gesture = libinput_event_get_gesture_event(event);
    int64_t time = (int64_t)libinput_event_gesture_get_time_usec(gesture) * MICROSECOND;
    double scale = libinput_event_gesture_get_scale(gesture);
    if (output && libinput_event_get_type(event) == LIBINPUT_EVENT_GESTURE_PINCH_UPDATE &&
        scale > 0 && visitor->scale > 0)
        visit_zoom(&output->visit, (float)log2(scale / visitor->scale), time);
    visitor->scale = scale;
}

// Keys turn every playlist, unless the device has been given a screen.
static void visitor_type(const struct visitor *visitor, struct libinput_event *event)
{
    struct libinput_event_keyboard *keyboard = libinput_event_get_keyboard_event(event);
    if (libinput_event_keyboard_get_key_state(keyboard) != LIBINPUT_KEY_STATE_PRESSED)
        return;
    uint32_t key = libinput_event_keyboard_get_key(keyboard);
    int direction = (key == KEY_RIGHT || key == KEY_DOWN || key == KEY_PAGEDOWN) -
                    (key == KEY_LEFT || key == KEY_UP || key == KEY_PAGEUP);
    int64_t time = (int64_t)libinput_event_keyboard_get_time_usec(keyboard) * MICROSECOND;
    const char *name = libinput_device_get_output_name(libinput_event_get_device(event));
    for (size_t i = 0; i < visitor->displays->output_count; i++) {
        struct output *output = visitor->displays->outputs[i];
        if (output_listens(output) && (!name || strcasecmp(name, output->name) == 0))
            output_skip(output, direction, time);
    }
}

void visitor_handle(struct visitor *visitor, struct libinput_event *event)
{
    struct libinput_device *device = libinput_event_get_device(event);
    switch (libinput_event_get_type(event)) {
    case LIBINPUT_EVENT_DEVICE_ADDED:
        log_debug("listening to %s", libinput_device_get_name(device));
        break;
    case LIBINPUT_EVENT_KEYBOARD_KEY:
        visitor_type(visitor, event);
        break;
    case LIBINPUT_EVENT_TOUCH_DOWN:
    case LIBINPUT_EVENT_TOUCH_MOTION:
    case LIBINPUT_EVENT_TOUCH_UP:
    case LIBINPUT_EVENT_TOUCH_CANCEL:
        visitor_touch(visitor, visitor_find_output(visitor, device), event);
        break;
    case LIBINPUT_EVENT_POINTER_BUTTON:
    case LIBINPUT_EVENT_POINTER_MOTION:
    case LIBINPUT_EVENT_POINTER_MOTION_ABSOLUTE:
    case LIBINPUT_EVENT_POINTER_SCROLL_WHEEL:
    case LIBINPUT_EVENT_POINTER_SCROLL_FINGER:
    case LIBINPUT_EVENT_POINTER_SCROLL_CONTINUOUS:
        visitor_point(visitor, visitor_find_output(visitor, device), event);
        break;
    case LIBINPUT_EVENT_GESTURE_PINCH_BEGIN:
    case LIBINPUT_EVENT_GESTURE_PINCH_UPDATE:
        visitor_pinch(visitor, visitor_find_output(visitor, device), event);
        break;
    default:
        break;
    }
}
