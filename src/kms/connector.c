#include "kms/connector.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "kms/properties.h"

static void connector_read_encoders(struct kms_connector *connector, int fd,
                                    const drmModeConnector *source)
{
    for (int i = 0; i < source->count_encoders; i++) {
        drmModeEncoder *encoder = drmModeGetEncoder(fd, source->encoders[i]);
        if (!encoder)
            continue;
        connector->possible_crtcs |= encoder->possible_crtcs;
        if (encoder->encoder_id == source->encoder_id)
            connector->crtc = encoder->crtc_id;
        drmModeFreeEncoder(encoder);
    }
}

static bool connector_read(struct kms_connector *connector, int fd, const drmModeConnector *source)
{
    uint32_t type = source->connector_type;
    const char *type_name = drmModeGetConnectorTypeName(type);
    snprintf(connector->name, sizeof connector->name, "%s-%u", type_name ? type_name : "Unknown",
             source->connector_type_id);
    connector->id = source->connector_id;
    connector->connection = source->connection;
    connector->built_in = type == DRM_MODE_CONNECTOR_DSI || type == DRM_MODE_CONNECTOR_DPI ||
                          type == DRM_MODE_CONNECTOR_eDP || type == DRM_MODE_CONNECTOR_LVDS ||
                          type == DRM_MODE_CONNECTOR_SPI;
    connector_read_encoders(connector, fd, source);

    struct kms_object object;
    connector->link_bad = kms_object_read(&object, fd, connector->id, DRM_MODE_OBJECT_CONNECTOR) &&
                          object.values[KMS_LINK_STATUS] == DRM_MODE_LINK_STATUS_BAD;

    if (source->count_modes <= 0)
        return true;
    connector->modes = calloc((size_t)source->count_modes, sizeof *connector->modes);
    if (!connector->modes)
        return false;
    connector->mode_count = (size_t)source->count_modes;
    memcpy(connector->modes, source->modes, connector->mode_count * sizeof *connector->modes);
    return true;
}

// Composite video cannot tell whether a screen is there. Driving it beside a known screen would
// spend a small board's memory and time on what is most often an empty socket.
static void connectors_mark_used(struct kms_connectors *list)
{
    drmModeConnection best = DRM_MODE_UNKNOWNCONNECTION;
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].connection == DRM_MODE_CONNECTED)
            best = DRM_MODE_CONNECTED;
    for (size_t i = 0; i < list->count; i++)
        list->items[i].in_use = list->items[i].connection == best;
}

bool kms_connectors_probe(struct kms_connectors *list, int fd, struct error *error)
{
    *list = (struct kms_connectors){0};
    drmModeRes *resources = drmModeGetResources(fd);
    if (!resources)
        return error_set_errno(error, errno, "cannot list the connectors");
    list->items = calloc((size_t)resources->count_connectors + 1, sizeof *list->items);
    bool done = list->items;
    for (int i = 0; done && i < resources->count_connectors; i++) {
        // The connectors of a DisplayPort hub can go at any moment.
        drmModeConnector *source = drmModeGetConnector(fd, resources->connectors[i]);
        if (source)
            done = connector_read(&list->items[list->count++], fd, source);
        drmModeFreeConnector(source);
    }
    drmModeFreeResources(resources);
    if (done)
        connectors_mark_used(list);
    return done || error_set_errno(error, ENOMEM, "cannot list the connectors");
}

void kms_connectors_finish(struct kms_connectors *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].modes);
    free(list->items);
    *list = (struct kms_connectors){0};
}
