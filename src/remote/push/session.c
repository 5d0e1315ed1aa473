#include "remote/push/session.h"

#include <ctype.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/helper.h"
#include "remote/push/exchange.h"
#include "remote/scan.h"
#include "remote/scratch.h"

enum {
    BLOCK = 128 << 10,
    HEARD_LIMIT = 1 << 20, // bytes from one host; the rest is dropped
    SSH_FAILED = 255,
    SHELL_NOT_FOUND = 127,
};

static void session_end(struct session *session, enum session_state state, const char *detail)
{
    if (session->pid > 0) {
        // SIGTERM lets ssh put the terminal back, were it asking for a password.
        kill(session->pid, SIGTERM);
        waitpid(session->pid, NULL, 0);
    }
    session->pid = -1;
    session->state = state;
    session->detail = memory_format("%s", detail);
    file_close(&session->socket);
    file_close(&session->messages);
    file_close(&session->file);
}

void session_start(struct session *session, bool interactive)
{
    // Forwards and commands that the user's config sets for logging in would get in the way.
    const char *arguments[16] = {"ssh", "-T", "-oClearAllForwardings=yes", "-oRemoteCommand=none"};
    size_t count = 4;
    if (!interactive)
        arguments[count++] = "-oBatchMode=yes";
    arguments[count++] = "--";
    arguments[count++] = session->host;
    arguments[count] = EXCHANGE_COMMAND;

    struct error error;
    int pair[2] = {-1, -1};
    session->state = SESSION_RUNNING;
    session->file = -1;
    session->messages = scratch_create(NULL);
    *array_add(&session->heard) = '\0';
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pair) < 0) {
        error_set_errno(&error, errno, "cannot start ssh");
    } else {
        const int fds[] = {pair[1], pair[1], session->messages};
        session->pid = helper_spawn_program("ssh", arguments, fds, LENGTH(fds), &error);
    }
    session->socket = pair[0];
    file_close(&pair[1]);
    if (session->pid <= 0)
        session_end(session, SESSION_UNREACHABLE, error.text);
}

static bool session_has_more(const struct session *session)
{
    return !session->mute && (session->wanted || session->offer->text[session->offset]);
}

struct pollfd session_poll(const struct session *session)
{
    return (struct pollfd){.fd = session->socket,
                           .events = session_has_more(session) ? POLLIN | POLLOUT : POLLIN};
}

// Drops what was heard before `at`.
static void session_consume(struct session *session, const char *at)
{
    session->heard.count -= (size_t)(at - session->heard.items);
    memmove(session->heard.items, at, session->heard.count);
}

static void session_understand(struct session *session)
{
    const char *greeting =
        session->greeted ? NULL : strstr(session->heard.items, EXCHANGE_GREETING);
    if (greeting) {
        session->greeted = true;
        session_consume(session, greeting + strlen(EXCHANGE_GREETING));
    }
    const char *at = session->heard.items;
    if (!session->greeted || session->wanted || !scan_word(&at, EXCHANGE_WANT) ||
        !scan_until(&at, '\n', &session->wanted))
        return;
    session_consume(session, at);
    session->offset = 0;

    // A host gets what was offered and nothing else, whatever it asks for.
    const struct source_list *sources = &session->offer->sources;
    for (size_t i = 0; session->wanted[i]; i++) {
        if (i >= sources->count || !offer_includes(&sources->entries[i]))
            session->wanted[i] = '0';
        if (session->wanted[i] == '1') {
            session->files_wanted++;
            session->bytes_wanted += sources->entries[i].stamp.size;
        }
    }
}

static void session_listen(struct session *session)
{
    char block[4096];
    ssize_t got = recv(session->socket, block, sizeof block, MSG_DONTWAIT);
    if (got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR))
        file_close(&session->socket);
    for (ssize_t i = 0; i < got && session->heard.count < HEARD_LIMIT; i++) {
        session->heard.items[session->heard.count - 1] = (char)(block[i] ? block[i] : '?');
        *array_add(&session->heard) = '\0';
    }
    if (got > 0)
        session_understand(session);
}

