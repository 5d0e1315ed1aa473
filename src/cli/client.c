#include "cli/client.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/folder.h"
#include "base/memory.h"
#include "base/source_list.h"

static int socket_connect(const char *folder)
{
    struct sockaddr_un address;
    int folder_fd = control_address(&address, folder);
    int fd = folder_fd < 0 ? -1 : socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    const struct timeval patience = {CLIENT_PATIENCE_SECONDS, 0};
    bool connected = fd >= 0 &&
                     setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) == 0 &&
                     connect(fd, (const struct sockaddr *)&address, sizeof address) == 0;
    int code = errno;
    if (!connected)
        file_close(&fd);
    file_close(&folder_fd);
    errno = code;
    return fd;
}

// A daemon that this user runs comes before the system's.
static int client_connect(struct error *error)
{
    char folder[PATH_MAX];
    folder_find(FOLDER_RUNTIME, true, folder);
    int fd = socket_connect(folder);
    if (fd < 0) {
        folder_find(FOLDER_RUNTIME, false, folder);
        fd = socket_connect(folder);
    }
    if (fd >= 0)
        return fd;
    if (errno == EACCES)
        error_set(error, "no permission to use %s/control; be root, or join the group vitrine",
                  folder);
    else if (errno == ENOENT || errno == ECONNREFUSED)
        error_set(error,
                  "Vitrine is not running: nothing listens on %s/control; start it with "
                  "`systemctl start vitrine`",
                  folder);
    else
        error_set_errno(error, errno, "cannot connect to %s/control", folder);
    return -1;
}

static ssize_t reply_receive_piece(struct client_reply *reply, int fd)
{
    struct iovec room = {reply->body + reply->size, CONTROL_REPLY_BYTES - reply->size};
    _Alignas(struct cmsghdr) char extra[CMSG_SPACE(sizeof(int))];
    struct msghdr message = {
        .msg_iov = &room, .msg_iovlen = 1, .msg_control = extra, .msg_controllen = sizeof extra};
    ssize_t got = recvmsg(fd, &message, MSG_CMSG_CLOEXEC);
    const struct cmsghdr *header = got > 0 ? CMSG_FIRSTHDR(&message) : NULL;
    if (header && header->cmsg_type == SCM_RIGHTS) {
        file_close(&reply->fd);
        memcpy(&reply->fd, CMSG_DATA(header), sizeof(int));
    }
    reply->size += got > 0 ? (size_t)got : 0;
    return got;
}

static bool reply_receive(struct client_reply *reply, int fd, int stop_fd, struct error *error)
{
    for (ssize_t got = 1; got > 0; got = reply_receive_piece(reply, fd)) {
        struct pollfd fds[] = {{fd, POLLIN, 0}, {stop_fd, POLLIN, 0}};
        int patience = stop_fd < 0 ? CLIENT_PATIENCE_SECONDS * 1000 : -1;
        if (TEMP_FAILURE_RETRY(poll(fds, 2, patience)) <= 0)
            return error_set(error, "the daemon has not answered for %d seconds",
                             CLIENT_PATIENCE_SECONDS);
        if (!fds[0].revents)
            return error_set(error, "interrupted before the daemon answered");
    }
    if (reply->size == 0)
        return error_set(error,
                         "the daemon stopped before it answered; see `journalctl -u vitrine`");
    if (*reply->body != CONTROL_YES)
        return error_set(error, "%s", reply->body + 1);
    memmove(reply->body, reply->body + 1, reply->size--);
    return true;
}

bool client_ask(const char *request, int stop_fd, struct client_reply *reply, struct error *error)
{
    int fd = client_connect(error);
    if (fd < 0)
        return false;
    *reply = (struct client_reply){.body = memory_allocate(CONTROL_REPLY_BYTES + 1, 1), .fd = -1};
    bool answered = dprintf(fd, "%s\n", request) < 0
                        ? error_set_errno(error, errno, "cannot write to the daemon")
                        : reply_receive(reply, fd, stop_fd, error);
    close(fd);
    if (!answered)
        client_reply_finish(reply);
    return answered;
}

void client_reply_finish(struct client_reply *reply)
{
    free(reply->body);
    reply->body = NULL;
    file_close(&reply->fd);
}

bool client_ask_config(struct client_config *config, struct error *error)
{
    struct client_reply reply;
    if (!client_ask(CONTROL_CONFIG, -1, &reply, error))
        return false;
    const char *path = reply.body + (reply.size > 0);
    const char *slash = strrchr(path, '/');
    struct stat status;
    bool usable = slash && !source_name_is_model(path) &&
                  (stat(path, &status) < 0 || !S_ISDIR(status.st_mode));
    if (usable) {
        config->takes_folder = *reply.body == '1';
        path_format(config->folder, "%.*s", (int)(slash - path) + (slash == path), path);
        path_format(config->name, "%s", slash + 1);
    } else {
        error_set(error, "the daemon shows %s, which is not a config; run it on one", path);
    }
    client_reply_finish(&reply);
    return usable;
}
