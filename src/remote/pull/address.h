// The URL that content is pulled from: what may be said of it, and where a request may go.
#pragma once

#include "base/error.h"

struct address {
    char *folder; // ends in '/', and holds no credentials, so it may be logged
    char *name;   // the config's file name, decoded
    // These three are secrets, and NULL where absent.
    char *user, *password, *query;
    bool signed_only; // the content's signature is checked, so plain HTTP will do
};

// Puts `hostname` in the place of {hostname}. A URL that ends in '/' means its vitrine.ini.
// No error repeats any part of `url`.
bool address_init(struct address *address, const char *url, const char *hostname, bool signed_only,
                  struct error *error);
void address_finish(struct address *address);

// The URL of a file in the folder, with the query but no user or password. The caller frees it.
char *address_locate(const struct address *address, const char *name);

struct address_hop {
    bool home;     // has the folder's scheme, host and port, so it may be given the password
    bool loopback; // is this machine, so it must not go through a proxy
};

// Decides whether `url` may be asked. `secured` says that HTTPS came before it in a chain of
// redirects, and is updated.
bool address_admit(const struct address *address, const char *url, bool *secured,
                   struct address_hop *hop, struct error *error);
