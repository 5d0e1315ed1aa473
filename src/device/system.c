#include "device/system.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <openssl/evp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "config/device.h"
#include "device/card.h"
#include "device/notice.h"

#define OUTPUT "run/vitrine-device"
#define ZONES "usr/share/zoneinfo"

enum {
    SERIAL_LENGTH = 6,
    KEYS_LIMIT = 1 << 20,
};

// Only root can read it, unless `mode` says more. Failure gives a notice and NULL.
static FILE *create(const char *path, mode_t mode)
{
    int fd = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, mode);
    FILE *file = fd < 0 ? NULL : fdopen(fd, "w");
    if (!file)
        notice_add("cannot write /%s: %s", path, strerror(errno));
    return file;
}

// Gives the last letters and digits of a serial number, unless it is one of the placeholders that
// PC makers leave, such as "Default string", "0123456789" or all zeros.
static bool read_serial(const char *path, char end[SERIAL_LENGTH + 1])
{
    struct error error;
    size_t size, length = 0;
    char *text = file_read(path, 4096, &size, &error);
    if (!text)
        return false;
    for (size_t i = 0; i < size; i++)
        if (isalnum((unsigned char)text[i]))
            text[length++] = (char)tolower((unsigned char)text[i]);
    text[length] = '\0';
    bool real = length >= SERIAL_LENGTH && strpbrk(text, "123456789") && !strstr(text, "1234567");
    if (real)
        memcpy(end, text + length - SERIAL_LENGTH, SERIAL_LENGTH + 1);
    free(text);
    return real;
}

static void set_hostname(const char *name)
{
    static const char *const serials[] = {
        "sys/firmware/devicetree/base/serial-number",
        "sys/class/dmi/id/product_serial",
        "sys/class/dmi/id/board_serial",
        "sys/class/dmi/id/product_uuid",
    };
    char end[SERIAL_LENGTH + 1] = "";
    for (size_t i = 0; !name && !*end && i < LENGTH(serials); i++)
        read_serial(serials[i], end);

    FILE *file = create("proc/sys/kernel/hostname", 0644);
    if (!file)
        return;
    fprintf(file, "%s%s%s\n", name ? name : "vitrine", *end ? "-" : "", end);
    fclose(file);
}

// The path of the zone that has this name in any letter case, or NULL.
static char *find_zone(const char *name)
{
    ARRAY(char) pattern = {0};
    memcpy(array_extend(&pattern, sizeof ZONES), ZONES "/", sizeof ZONES);
    for (const unsigned char *at = (const unsigned char *)name; *at; at++) {
        char either[] = {'[', (char)tolower(*at), (char)toupper(*at), ']'};
        if (isalpha(*at))
            memcpy(array_extend(&pattern, sizeof either), either, sizeof either);
        else
            *array_add(&pattern) = (char)*at;
    }
    array_add(&pattern);

    glob_t found = {0};
    struct stat status;
    char *path = NULL;
    if (glob(pattern.items, 0, NULL, &found) == 0 && stat(found.gl_pathv[0], &status) == 0 &&
        S_ISREG(status.st_mode))
        path = memory_format("/%s", found.gl_pathv[0]);
    globfree(&found);
    free(pattern.items);
    return path;
}

static void set_timezone(const struct setting_text *zone, struct report *report)
{
    char *path = zone->value ? find_zone(zone->value) : NULL;
    if (zone->value && !path)
        report_add(report, zone->line,
                   "timezone: there is no zone %s; name a region and a city, such as Europe/Berlin",
                   zone->value);
    unlink(OUTPUT "/localtime");
    if (symlink(path ? path : "/" ZONES "/Etc/UTC", OUTPUT "/localtime") < 0)
        notice_add("cannot set the time zone: %s", strerror(errno));
    free(path);
}

// In hexadecimal no character of a name or password can be taken for wpa_supplicant's syntax.
static void print_hex(FILE *file, const char *key, const void *data, size_t size)
{
    fprintf(file, "%s=", key);
    for (size_t i = 0; i < size; i++)
        fprintf(file, "%02x", ((const unsigned char *)data)[i]);
    fputc('\n', file);
}

