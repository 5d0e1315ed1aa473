// Text with an OpenSSH signature after it, made and checked by ssh-keygen.
#pragma once

#include <stddef.h>

#include "base/error.h"

// Returns `text`, which ends in a newline, followed by its signature. `key_path` is a private key,
// or a public one whose private half the user's agent holds. The caller frees the result.
char *signature_append(const char *text, const char *key_path, struct error *error);

// The length of the text before the signature; of all of it, where there is none.
size_t signature_offset(const char *signed_text);

// Checks that one of `keys`, OpenSSH public keys on a line each, signed the text.
bool signature_verify(const char *signed_text, const char *keys, struct error *error);
