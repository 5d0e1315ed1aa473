#include "remote/pull/fetch.h"

#include <curl/curl.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/memory.h"

enum {
    REDIRECT_LIMIT = 8,
    CONNECT_SECONDS = 30,
    STALL_SECONDS = 60, // for which a transfer may stay below STALL_RATE
    STALL_RATE = 1024,  // bytes a second
    // A transfer has this long, and the time that its largest size takes at this rate.
    GRACE_SECONDS = 120,
    SLOWEST_RATE = 32 << 10,
    // The body of an error or a redirect is read this far, to keep the connection.
    DISCARD_LIMIT = 64 << 10,
};

struct fetcher {
    const struct address *address;
    CURL *curl;
    char message[CURL_ERROR_SIZE];
};

struct transfer {
    CURL *curl;
    struct fetch_request *request;
    uint64_t size;
    bool refused; // by us, and the error says why
    struct error *error;
};

static long response_number(CURL *curl, CURLINFO which)
{
    long number = 0;
    curl_easy_getinfo(curl, which, &number);
    return number;
}

// The value lasts until the next call.
static const char *response_header(CURL *curl, const char *name)
{
    struct curl_header *header = NULL;
    return curl_easy_header(curl, name, 0, CURLH_HEADER, -1, &header) ? NULL : header->value;
}

// The type alone does not tell, because scripts that print a config often leave it at text/html.
static bool response_is_page(CURL *curl, const char *start, size_t size)
{
    char head[256];
    snprintf(head, sizeof head, "%.*s", (int)size, start);
    const char *text = head + strspn(head, " \t\r\n\xef\xbb\xbf");
    const char *type = response_header(curl, "Content-Type");
    return !strncasecmp(text, "<!doctype html", 14) || !strncasecmp(text, "<html", 5) ||
           (*text == '<' && type && !strncasecmp(type, "text/html", 9));
}

static bool transfer_check_size(struct transfer *transfer, uint64_t size)
{
    uint64_t limit = transfer->request->limit;
    bool mebibytes = limit >= 1 << 20 && limit % (1 << 20) == 0;
    if (size <= limit)
        return true;
    error_set(transfer->error, "is larger than the %" PRIu64 " %s that it may have",
              mebibytes ? limit >> 20 : limit, mebibytes ? "MiB" : "bytes");
    transfer->error->code = EFBIG;
    return false;
}

static bool transfer_check_start(struct transfer *transfer, const char *bytes, size_t size)
{
    curl_off_t announced = -1;
    curl_easy_getinfo(transfer->curl, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &announced);
    if (response_is_page(transfer->curl, bytes, size))
        return error_set(transfer->error, "a web page came in place of the file; the network or "
                                          "the host may want a login");
    // Compression can make a small file longer.
    bool plain = !response_header(transfer->curl, "Content-Encoding");
    return announced < 0 || !plain || transfer_check_size(transfer, (uint64_t)announced);
}

static size_t transfer_write(char *bytes, size_t one, size_t size, void *data)
{
    (void)one;
    struct transfer *transfer = data;
    bool first = transfer->size == 0;
    transfer->size += size;
    if (response_number(transfer->curl, CURLINFO_RESPONSE_CODE) != 200)
        return transfer->size <= DISCARD_LIMIT ? size : 0;
    struct fetch_request *request = transfer->request;
    transfer->refused = (first && !transfer_check_start(transfer, bytes, size)) ||
                        !transfer_check_size(transfer, transfer->size) ||
                        !request->sink(request->data, bytes, size, transfer->error);
    return transfer->refused ? 0 : size;
}

// Where only the connection's closing ends a body, one that was cut off looks whole.
static bool response_has_end(CURL *curl)
{
    return response_number(curl, CURLINFO_HTTP_VERSION) >= CURL_HTTP_VERSION_2_0 ||
           response_header(curl, "Content-Length") || response_header(curl, "Transfer-Encoding");
}

static time_t response_time(CURL *curl, const char *name)
{
    const char *value = response_header(curl, name);
    return value ? curl_getdate(value, NULL) : -1;
}

static void response_take_condition(CURL *curl, char condition[FETCH_CONDITION_SIZE])
{
    // Servers make both validators from a time in whole seconds. A file that was fetched within
    // the second of its change can change again unnoticed, so it is fetched once more.
    time_t modified = response_time(curl, "Last-Modified");
    bool fresh = modified >= 0 && modified == response_time(curl, "Date");
    const char *header = "If-None-Match";
    const char *value = response_header(curl, "ETag");
    if (!value) {
        header = "If-Modified-Since";
        value = response_header(curl, "Last-Modified");
    }
    if (fresh || !value || strpbrk(value, "\r\n") ||
        snprintf(condition, FETCH_CONDITION_SIZE, "%s: %s", header, value) >= FETCH_CONDITION_SIZE)
        *condition = '\0';
}

