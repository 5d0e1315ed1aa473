#include "daemon/control/protocol.h"

#include <fcntl.h>
#include <stdio.h>

int control_address(struct sockaddr_un *address, const char *folder)
{
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    int fd = open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC);
    if (fd >= 0)
        snprintf(address->sun_path, sizeof address->sun_path, "/proc/self/fd/%d/control", fd);
    return fd;
}
