// What passes over the control socket. A client sends one line, and reads until the daemon closes.
// The reply is CONTROL_YES and a body, or CONTROL_NO and the reason.
#pragma once

#include <sys/socket.h>
#include <sys/un.h>

#include "base/error.h"
#include "play/frame.h"
#include "show/request.h"

#define CONTROL_STATUS "status"
#define CONTROL_STATUS_JSON "status json"
#define CONTROL_STATUS_PROMETHEUS "status prometheus"
// Followed by an output's name, or by nothing for the first that is on. The body is a control_shot,
// and the show's descriptor comes with it.
#define CONTROL_SCREENSHOT "screenshot "
// The body is '1' or '0', for whether models are shown where the config is absent, then its path.
#define CONTROL_CONFIG "config"
// Answered once the files, as they are now, are shown and stored, or refused. The body is their
// revision.
#define CONTROL_APPLY "apply"

enum {
    CONTROL_YES = '+',
    CONTROL_NO = '-',
    CONTROL_REQUEST_BYTES = 128,
    CONTROL_REPLY_BYTES = 128 << 10,
};

struct control_shot {
    char version[16]; // the layout may differ in another release
    struct frame frame;
    struct show_size size; // as the viewer sees it
    uint32_t samples;
};

// Names the socket in `folder` by way of a descriptor, so that the folder's path may be of any
// length. Returns that descriptor, to be closed once the address is used, or -1 with errno set.
int control_address(struct sockaddr_un *address, const char *folder);
