// Conditional, bounded GET requests for the files in one folder on a web host.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "remote/pull/address.h"

enum {
    FETCH_CONDITION_SIZE = 256
};

enum fetch_result {
    FETCH_BODY, // all of it went to the sink
    FETCH_UNCHANGED,
    // The rest come with an error.
    FETCH_ABSENT,      // the host has no such file, or will not say
    FETCH_UNREACHABLE, // no host answered, or none with a valid certificate
    FETCH_FAILED,
};

struct fetch_request {
    const char *name;
    uint64_t limit; // bytes, once decompressed
    // A header that asks for the file only if it has changed, or empty. FETCH_BODY renews it.
    char condition[FETCH_CONDITION_SIZE];
    bool (*sink)(void *data, const void *bytes, size_t size, struct error *error);
    void *data;
};

// Keeps its connection between requests. The address must outlive it.
struct fetcher *fetcher_create(const struct address *address, struct error *error);
void fetcher_destroy(struct fetcher *fetcher);

// An error starts with the file's URL, less its credentials.
enum fetch_result fetcher_get(struct fetcher *fetcher, struct fetch_request *request,
                              struct error *error);
