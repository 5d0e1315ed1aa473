// What the daemon tells systemd. Without systemd, none of it does anything.
#pragma once

#include <stdbool.h>
#include <sys/types.h>

#include "base/clock.h"

struct service {
    bool supervised, ready;
    int64_t ping_interval, ping_at;
    char status[512];
};

void service_init(struct service *service);

// Sends what has changed. Once `ready`, it stays so.
void service_report(struct service *service, bool ready, const char *status);

// Feeds the watchdog if that is due and all is well. Returns when to call again.
int64_t service_ping(struct service *service, bool well, int64_t now);

void service_stop(const struct service *service);

// While systemd holds a copy of a card's descriptor, the kernel does not see its master go. So the
// picture stays and the console does not return, however the process ends.
void service_keep_card(int fd, dev_t number);
void service_forget_card(dev_t number);

// Hands over each descriptor that an earlier process had kept.
void service_take_cards(void (*take)(void *data, int fd, dev_t number), void *data);
