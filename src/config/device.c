#include "config/device.h"

#include <errno.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"

enum {
    FILE_LIMIT = 1 << 20,
};

static const struct key keys[] = {
    {KEY(struct device, hostname, value_text)},
    {KEY(struct device, timezone, value_text)},
    {KEY(struct device, wifi_name, value_text), .literal = true},
    {KEY(struct device, wifi_password, value_text), .literal = true},
    {KEY(struct device, wifi_country, value_text)},
    {KEY(struct device, pull_url, value_text)},
    {KEY(struct device, pull_key, value_text)},
    {KEY(struct device, pull_interval, value_seconds), .fallback = "5min", .low = 10,
     .high = 7 * 24 * 3600},
    {0},
};

static const struct section_kind kinds[] = {
    {"device", keys, sizeof(struct device), .implied = true},
    {0},
};

// Drops a value that does not match `pattern`, and returns whether all is well.
static bool require(struct setting_text *setting, const char *pattern, const char *advice,
                    struct report *report)
{
    if (!setting->value)
        return true;
    regex_t compiled;
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_ICASE | REG_NOSUB) != 0)
        memory_fail();
    bool matches = regexec(&compiled, setting->value, 0, NULL, 0) == 0;
    regfree(&compiled);
    if (matches)
        return true;
    setting->value = NULL;
    return report_add(report, setting->line, "%s", advice);
}

static void drop_if_empty(struct setting_text *setting)
{
    if (setting->value && !*setting->value)
        setting->value = NULL;
}

static void check_wifi(struct device *device, bool read_whole, struct report *report)
{
    drop_if_empty(&device->wifi_name);
    drop_if_empty(&device->wifi_password);
    if (device->wifi_password.value && !device->wifi_name.value)
        report_add(report, device->wifi_password.line, "wifi_password needs a wifi_name");

    require(&device->wifi_country, "^[a-z]{2}$",
            "wifi_country: give the country's two letters, such as DE or GB", report);
    require(&device->wifi_name, "^.{1,32}$", "wifi_name: a network's name has at most 32 bytes",
            report);
    bool sound = require(&device->wifi_password, "^(.{8,63}|[0-9a-f]{64})$",
                         "wifi_password: a Wi-Fi password has 8 to 63 characters", report);
    // A password that was meant but not understood must not make it an open network.
    if (!sound || (!read_whole && !device->wifi_password.value))
        device->wifi_name.value = NULL;
}

static void check_pull(struct device *device, bool read_whole, struct report *report)
{
    require(&device->pull_url, "^https?://[^/[:space:]]",
            "pull_url: give a web address that starts with https://", report);
    // The line that was not understood may be the key, without which anything would be shown.
    if (!read_whole && device->pull_url.value && !device->pull_key.value) {
        device->pull_url.value = NULL;
        report_add(report, device->pull_url.line,
                   "pull_url is not used until the other mistakes are mended");
    }
}

static bool read_settings(struct settings *settings, struct report *report)
{
    struct error error;
    size_t size;
    char *text = file_read(report->path, FILE_LIMIT, &size, &error);
    if (!text)
        return error.code == ENOENT || report_add(report, 0, "%s", error.text);
    bool read_whole = settings_read(settings, kinds, settings_keep(settings, text), size, report);
    if (settings->sections.count > 1)
        return report_add(report, settings->sections.items[1]->line,
                          "remove this line: device.ini needs no sections");
    return read_whole;
}

const struct device *device_read(struct settings *settings, struct report *report)
{
    bool read_whole = read_settings(settings, report);
    if (!settings->sections.count)
        settings_add(settings, kinds, "", 0);
    struct device *device = (struct device *)settings->sections.items[0];

    require(&device->hostname, "^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$",
            "hostname: use up to 63 letters, digits and hyphens, such as entrance-hall", report);
    require(&device->timezone, "^[a-z0-9_+-]+(/[a-z0-9_+-]+)*$",
            "timezone: give a zone's name, such as Europe/Berlin or America/New_York", report);
    check_wifi(device, read_whole, report);
    check_pull(device, read_whole, report);
    return device;
}
