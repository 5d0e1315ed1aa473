// vitrine outputs: every card, its connectors, and their modes in the order that `run` tries them.
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"
#include "kms/connector.h"
#include "kms/mode.h"
#include "kms/node.h"

static void connector_print(const struct kms_connector *connector)
{
    const char *state = connector->connection == DRM_MODE_CONNECTED      ? "connected"
                        : connector->connection == DRM_MODE_DISCONNECTED ? "disconnected"
                                                                         : "cannot tell";
    bool bare = connector->connection != DRM_MODE_DISCONNECTED && !connector->mode_count;
    printf("  %s: %s%s\n", connector->name, state, bare ? ", no modes" : "");

    char last[KMS_MODE_NAME_SIZE] = "";
    for (size_t rank = 0; rank < connector->mode_count; rank++) {
        const drmModeModeInfo *mode = kms_mode_choose(connector->modes, connector->mode_count,
                                                      (struct kms_mode_wish){0}, UINT32_MAX, rank);
        char name[KMS_MODE_NAME_SIZE];
        kms_mode_format(mode, name);
        if (strcmp(name, last) != 0)
            printf("    %s%s\n", name, mode->type & DRM_MODE_TYPE_PREFERRED ? " (preferred)" : "");
        memcpy(last, name, sizeof last);
    }
}

static bool card_print(const char *path, struct error *error)
{
    int fd = kms_node_open(path, error);
    if (fd < 0)
        return false;
    // A card with no KMS at all refuses the question, and gives an empty list.
    struct kms_connectors list;
    kms_connectors_probe(&list, fd, error);
    char driver[64];
    kms_node_name_driver(fd, driver, sizeof driver);
    close(fd);

    printf("%s: %s%s\n", path, driver, list.count ? "" : ", no connectors");
    for (size_t i = 0; i < list.count; i++)
        connector_print(&list.items[i]);
    kms_connectors_finish(&list);
    return true;
}

int cli_outputs(int argc, char **argv)
{
    if (argc > 1)
        return cli_misuse("outputs takes no arguments, but was given '%s'", argv[1]);
    struct error error;
    glob_t found = {0};
    int status = kms_nodes_find(&found, &error) ? CLI_DONE : cli_fail(&error);
    for (size_t i = 0; i < found.gl_pathc; i++)
        if (!card_print(found.gl_pathv[i], &error))
            status = cli_fail(&error);
    globfree(&found);
    return status;
}
