// The sections and keys of vitrine.ini.
#pragma once

#include "config/settings.h"

enum config_kind {
    CONFIG_KIND_OBJECT,
    CONFIG_KIND_SCENE,
    CONFIG_KIND_CAMERA,
    CONFIG_KIND_TEXT,
    CONFIG_KIND_IMAGE,
    CONFIG_KIND_DISPLAY,
    CONFIG_KINDS,
};

extern const struct section_kind config_kinds[CONFIG_KINDS + 1];
