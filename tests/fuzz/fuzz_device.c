// Whatever device.ini holds, what comes out is safe to write into the system's own files.
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "../unit/loading.h"
#include "config/device.h"
#include "fuzz.h"

static void forbid(const struct setting_text *setting, const char *characters)
{
    if (setting->value && (!*setting->value || strpbrk(setting->value, characters)))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char path[32];
    int fd = memory_file(data, size, path);
    struct settings settings = {0};
    struct report report = {.path = path};
    const struct device *device = device_read(&settings, &report);
    forbid(&device->hostname, "\r\n ./");
    forbid(&device->timezone, "\r\n .");
    forbid(&device->wifi_country, "\r\n ");
    forbid(&device->wifi_name, "\r\n");
    forbid(&device->wifi_password, "\r\n");
    forbid(&device->pull_url, "\r\n");
    forbid(&device->pull_key, "\r\n");
    if (!(device->pull_interval.value >= 1))
        abort();
    report_finish(&report);
    settings_finish(&settings);
    close(fd);
    return 0;
}