static enum fetch_result fetcher_explain(struct fetcher *fetcher, CURLcode code,
                                         struct error *error)
{
    const char *message = *fetcher->message ? fetcher->message : curl_easy_strerror(code);
    if (code == CURLE_PEER_FAILED_VERIFICATION) {
        char now[32];
        struct tm parts;
        strftime(now, sizeof now, "%F %R", gmtime_r(&(time_t){time(NULL)}, &parts));
        error_set(error, "%s (this device's clock says %s UTC)", message, now);
        return FETCH_UNREACHABLE;
    }
    bool answered = response_number(fetcher->curl, CURLINFO_RESPONSE_CODE) != 0;
    error_set(error, "%s: %s", answered ? "was cut off" : "cannot be reached", message);
    return answered ? FETCH_FAILED : FETCH_UNREACHABLE;
}

static enum fetch_result fetcher_judge(struct fetcher *fetcher, const struct transfer *transfer,
                                       CURLcode code, struct error *error)
{
    struct fetch_request *request = transfer->request;
    long status = response_number(fetcher->curl, CURLINFO_RESPONSE_CODE);
    if (transfer->refused)
        return FETCH_FAILED;
    if (code && (status == 0 || status == 200))
        return fetcher_explain(fetcher, code, error);
    if (status == 304 && *request->condition)
        return FETCH_UNCHANGED;
    if (status != 200) {
        bool denied = status == 401 || status == 403;
        error_set(error, "the host answered %ld%s", status,
                  status == 404 ? ", not found"
                  : denied      ? ", not allowed"
                                : "");
        // Object stores answer 403 for a file that is not there.
        return status == 403 || status == 404 || status == 410 ? FETCH_ABSENT : FETCH_FAILED;
    }
    if (!fetcher->address->signed_only && !response_has_end(fetcher->curl)) {
        error_set(error, "came with no length, so it may have been cut off; have the host send "
                         "Content-Length, or sign the content");
        return FETCH_FAILED;
    }
    response_take_condition(fetcher->curl, request->condition);
    return FETCH_BODY;
}

static CURLcode fetcher_perform(struct fetcher *fetcher, const char *url, struct address_hop hop,
                                struct transfer *transfer)
{
    CURL *curl = fetcher->curl;
    const char *condition = transfer->request->condition;
    struct curl_slist *headers = *condition ? curl_slist_append(NULL, condition) : NULL;
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_URL, url);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT,
                     (long)(GRACE_SECONDS + transfer->request->limit / SLOWEST_RATE));
    curl_easy_setopt(curl, CURLOPT_USERNAME, hop.home ? fetcher->address->user : NULL);
    curl_easy_setopt(curl, CURLOPT_PASSWORD, hop.home ? fetcher->address->password : NULL);
    curl_easy_setopt(curl, CURLOPT_NOPROXY, hop.loopback ? "*" : NULL);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, transfer);
    *fetcher->message = '\0';
    CURLcode code = curl_easy_perform(curl);
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, NULL);
    curl_slist_free_all(headers);
    return code;
}

// Redirects are followed here and not by libcurl, so that each step is admitted first.
static enum fetch_result fetcher_follow(struct fetcher *fetcher, struct fetch_request *request,
                                        char **url, struct error *error)
{
    bool secured = false;
    for (int redirects = 0; redirects <= REDIRECT_LIMIT; redirects++) {
        struct address_hop hop;
        if (!address_admit(fetcher->address, *url, &secured, &hop, error))
            return FETCH_FAILED;
        struct transfer transfer = {.curl = fetcher->curl, .request = request, .error = error};
        CURLcode code = fetcher_perform(fetcher, *url, hop, &transfer);
        char *next = NULL;
        curl_easy_getinfo(fetcher->curl, CURLINFO_REDIRECT_URL, &next);
        if (!next || response_number(fetcher->curl, CURLINFO_RESPONSE_CODE) == 304)
            return fetcher_judge(fetcher, &transfer, code, error);
        free(*url);
        *url = memory_format("%s", next);
    }
    error_set(error, "redirects more than %d times, probably in a loop", REDIRECT_LIMIT);
    return FETCH_FAILED;
}

enum fetch_result fetcher_get(struct fetcher *fetcher, struct fetch_request *request,
                              struct error *error)
{
    char *url = address_locate(fetcher->address, request->name);
    enum fetch_result result = fetcher_follow(fetcher, request, &url, error);
    free(url);
    if (result != FETCH_BODY && result != FETCH_UNCHANGED)
        error_prefix(error, "%s%s: ", fetcher->address->folder, request->name);
    return result;
}

struct fetcher *fetcher_create(const struct address *address, struct error *error)
{
    CURL *curl = curl_easy_init();
    if (!curl) {
        error_set(error, "libcurl cannot start");
        return NULL;
    }
    struct fetcher *fetcher = memory_allocate(1, sizeof *fetcher);
    fetcher->address = address;
    fetcher->curl = curl;
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, fetcher->message);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, transfer_write);
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "vitrine/" VITRINE_VERSION);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(curl, CURLOPT_BUFFERSIZE, 256L << 10);
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)STALL_SECONDS);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, (long)STALL_RATE);
    // OpenSSL's own variable, which libcurl would otherwise override.
    const char *authorities = getenv("SSL_CERT_FILE");
    if (authorities && *authorities)
        curl_easy_setopt(curl, CURLOPT_CAINFO, authorities);
    return fetcher;
}

void fetcher_destroy(struct fetcher *fetcher)
{
    if (fetcher)
        curl_easy_cleanup(fetcher->curl);
    free(fetcher);
}
