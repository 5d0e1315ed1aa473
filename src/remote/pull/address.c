#include "remote/pull/address.h"

#include <arpa/inet.h>
#include <curl/curl.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

// Returns a part of the URL for the caller to free, or NULL where it has none.
static char *url_part(CURLU *url, CURLUPart which, unsigned flags)
{
    char *part = NULL;
    char *copy = curl_url_get(url, which, &part, flags) ? NULL : memory_format("%s", part);
    curl_free(part);
    return copy;
}

static CURLU *url_parse(const char *text, struct error *error)
{
    CURLU *url = curl_url();
    if (!url)
        memory_fail();
    CURLUcode code = curl_url_set(url, CURLUPART_URL, text, CURLU_ALLOW_SPACE | CURLU_URLENCODE);
    if (!code && (!strncasecmp(text, "https://", 8) || !strncasecmp(text, "http://", 7)))
        return url;
    error_set(error, "the URL must have the form https://HOST/FOLDER/vitrine.ini%s%s",
              code ? ": " : "", code ? curl_url_strerror(code) : "");
    curl_url_cleanup(url);
    return NULL;
}

struct origin {
    char *text; // "https://host:443"
    bool secure, loopback;
};

static bool host_is_loopback(const char *host)
{
    struct in_addr number;
    if (inet_pton(AF_INET, host, &number) == 1)
        return ntohl(number.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET;
    // libcurl answers for "localhost" itself, and asks no resolver.
    return strcmp(host, "[::1]") == 0 || strcasecmp(host, "localhost") == 0;
}

static bool origin_parse(struct origin *origin, const char *text, struct error *error)
{
    CURLU *url = url_parse(text, error);
    if (!url)
        return false;
    char *host = url_part(url, CURLUPART_HOST, 0);
    char *port = url_part(url, CURLUPART_PORT, CURLU_DEFAULT_PORT);
    origin->secure = strncasecmp(text, "https:", 6) == 0;
    origin->loopback = host && host_is_loopback(host);
    origin->text = memory_format("http%s://%s:%s", origin->secure ? "s" : "", host ? host : "",
                                 port ? port : "");
    free(host);
    free(port);
    curl_url_cleanup(url);
    return true;
}

static char *hostname_expand(const char *url, const char *hostname)
{
    static const char mark[] = "{hostname}";
    char *text = memory_format("%s", url);
    for (size_t done = 0;;) {
        const char *found = strcasestr(text + done, mark);
        if (!found)
            return text;
        size_t before = (size_t)(found - text);
        char *next = memory_format("%.*s%s%s", (int)before, text, hostname, found + strlen(mark));
        free(text);
        text = next;
        done = before + strlen(hostname);
    }
}

// A '/', '?' or '#' in a password ends the host early, and the password would pass for a host,
// port and path, which are sent and logged.
static bool url_may_hide_password(const char *url)
{
    const char *authority = strstr(url, "://");
    if (!authority)
        return false;
    authority += 3;
    size_t length = strcspn(authority, "/?#");
    return memchr(authority, ':', length) && strchr(authority + length, '@');
}

static bool address_split(struct address *address, CURLU *url, struct error *error)
{
    address->user = url_part(url, CURLUPART_USER, CURLU_URLDECODE);
    address->password = url_part(url, CURLUPART_PASSWORD, CURLU_URLDECODE);
    address->query = url_part(url, CURLUPART_QUERY, 0);
    static const CURLUPart private[] = {CURLUPART_USER, CURLUPART_PASSWORD, CURLUPART_QUERY,
                                        CURLUPART_FRAGMENT};
    for (size_t i = 0; i < LENGTH(private); i++)
        curl_url_set(url, private[i], NULL, 0);

    address->folder = url_part(url, CURLUPART_URL, 0);
    char *path = url_part(url, CURLUPART_PATH, CURLU_URLDECODE);
    bool split = address->folder && path;
    if (split) {
        const char *name = strrchr(path, '/') + 1;
        address->name = memory_format("%s", *name ? name : "vitrine.ini");
        strrchr(address->folder, '/')[1] = '\0';
    }
    free(path);
    return split || error_set(error, "the URL holds a control character");
}

bool address_init(struct address *address, const char *url, const char *hostname, bool signed_only,
                  struct error *error)
{
    *address = (struct address){.signed_only = signed_only};
    if (url_may_hide_password(url))
        return error_set(error, "it is unclear where the URL's host is; write / ? # in a password "
                                "as %%2F %%3F %%23, and @ after the host as %%40");
    char *expanded = hostname_expand(url, hostname);
    CURLU *parsed = url_parse(expanded, error);
    bool split = parsed && address_split(address, parsed, error);
    curl_url_cleanup(parsed);
    free(expanded);
    return split;
}

void address_finish(struct address *address)
{
    free(address->folder);
    free(address->name);
    free(address->user);
    free(address->password);
    free(address->query);
}

char *address_locate(const struct address *address, const char *name)
{
    char *url = memory_format("%s", address->folder);
    for (const char *part = name; *part;) {
        size_t length = strcspn(part, "/");
        char *escaped = length ? curl_easy_escape(NULL, part, (int)length) : NULL;
        char *longer = memory_format("%s%s%.1s", url, escaped ? escaped : "", part + length);
        curl_free(escaped);
        free(url);
        url = longer;
        part += length + (part[length] == '/');
    }
    char *whole = memory_format("%s%s%s", url, address->query ? "?" : "",
                                address->query ? address->query : "");
    free(url);
    return whole;
}

bool address_admit(const struct address *address, const char *url, bool *secured,
                   struct address_hop *hop, struct error *error)
{
    struct origin home = {0};
    struct origin next = {0};
    bool admitted = origin_parse(&home, address->folder, error) && origin_parse(&next, url, error);
    if (!admitted)
        error_set(error, "redirects to something that is no web address");
    else if (!next.secure && *secured)
        admitted = error_set(error, "redirects from HTTPS to plain HTTP, which is refused");
    else if (!next.secure && !address->signed_only && !(next.loopback && home.loopback))
        admitted = error_set(error,
                             "plain HTTP to %s is refused, as anyone on the way could change the "
                             "content; use https://, or sign the content and set pull_key",
                             next.text + strlen("http://"));
    if (admitted) {
        *secured |= next.secure;
        hop->home = strcasecmp(home.text, next.text) == 0;
        hop->loopback = next.loopback;
    }
    free(home.text);
    free(next.text);
    return admitted;
}