static size_t session_send(struct session *session, const char *bytes, size_t size)
{
    ssize_t sent = send(session->socket, bytes, size, MSG_DONTWAIT | MSG_NOSIGNAL);
    // A host that has stopped listening may still say why.
    session->mute = sent < 0 && errno != EAGAIN && errno != EINTR;
    size_t count = sent > 0 ? (size_t)sent : 0;
    session->offset += count;
    return count;
}

// The host checks each file's hash, so one that has changed since the check is refused there.
static bool session_send_files(struct session *session, struct error *error)
{
    const char *next = strchr(session->wanted + session->entry, '1');
    session->mute = !next;
    if (!next)
        return true;
    session->entry = (size_t)(next - session->wanted);
    const struct source_entry *entry = &session->offer->sources.entries[session->entry];
    struct stat status;
    if (session->file < 0 && (session->file = file_open_regular(entry->path, &status, error)) < 0)
        return false;

    char block[BLOCK];
    uint64_t rest = entry->stamp.size - session->offset;
    ssize_t got =
        pread(session->file, block, rest < BLOCK ? (size_t)rest : BLOCK, (off_t)session->offset);
    if (got <= 0 && rest > 0)
        return error_set(error, "%s: changed while it was being sent; try again", entry->path);
    session->bytes_sent += got > 0 ? session_send(session, block, (size_t)got) : 0;
    if (session->offset == entry->stamp.size) {
        file_close(&session->file);
        session->entry++;
        session->offset = 0;
    }
    return true;
}

// Gives the start of the last line that holds anything.
static const char *last_line(char *text)
{
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        text[--length] = '\0';
    const char *line = strrchr(text, '\n');
    return line ? line + 1 : text;
}

static void session_conclude(struct session *session, int status)
{
    int code = WIFEXITED(status) ? WEXITSTATUS(status) : SSH_FAILED;
    char *messages = scratch_read(session->messages);
    const char *message = last_line(messages);
    const char *shown = last_line(session->heard.items);
    if (code == SSH_FAILED)
        session_end(session, SESSION_UNREACHABLE, *message ? message : "the connection was lost");
    else if (session->wanted && code == 0 && scan_word(&shown, "shown "))
        session_end(session, SESSION_SHOWN, shown);
    else if (session->greeted && *session->heard.items)
        session_end(session, SESSION_REFUSED, session->heard.items);
    else if (code == SHELL_NOT_FOUND)
        session_end(session, SESSION_REFUSED, "vitrine is not installed there, or not on the PATH");
    else
        session_end(session, SESSION_REFUSED,
                    *message ? message : "the account does not run '" EXCHANGE_COMMAND "'");
    free(messages);
}

void session_step(struct session *session)
{
    struct error error;
    if (session->socket >= 0)
        session_listen(session);
    if (session->socket >= 0 && session_has_more(session)) {
        if (!session->wanted) {
            const char *rest = session->offer->text + session->offset;
            session_send(session, rest, strnlen(rest, BLOCK));
        } else if (!session_send_files(session, &error)) {
            session_end(session, SESSION_REFUSED, error.text);
        }
    }
    int status = 0;
    if (session->socket < 0 && session->pid > 0 && waitpid(session->pid, &status, WNOHANG) != 0) {
        session->pid = -1;
        session_conclude(session, status);
    }
}

void session_expire(struct session *session, unsigned seconds)
{
    const char *what = !session->greeted ? "no answer"
                       : session->wanted && session->bytes_sent == session->bytes_wanted
                           ? "all was sent and may yet be shown, but no word"
                           : "the files were not through";
    char *detail = memory_format("%s after %u s", what, seconds);
    session_end(session, SESSION_UNREACHABLE, detail);
    free(detail);
}

void session_finish(struct session *session)
{
    free(session->detail);
    free(session->wanted);
    free(session->heard.items);
}
