#include "daemon/content/notice.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/quote.h"
#include "base/source_list.h"

enum {
    ADDRESS_LIMIT = 3,
    // More would crowd the screen; `status` has the rest.
    CAPTION_LINES = 4,
    CAPTION_LINE_BYTES = 300,
};

static size_t problems_append(char text[NOTICE_SIZE], size_t used, const char *path)
{
    struct error error;
    size_t size;
    char *lines = file_read(path, 1 << 16, &size, &error);
    char *rest = lines;
    for (const char *line; (line = strsep(&rest, "\r\n"));)
        if (*line && used + strlen(line) + 1 < NOTICE_SIZE)
            used += (size_t)snprintf(text + used, NOTICE_SIZE - used, "%s\n", line);
    free(lines);
    return used;
}

void notice_read_problems(const char *runtime, char text[NOTICE_SIZE])
{
    char path[PATH_MAX];
    struct error error;
    char *listing = source_listing_make(path_format(path, "%s-notices", runtime), &error);
    char *rest = listing;
    size_t used = 0;
    *text = '\0';
    // A name that file_replace has not yet renamed would give each problem twice.
    for (const char *name; (name = strsep(&rest, "/")) && *name;)
        if (!strstr(name, ".new-"))
            used = problems_append(text, used, path_format(path, "%s-notices/%s", runtime, name));
    free(listing);
}

bool notice_card_was_edited(const char *runtime)
{
    char path[PATH_MAX];
    return access(path_format(path, "%s-notices/.card-edited", runtime), F_OK) == 0;
}

static char *minute_mark_path(char path[PATH_MAX], const char *runtime)
{
    return path_format(path, "%s/card-minute-used", runtime);
}

static void minute_use(struct notice_minute *minute, const char *runtime)
{
    char path[PATH_MAX];
    int fd = open(minute_mark_path(path, runtime), O_WRONLY | O_CREAT | O_CLOEXEC, 0644);
    file_close(&fd);
    minute->used = true;
}

void notice_minute_init(struct notice_minute *minute, const char *runtime)
{
    char path[PATH_MAX];
    *minute = (struct notice_minute){
        .over = access(path_format(path, "%s-notices", runtime), F_OK) < 0 ||
                access(minute_mark_path(path, runtime), F_OK) == 0,
    };
}

void notice_minute_shown(struct notice_minute *minute, const char *runtime, bool with_notice,
                         int64_t now)
{
    if (minute->over || minute->used)
        return;
    with_notice = with_notice && notice_card_was_edited(runtime);
    if (with_notice || !minute->end)
        minute->end = now + NOTICE_CARD_SECONDS * SECOND;
    if (with_notice)
        minute_use(minute, runtime);
}

bool notice_minute_is_open(struct notice_minute *minute, const char *runtime, int64_t now)
{
    if (!minute->over && minute->end && now >= minute->end) {
        minute->over = true;
        minute_use(minute, runtime);
    }
    return !minute->over && notice_card_was_edited(runtime);
}

static unsigned addresses_print(FILE *stream, const struct ifaddrs *all, int family)
{
    unsigned count = 0;
    for (const struct ifaddrs *one = all; one && count < ADDRESS_LIMIT; one = one->ifa_next) {
        if (!one->ifa_addr || one->ifa_addr->sa_family != family || one->ifa_flags & IFF_LOOPBACK ||
            !(one->ifa_flags & IFF_RUNNING))
            continue;
        const struct sockaddr_in *four = (const void *)one->ifa_addr;
        const struct sockaddr_in6 *six = (const void *)one->ifa_addr;
        const void *address = family == AF_INET ? (const void *)&four->sin_addr : &six->sin6_addr;
        char text[INET6_ADDRSTRLEN];
        if ((family == AF_INET || !IN6_IS_ADDR_LINKLOCAL(&six->sin6_addr)) &&
            inet_ntop(family, address, text, sizeof text))
            fprintf(stream, "%s%s", count++ ? ", " : "", text);
    }
    return count;
}

static void contact_print(FILE *stream)
{
    char host[HOST_NAME_MAX + 1] = "";
    gethostname(host, sizeof host - 1);
    fprintf(stream, "%s\n", host);
    struct ifaddrs *all = NULL;
    getifaddrs(&all);
    if (!addresses_print(stream, all, AF_INET) && !addresses_print(stream, all, AF_INET6))
        fputs("No network address yet", stream);
    fputc('\n', stream);
    freeifaddrs(all);
}

static void lines_print(FILE *stream, const char *text)
{
    for (unsigned count = 0; *text && count < CAPTION_LINES; count++) {
        size_t whole = strcspn(text, "\n");
        size_t size = whole < CAPTION_LINE_BYTES ? whole : CAPTION_LINE_BYTES;
        while (size && (text[size] & 0xc0) == 0x80)
            size--;
        quote_print(stream, QUOTE_TERMINAL, text, size);
        fputs(size < whole ? "...\n" : "\n", stream);
        text += whole + (text[whole] != '\0');
    }
}

char *notice_compose(bool contact, const char *error, const char *problems)
{
    char *text = NULL;
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return NULL;
    if (contact)
        contact_print(stream);
    lines_print(stream, error);
    lines_print(stream, problems);
    if (fclose(stream) != 0 || size == 0) {
        free(text);
        return NULL;
    }
    text[size - 1] = '\0';
    return text;
}
