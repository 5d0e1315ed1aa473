#include "kms/properties.h"

#include <string.h>
#include <xf86drmMode.h>

static const char *const names[KMS_PROPERTIES] = {
    [KMS_CRTC_ID] = "CRTC_ID",
    [KMS_LINK_STATUS] = "link-status",
    [KMS_ACTIVE] = "ACTIVE",
    [KMS_MODE_ID] = "MODE_ID",
    [KMS_TYPE] = "type",
    [KMS_FB_ID] = "FB_ID",
    [KMS_SRC_X] = "SRC_X",
    [KMS_SRC_Y] = "SRC_Y",
    [KMS_SRC_W] = "SRC_W",
    [KMS_SRC_H] = "SRC_H",
    [KMS_CRTC_X] = "CRTC_X",
    [KMS_CRTC_Y] = "CRTC_Y",
    [KMS_CRTC_W] = "CRTC_W",
    [KMS_CRTC_H] = "CRTC_H",
    [KMS_ROTATION] = "rotation",
    [KMS_IN_FORMATS] = "IN_FORMATS",
    [KMS_FB_DAMAGE_CLIPS] = "FB_DAMAGE_CLIPS",
};

bool kms_object_read(struct kms_object *object, int fd, uint32_t id, uint32_t type)
{
    *object = (struct kms_object){.id = id};
    drmModeObjectProperties *list = drmModeObjectGetProperties(fd, id, type);
    if (!list)
        return false;
    for (uint32_t i = 0; i < list->count_props; i++) {
        drmModePropertyRes *property = drmModeGetProperty(fd, list->props[i]);
        for (size_t known = 0; property && known < KMS_PROPERTIES; known++) {
            if (strcmp(property->name, names[known]) == 0) {
                object->properties[known] = list->props[i];
                object->values[known] = list->prop_values[i];
            }
        }
        drmModeFreeProperty(property);
    }
    drmModeFreeObjectProperties(list);
    return true;
}
