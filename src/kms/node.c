#include "kms/node.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/netlink.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>
#include <xf86drm.h>

int kms_node_open(const char *path, struct error *error)
{
    int fd = open(path, O_RDWR | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    int code = errno;
    if (fd >= 0)
        return fd;
    if (code == EACCES || code == EPERM)
        error_set(error,
                  "no permission to open %s; add this user to the groups video and render and "
                  "log in again, or use sudo",
                  path);
    else if (code == ENOENT)
        error_set(error, "there is no display device %s; `vitrine outputs` lists them", path);
    else
        error_set_errno(error, code, "cannot open %s", path);
    error->code = code;
    return -1;
}

bool kms_nodes_find(glob_t *found, struct error *error)
{
    if (glob(DRM_DIR_NAME "/" DRM_PRIMARY_MINOR_NAME "[0-9]*", 0, NULL, found) == 0)
        return true;
    return kms_nodes_explain_none(error);
}

bool kms_nodes_explain_none(struct error *error)
{
    return error_set(error, "there is no display device in " DRM_DIR_NAME "; load the kernel's "
                            "display driver (vc4 on a Raspberry Pi), or draw to a file with "
                            "`vitrine render`");
}

size_t kms_nodes_count_gpus(void)
{
    glob_t found = {0};
    size_t count = 0;
    glob(DRM_DIR_NAME "/" DRM_RENDER_MINOR_NAME "[0-9]*", 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        count += access(found.gl_pathv[i], R_OK | W_OK) == 0;
    globfree(&found);
    return count;
}

void kms_node_name_driver(int fd, char *name, size_t size)
{
    drmVersion *driver = drmGetVersion(fd);
    snprintf(name, size, "%s", driver ? driver->name : "unknown driver");
    drmFreeVersion(driver);
}

int kms_hotplug_open(struct error *error)
{
    // The kernel's own events come also where no udevd runs. udevd repeats them once it has given
    // a new device its permissions.
    const unsigned from_kernel = 1;
    const unsigned from_udevd = 2;
    struct sockaddr_nl address = {.nl_family = AF_NETLINK, .nl_groups = from_kernel | from_udevd};
    int fd = socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC | SOCK_NONBLOCK, NETLINK_KOBJECT_UEVENT);
    if (fd >= 0 && bind(fd, (struct sockaddr *)&address, sizeof address) == 0)
        return fd;
    error_set_errno(error, errno, "cannot listen for screens being plugged in");
    if (fd >= 0)
        close(fd);
    return -1;
}

// An event only prompts a fresh look at the devices, so nothing in it has to be trusted.
bool kms_hotplug_read(int fd)
{
    static const char wanted[] = "SUBSYSTEM=drm";
    bool found = false;
    for (;;) {
        char message[8192];
        ssize_t size = recv(fd, message, sizeof message, 0);
        if (size < 0 && errno != ENOBUFS)
            return found;
        // ENOBUFS means that events were dropped.
        found = found || size < 0 || memmem(message, (size_t)size, wanted, sizeof wanted);
    }
}
