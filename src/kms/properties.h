// KMS properties, looked up by name once an object.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum kms_property {
    // Connectors and planes
    KMS_CRTC_ID,
    // Connectors
    KMS_LINK_STATUS,
    // CRTCs
    KMS_ACTIVE,
    KMS_MODE_ID,
    // Planes
    KMS_TYPE,
    KMS_FB_ID,
    KMS_SRC_X,
    KMS_SRC_Y,
    KMS_SRC_W,
    KMS_SRC_H,
    KMS_CRTC_X,
    KMS_CRTC_Y,
    KMS_CRTC_W,
    KMS_CRTC_H,
    KMS_ROTATION,
    KMS_IN_FORMATS,
    KMS_FB_DAMAGE_CLIPS,
    KMS_PROPERTIES,
};

struct kms_object {
    uint32_t id;
    uint32_t properties[KMS_PROPERTIES]; // 0 for one that it lacks
    uint64_t values[KMS_PROPERTIES];     // as they were when it was read
};

// `type` is a DRM_MODE_OBJECT_ constant.
bool kms_object_read(struct kms_object *object, int fd, uint32_t id, uint32_t type);
