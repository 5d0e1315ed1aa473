#include "daemon/control/control.h"

#include <errno.h>
#include <fcntl.h>
#include <grp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/folder.h"
#include "daemon/control/answer.h"
#include "daemon/control/protocol.h"

enum {
    CLIENT_LIMIT = 32
};

struct client {
    struct control *control;
    sd_event_source *source; // owns the socket; NULL while the place is free
    int64_t since;
    char request[CONTROL_REQUEST_BYTES];
    size_t received;
    bool applying;
    char *reply;
    size_t reply_size, sent;
    int passed_fd;
};

struct control {
    sd_event *loop;
    struct content *content;
    struct control_listener listener;
    int64_t started;
    int lock_fd, folder_fd;
    struct sockaddr_un address;
    sd_event_source *source;
    struct client clients[CLIENT_LIMIT];
};

static void client_finish(struct client *client)
{
    if (!client->source)
        return;
    sd_event_source_disable_unref(client->source);
    file_close(&client->passed_fd);
    free(client->reply);
    *client = (struct client){0};
}

static void client_send(struct client *client)
{
    struct iovec rest = {client->reply + client->sent, client->reply_size - client->sent};
    _Alignas(struct cmsghdr) char extra[CMSG_SPACE(sizeof(int))] = {0};
    struct msghdr message = {.msg_iov = &rest, .msg_iovlen = 1};
    if (client->passed_fd >= 0) {
        message.msg_control = extra;
        message.msg_controllen = sizeof extra;
        struct cmsghdr *header = CMSG_FIRSTHDR(&message);
        header->cmsg_len = CMSG_LEN(sizeof(int));
        header->cmsg_level = SOL_SOCKET;
        header->cmsg_type = SCM_RIGHTS;
        memcpy(CMSG_DATA(header), &client->passed_fd, sizeof(int));
    }
    ssize_t sent = sendmsg(sd_event_source_get_io_fd(client->source), &message, MSG_NOSIGNAL);
    if (sent > 0) {
        client->sent += (size_t)sent;
        file_close(&client->passed_fd);
    }
    if (client->sent == client->reply_size || (sent < 0 && errno != EAGAIN) ||
        sd_event_source_set_io_events(client->source, EPOLLOUT) < 0)
        client_finish(client);
}

static void client_answer(struct client *client)
{
    const struct control *control = client->control;
    struct status status = {.uptime = clock_to_seconds(clock_now() - control->started)};
    content_describe(control->content, &status.content);
    FILE *stream = open_memstream(&client->reply, &client->reply_size);
    if (stream && client->applying) {
        answer_print_applied(&status.content, stream);
    } else if (stream) {
        control->listener.describe(control->listener.data, &status.display);
        notice_read_problems(status.content.runtime, status.problems);
        status_measure(&status);
        client->passed_fd = answer_print(&status, client->request, stream);
    }
    client->applying = false;
    if (stream && fclose(stream) == 0 && client->reply)
        client_send(client);
    else
        client_finish(client);
}

static void control_on_settled(void *data)
{
    struct control *control = data;
    for (size_t i = 0; i < CLIENT_LIMIT; i++)
        if (control->clients[i].applying)
            client_answer(&control->clients[i]);
}

static void client_receive(struct client *client, int fd)
{
    char *start = client->request + client->received;
    ssize_t got = read(fd, start, sizeof client->request - client->received);
    if (got < 0 && errno == EAGAIN)
        return;
    char *end = got > 0 ? memchr(start, '\n', (size_t)got) : NULL;
    client->received += got > 0 ? (size_t)got : 0;
    if (!end) {
        if (got <= 0 || client->received == sizeof client->request)
            client_finish(client);
        return;
    }
    *end = '\0';
    if (strcmp(client->request, CONTROL_APPLY) != 0) {
        client_answer(client);
        return;
    }
    // A hang-up is still reported.
    sd_event_source_set_io_events(client->source, 0);
    client->applying = true;
    content_apply(client->control->content, control_on_settled, client->control);
}

