// device.ini: the settings that a scene must never be able to change.
#pragma once

#include "config/settings.h"

// A text's value is NULL where the file has none, or one that cannot be used.
struct device {
    struct section section;
    struct setting_text hostname, timezone;
    struct setting_text wifi_name, wifi_password, wifi_country;
    struct setting_text pull_url, pull_key;
    struct setting_number pull_interval; // seconds
};

// Reads the file at `report->path`; one that is absent gives the defaults. Mistakes go to `report`
// and quote no password or URL. The settings that they cannot concern still hold, so the result is
// never NULL. It lasts as long as `settings`.
const struct device *device_read(struct settings *settings, struct report *report);
