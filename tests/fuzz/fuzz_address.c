// The input is a URL, and a file's name on the next line. No name leads away from the URL's host or
// folder, and the part that is logged holds no credentials. Nothing is fetched.
#include <stdlib.h>
#include <string.h>

#include "fuzz.h"
#include "remote/pull/address.h"
#include "remote/pull/rules.h"

static void address_check(const struct address *address, const char *name)
{
    const char *host = strstr(address->folder, "://") + 3;
    if (host[strcspn(host, "/@")] == '@' || strchr(host, '?'))
        abort();
    struct error error;
    if (!rules_admit_name(name, &error))
        return;
    char *url = address_locate(address, name);
    bool secured = false;
    struct address_hop hop;
    if (strncmp(url, address->folder, strlen(address->folder)) != 0)
        abort();
    if (address_admit(address, url, &secured, &hop, &error) &&
        (!hop.home || !(secured || hop.loopback)))
        abort();
    free(url);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    char *name = text;
    const char *url = strsep(&name, "\n");
    struct address address;
    struct error error;
    if (address_init(&address, url, "hall", false, &error))
        address_check(&address, name ? name : address.name);
    address_finish(&address);
    free(text);
    return 0;
}
