// Sends any bytes to a real control socket, in two pieces, and has them come back in the status as
// the display's problem. A reply must be short and well formed.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/folder.h"
#include "daemon/control/control.h"
#include "daemon/control/protocol.h"
#include "fuzz.h"

static void describe(void *data, struct display_status *status)
{
    status->problem = status->renderer = data;
    status->outputs[0] = (struct output_status){.name = "A-1", .state = "closed", .pace = data};
    status->output_count = 1;
}

static void send_piece(sd_event *loop, int fd, const uint8_t *data, size_t size)
{
    send(fd, data, size, MSG_NOSIGNAL | MSG_DONTWAIT);
    while (sd_event_run(loop, 0) > 0)
        continue;
}

static void check_reply(int fd)
{
    static char reply[CONTROL_REPLY_BYTES];
    ssize_t size = recv(fd, reply, sizeof reply, MSG_DONTWAIT);
    if (size > 0 && (size == sizeof reply || (*reply != CONTROL_YES && *reply != CONTROL_NO)))
        abort();
    for (ssize_t i = 0; *reply == CONTROL_YES && i < size; i++)
        if ((unsigned char)reply[i] >= 0xf8 || ((unsigned char)reply[i] < ' ' && reply[i] != '\n'))
            abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char folder[PATH_MAX];
    struct error error;
    sd_event *loop = NULL;
    if (!mkdtemp(path_format(folder, "%s/control-XXXXXX", P_tmpdir)) ||
        setenv("RUNTIME_DIRECTORY", folder, true) < 0 || sd_event_new(&loop) < 0)
        abort();
    // With no target it loads nothing.
    struct content *content = content_create(loop, "none", (struct content_listener){0}, &error);
    char *text = strndup((const char *)data, size < sizeof error.text ? size : sizeof error.text);
    struct control *control =
        control_create(loop, content, (struct control_listener){describe, text}, &error);
    struct sockaddr_un address;
    int folder_fd = control_address(&address, folder);
    int fd = socket(AF_UNIX, SOCK_STREAM, 0);
    if (fd < 0 || connect(fd, (const struct sockaddr *)&address, sizeof address) < 0)
        abort();
    send_piece(loop, fd, data, size / 2);
    send_piece(loop, fd, data + size / 2, size - size / 2);
    check_reply(fd);

    close(fd);
    close(folder_fd);
    control_destroy(control);
    content_destroy(content);
    sd_event_unref(loop);
    free(text);
    folder_remove(folder);
    return 0;
}
