// The publisher's side of signed content.
#pragma once

#include "base/error.h"

// Checks the config as a device would, and writes its signed manifest beside it. Where the loader
// has already said why it failed, the error is empty.
bool sign_config(const char *path, const char *key_path, struct error *error);
