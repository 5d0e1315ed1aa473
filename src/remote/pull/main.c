// vitrine-pull: `vitrine pull` and `vitrine sign`, apart from the daemon so that it links no TLS.
#include <errno.h>
#include <getopt.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/folder.h"
#include "base/log.h"
#include "config/device.h"
#include "remote/pull/service.h"
#include "remote/pull/sign.h"

enum {
    EXIT_USAGE = 2,
    KEYS_LIMIT = 64 << 10, // bytes
};

struct arguments {
    const char *url, *into, *key_path, *device_path;
    const char *notice_path; // makes this the service
};

static int misuse(const char *text)
{
    log_error("vitrine: %s", text);
    return EXIT_USAGE;
}

static bool keys_check(const char *keys, const char *source, struct error *error)
{
    bool public = strstr(keys, " AAAA") && !strstr(keys, "PRIVATE KEY");
    return public || error_set(error,
                               "%s: is no OpenSSH public key; give the line from the .pub "
                               "file, which starts like 'ssh-ed25519 AAAA'",
                               source);
}

// Fills in what the command line left out. The texts last as long as `settings`.
static const struct device *pull_configure(struct pull *pull, const struct arguments *arguments,
                                           struct settings *settings, struct error *error)
{
    char *beside = settings_keep(settings, memory_format("%s/device.ini", pull->into));
    struct report report = {.path = arguments->device_path ? arguments->device_path : beside};
    const struct device *device = device_read(settings, &report);
    pull->url = arguments->url ? arguments->url : device->pull_url.value;
    pull->keys = device->pull_key.value;
    // A line that was not understood may be the key.
    bool sound = report.total == 0 || (arguments->url ? pull->keys : pull->url);
    if (!sound)
        error_set(error, "%s", (char *)settings_keep(settings, report_format(&report)));
    report_finish(&report);
    if (sound && arguments->key_path) {
        size_t size;
        char *keys = file_read(arguments->key_path, KEYS_LIMIT, &size, error);
        pull->keys = settings_keep(settings, keys);
        sound = keys != NULL;
    }
    if (sound && pull->keys)
        sound =
            keys_check(pull->keys, arguments->key_path ? arguments->key_path : "pull_key", error);
    return sound ? device : NULL;
}

static enum pull_result pull_serve(const struct pull *pull, double interval, const char *notice,
                                   struct error *error)
{
    if (pull->url && !service_is_due(pull, interval))
        return PULL_UNCHANGED;
    enum pull_result result = pull->url ? pull_run(pull, error) : PULL_UNCHANGED;
    // The network, or the time that a certificate needs, may be there by the next tick. A host
    // that answers with an error is not asked more often for it.
    if (pull->url)
        service_postpone(pull, interval, result == PULL_UNREACHABLE);
    if (result < PULL_UNREACHABLE)
        service_notify(notice, NULL);
    return result;
}

static int pull_with(const struct arguments *arguments, struct settings *settings)
{
    struct error error = {0};
    const char *notice = arguments->notice_path;
    struct pull pull = {.into = arguments->into, .restore = !notice};
    const struct device *device = pull_configure(&pull, arguments, settings, &error);
    if (device && !pull.url && !notice)
        return misuse("pull needs a URL, here or as pull_url in device.ini");

    enum pull_result result = PULL_FAILED;
    if (device)
        result = notice ? pull_serve(&pull, device->pull_interval.value, notice, &error)
                        : pull_run(&pull, &error);
    if (result >= PULL_UNREACHABLE) {
        log_error("%s", error.text);
        if (notice)
            service_notify(notice, error.text);
        return EXIT_FAILURE;
    }
    if (result == PULL_INSTALLED || !notice)
        printf("%s/vitrine.ini: %s\n", pull.into,
               result == PULL_INSTALLED ? "updated" : "unchanged");
    return EXIT_SUCCESS;
}

static int main_pull(int argc, char **argv)
{
    static const struct option options[] = {
        {"into", required_argument, NULL, 'i'},
        {"key", required_argument, NULL, 'k'},
        {"device", required_argument, NULL, 'd'},
        {"service", required_argument, NULL, 's'},
        {0},
    };
    char usual[PATH_MAX];
    folder_find(FOLDER_CONFIG, false, usual);
    struct arguments arguments = {.into = usual};
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (option == 'i')
            arguments.into = optarg;
        else if (option == 'k')
            arguments.key_path = optarg;
        else if (option == 'd')
            arguments.device_path = optarg;
        else if (option == 's')
            arguments.notice_path = optarg;
        else
            return EXIT_USAGE;
    }
    if (optind + 1 < argc)
        return misuse("pull takes one URL; name the folder with --into");
    arguments.url = argv[optind];
    if (arguments.device_path && access(arguments.device_path, R_OK) < 0) {
        log_error("%s: cannot be read: %s", arguments.device_path, strerror(errno));
        return EXIT_FAILURE;
    }

    struct settings settings = {0};
    int status = pull_with(&arguments, &settings);
    settings_finish(&settings);
    return status;
}

static int main_sign(int argc, char **argv)
{
    static const struct option options[] = {{"key", required_argument, NULL, 'k'}, {0}};
    const char *key_path = NULL;
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1; key_path = optarg)
        if (option != 'k')
            return EXIT_USAGE;
    if (!key_path || optind == argc)
        return misuse("sign needs a config, and --key with an OpenSSH private key");

    int status = EXIT_SUCCESS;
    for (int i = optind; i < argc; i++) {
        struct error error = {0};
        if (!sign_config(argv[i], key_path, &error)) {
            log_error("%s", error.text);
            status = EXIT_FAILURE;
        }
    }
    return status;
}

int main(int argc, char **argv)
{
    // Both are errors to report where the write fails.
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    if (argc > 1 && strcmp(argv[1], "pull") == 0)
        return main_pull(argc - 1, argv + 1);
    if (argc > 1 && strcmp(argv[1], "sign") == 0)
        return main_sign(argc - 1, argv + 1);
    return misuse("this is a helper; run 'vitrine pull' or 'vitrine sign'");
}
