// The push to one host: an ssh process, and how far the exchange has come. Nothing here blocks.
#pragma once

#include <poll.h>
#include <sys/types.h>

#include "base/memory.h"
#include "remote/push/offer.h"

enum session_state {
    SESSION_WAITING,
    SESSION_RUNNING,
    SESSION_SHOWN,
    SESSION_REFUSED,
    SESSION_UNREACHABLE,
};

// Set `host` and `offer`, and leave the rest zero.
struct session {
    const char *host;
    const struct offer *offer;
    enum session_state state;
    char *detail; // once it has ended: the revision or the reason
    bool greeted;
    size_t files_wanted;
    uint64_t bytes_wanted, bytes_sent;

    pid_t pid;
    int socket, messages, file;
    ARRAY(char) heard;
    char *wanted;    // the host's answer to the offer
    size_t entry;    // the file that is being sent
    uint64_t offset; // into that file, or into the offer before the answer has come
    bool mute;       // has nothing more to send, or no way to
};

// With `interactive`, ssh may ask for a password or about a new host key.
void session_start(struct session *session, bool interactive);

// What a running session waits for. The descriptor is -1 where that is only ssh's exit.
struct pollfd session_poll(const struct session *session);

// Does what can be done now.
void session_step(struct session *session);

// Ends a running session whose time is up.
void session_expire(struct session *session, unsigned seconds);

void session_finish(struct session *session);
