#include "daemon/service.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

void service_init(struct service *service)
{
    *service = (struct service){.supervised = getenv("NOTIFY_SOCKET"), .ping_at = NEVER};
    uint64_t limit = 0;
    if (sd_watchdog_enabled(false, &limit) > 0) {
        service->ping_interval = (int64_t)limit * MICROSECOND / 3;
        service->ping_at = 0;
    }
}

void service_report(struct service *service, bool ready, const char *status)
{
    if (strncmp(status, service->status, sizeof service->status - 1) != 0) {
        snprintf(service->status, sizeof service->status, "%s", status);
        // A second line would be read as another message.
        sd_notifyf(false, "STATUS=%.*s", (int)strcspn(service->status, "\n"), service->status);
    }
    if (ready && !service->ready) {
        service->ready = true;
        sd_notify(false, "READY=1");
    }
}

int64_t service_ping(struct service *service, bool well, int64_t now)
{
    if (now >= service->ping_at) {
        if (well)
            sd_notify(false, "WATCHDOG=1");
        service->ping_at = now + (well ? service->ping_interval : SECOND);
    }
    return service->ping_at;
}

void service_stop(const struct service *service)
{
    if (service->supervised)
        sd_notify(false, "STOPPING=1");
}

void service_keep_card(int fd, dev_t number)
{
    char message[64];
    snprintf(message, sizeof message, "FDSTORE=1\nFDPOLL=0\nFDNAME=card%u", minor(number));
    sd_pid_notify_with_fds(0, false, message, &fd, 1);
}

void service_forget_card(dev_t number)
{
    sd_notifyf(false, "FDSTOREREMOVE=1\nFDNAME=card%u", minor(number));
}

void service_take_cards(void (*take)(void *data, int fd, dev_t number), void *data)
{
    int end = SD_LISTEN_FDS_START + sd_listen_fds(true);
    for (int fd = SD_LISTEN_FDS_START; fd < end; fd++) {
        struct stat status;
        if (fstat(fd, &status) == 0 && S_ISCHR(status.st_mode))
            take(data, fd, status.st_rdev);
        else
            close(fd);
    }
}
