// The daemon's state, written for people, for programs and for Prometheus.
#pragma once

#include <stdio.h>

#include "daemon/content/notice.h"
#include "daemon/control/control.h"

struct status {
    struct content_status content;
    struct display_status display;
    char problems[NOTICE_SIZE]; // lines
    double uptime;              // seconds
    uint64_t memory;            // resident bytes
    double temperature;         // degrees Celsius, or NAN
};

// Fills in the memory and the temperature.
void status_measure(struct status *status);

void status_print_text(const struct status *status, FILE *stream);
void status_print_json(const struct status *status, FILE *stream);
void status_print_prometheus(const struct status *status, FILE *stream);
