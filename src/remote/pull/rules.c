#include "remote/pull/rules.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "remote/tree.h"

bool rules_admit_name(const char *name, struct error *error)
{
    for (const char *at = name; *at; at++)
        if (iscntrl((unsigned char)*at) || *at == '\\')
            return error_set(error, "a file's name holds a control character or a backslash");
    if (!tree_name_is_plain(name))
        return error_set(error,
                         "%s: lies outside the config's folder, where remote content must "
                         "stay",
                         name);
    if (*name == '.' || strstr(name, "/."))
        return error_set(error, "%s: remote content may not name a hidden file", name);

    // In any letter case, and as a folder too.
    static const char *const reserved[] = {"device.ini", "authorized_keys"};
    size_t length = strcspn(name, "/");
    for (size_t i = 0; i < LENGTH(reserved); i++)
        if (length == strlen(reserved[i]) && strncasecmp(name, reserved[i], length) == 0)
            return error_set(error, "%s: is the device's own, so remote content may not name it",
                             name);
    return true;
}

bool rules_admit_size(const char *name, uint64_t size, uint64_t *total, struct error *error)
{
    *total += size;
    if (size > RULES_FILE_LIMIT || *total > RULES_TOTAL_LIMIT)
        return error_set(error, "%s: is past the limit of %u MiB a file, and %u MiB in all", name,
                         (unsigned)(RULES_FILE_LIMIT >> 20), (unsigned)(RULES_TOTAL_LIMIT >> 20));
    return true;
}
