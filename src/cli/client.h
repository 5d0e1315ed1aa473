// Asks the daemon something over its control socket.
#pragma once

#include <limits.h>

#include "daemon/control/protocol.h"

enum {
    CLIENT_PATIENCE_SECONDS = 60
};

struct client_reply {
    char *body; // followed by a NUL
    size_t size;
    int fd; // what came with it, or -1
};

// A refusal is an error, with the daemon's words. With a `stop_fd`, it waits until that turns
// readable; with -1, for CLIENT_PATIENCE_SECONDS. The reply needs finishing only after success.
bool client_ask(const char *request, int stop_fd, struct client_reply *reply, struct error *error);
void client_reply_finish(struct client_reply *reply);

// The config that the daemon follows.
struct client_config {
    char folder[PATH_MAX], name[PATH_MAX];
    bool takes_folder; // the folder's models are shown where the config is absent
};

bool client_ask_config(struct client_config *config, struct error *error);