// WPA2's key is derived from the password and the name; 64 hexadecimal digits are the key itself.
static void print_wpa2_key(FILE *file, const char *name, const char *password)
{
    unsigned char key[32];
    if (strlen(password) == 2 * sizeof key)
        fprintf(file, "psk=%s\n", password);
    else if (PKCS5_PBKDF2_HMAC_SHA1(password, -1, (const unsigned char *)name, (int)strlen(name),
                                    4096, sizeof key, key))
        print_hex(file, "psk", key, sizeof key);
    else
        notice_add("cannot derive the Wi-Fi key");
}

static void begin_network(FILE *file, const char *name, const char *kind)
{
    fprintf(file, "network={\nscan_ssid=1\nkey_mgmt=%s\n", kind);
    print_hex(file, "ssid", name, strlen(name));
}

static void write_wifi(const struct device *device)
{
    const char *name = device->wifi_name.value, *password = device->wifi_password.value;
    const char *country = device->wifi_country.value;
    FILE *file = name ? create(OUTPUT "/wifi.conf", 0600) : NULL;
    if (!file)
        return;
    if (country)
        fprintf(file, "country=%c%c\n", toupper(country[0]), toupper(country[1]));
    fputs("sae_pwe=2\n", file);

    begin_network(file, name, password ? "WPA-PSK WPA-PSK-SHA256" : "NONE");
    if (password) {
        // Where a network offers both, WPA2 comes first, since not every Pi's radio can do WPA3.
        print_wpa2_key(file, name, password);
        fputs("ieee80211w=1\npriority=1\n}\n", file);
        begin_network(file, name, "SAE");
        print_hex(file, "sae_password", password, strlen(password));
        fputs("ieee80211w=2\n", file);
    }
    fputs("}\n", file);
    fclose(file);
}

// The pull service gets its own keys, and never sees the Wi-Fi password.
static void write_pull(const struct device *device)
{
    FILE *file = device->pull_url.value ? create(OUTPUT "/device.ini", 0600) : NULL;
    if (!file)
        return;
    fprintf(file, "pull_url = \"%s\"\npull_interval = %.0f\n", device->pull_url.value,
            (double)device->pull_interval.value);
    if (device->pull_key.value)
        fprintf(file, "pull_key = \"%s\"\n", device->pull_key.value);
    fclose(file);
}

// Copies the lines that hold a public key, without what Notepad adds.
static void write_keys(void)
{
    struct error error;
    size_t size;
    char *text = file_read(CARD_FOLDER "/authorized_keys", KEYS_LIMIT, &size, &error);
    if (!text) {
        if (error.code != ENOENT)
            notice_add("%s", error.text);
        return;
    }
    FILE *file = NULL;
    char *rest = text + (strncmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0);
    for (char *line; (line = strsep(&rest, "\r\n"));)
        if (strstr(line, " AAAA") && (file || (file = create(OUTPUT "/authorized_keys", 0644))))
            fprintf(file, "%s\n", line);
    if (file)
        fclose(file);
    else
        notice_add("authorized_keys on the card has no key: it needs the line from a file such as "
                   "id_ed25519.pub, saved as UTF-8 text");
    free(text);
}

void system_configure(void)
{
    struct settings settings = {0};
    struct report report = {.path = CARD_FOLDER "/device.ini"};
    const struct device *device = device_read(&settings, &report);
    set_hostname(device->hostname.value);
    set_timezone(&device->timezone, &report);
    write_wifi(device);
    write_pull(device);
    write_keys();

    report.path = "device.ini";
    char *mistakes = report_format(&report), *rest = mistakes;
    for (char *line; (line = strsep(&rest, "\n")) && *line;)
        notice_add("%s", line);
    free(mistakes);
    report_finish(&report);
    settings_finish(&settings);
}