static int client_on_ready(sd_event_source *source, int fd, uint32_t events, void *data)
{
    (void)source, (void)events;
    struct client *client = data;
    if (client->applying)
        client_finish(client);
    else if (client->reply)
        client_send(client);
    else
        client_receive(client, fd);
    return 0;
}

// When all are taken, the client that has dawdled longest gives way, so none can lock others out.
static struct client *control_free_place(struct control *control)
{
    struct client *chosen = control->clients;
    for (struct client *client = chosen; client < control->clients + CLIENT_LIMIT; client++)
        if (client->applying != chosen->applying ? chosen->applying : client->since < chosen->since)
            chosen = client;
    client_finish(chosen);
    return chosen;
}

static int control_on_connection(sd_event_source *source, int listener, uint32_t events, void *data)
{
    (void)source, (void)events;
    struct control *control = data;
    int fd = accept4(listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (fd < 0)
        return 0;
    struct client *client = control_free_place(control);
    if (sd_event_add_io(control->loop, &client->source, fd, EPOLLIN, client_on_ready, client) < 0) {
        close(fd);
        return 0;
    }
    sd_event_source_set_io_fd_own(client->source, true);
    client->control = control;
    client->since = clock_now();
    client->passed_fd = -1;
    return 0;
}

// Nobody can connect before listen, so the mode is set in time.
static bool socket_listen(int fd, const struct sockaddr_un *address)
{
    const char *path = address->sun_path;
    unlink(path);
    if (bind(fd, (const struct sockaddr *)address, sizeof *address) < 0)
        return false;
    const struct group *group = geteuid() == 0 ? getgrnam("vitrine") : NULL;
    bool shared = geteuid() == 0 || getenv("RUNTIME_DIRECTORY");
    return (!group || chown(path, 0, group->gr_gid) == 0) &&
           chmod(path, shared ? 0660 : 0600) == 0 && listen(fd, SOMAXCONN) == 0;
}

static bool control_listen(struct control *control, const char *folder, struct error *error)
{
    char path[PATH_MAX];
    folder_make_parents(path_format(path, "%s/control.lock", folder), 0755);
    control->lock_fd = open(path, O_RDONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0600);
    if (control->lock_fd >= 0 && flock(control->lock_fd, LOCK_EX | LOCK_NB) < 0)
        return error_set(error, "another Vitrine has the control socket in %s", folder);
    control->folder_fd = control->lock_fd < 0 ? -1 : control_address(&control->address, folder);
    int fd = control->folder_fd < 0
                 ? -1
                 : socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    int code = fd >= 0 && socket_listen(fd, &control->address)
                   ? sd_event_add_io(control->loop, &control->source, fd, EPOLLIN,
                                     control_on_connection, control)
                   : -errno;
    if (code < 0) {
        file_close(&fd);
        return error_set_errno(error, -code, "cannot make the control socket in %s", folder);
    }
    sd_event_source_set_io_fd_own(control->source, true);
    return true;
}

struct control *control_create(sd_event *loop, struct content *content,
                               struct control_listener listener, struct error *error)
{
    struct control *control = calloc(1, sizeof *control);
    if (!control) {
        error_set_errno(error, ENOMEM, "cannot make the control socket");
        return NULL;
    }
    control->loop = loop;
    control->content = content;
    control->listener = listener;
    control->started = clock_now();
    control->lock_fd = control->folder_fd = -1;
    struct content_status status;
    content_describe(content, &status);
    if (control_listen(control, status.runtime, error))
        return control;
    control_destroy(control);
    return NULL;
}

void control_destroy(struct control *control)
{
    if (!control)
        return;
    content_apply(control->content, NULL, NULL);
    for (size_t i = 0; i < CLIENT_LIMIT; i++)
        client_finish(&control->clients[i]);
    if (control->source)
        unlink(control->address.sun_path);
    sd_event_source_disable_unref(control->source);
    file_close(&control->folder_fd);
    file_close(&control->lock_fd);
    free(control);
}
