#include "remote/pull/signature.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/helper.h"
#include "base/memory.h"
#include "remote/scratch.h"

// A signature that the same key made for another purpose, such as a git commit, does not count.
#define NAMESPACE "vitrine"

// ssh-keygen's descriptors.
enum {
    KEYGEN_TEXT,
    KEYGEN_OUTPUT,
    KEYGEN_MESSAGES,
    KEYGEN_SIGNERS,
    KEYGEN_SIGNATURE,
    KEYGEN_FDS
};

// Runs ssh-keygen on `inputs`, of which any may be NULL, and returns its output.
static char *keygen_run(const char *const *arguments, const char *const inputs[KEYGEN_FDS],
                        bool quiet, struct error *error)
{
    int fds[KEYGEN_FDS];
    for (size_t i = 0; i < KEYGEN_FDS; i++)
        fds[i] = i == KEYGEN_MESSAGES && !quiet ? -1 : scratch_create(inputs[i]);
    char *output = NULL;
    pid_t pid = helper_spawn_program(arguments[0], arguments, fds, KEYGEN_FDS, error);
    if (pid < 0)
        error_prefix(error, "signatures need OpenSSH's client programs: ");
    else if (helper_wait(pid, arguments[0], error) == 0)
        output = scratch_read(fds[KEYGEN_OUTPUT]);
    for (size_t i = 0; i < KEYGEN_FDS; i++)
        file_close(&fds[i]);
    return output;
}

char *signature_append(const char *text, const char *key_path, struct error *error)
{
    const char *arguments[] = {"ssh-keygen", "-q", "-Y",     "sign", "-n",
                               NAMESPACE,    "-f", key_path, NULL};
    const char *inputs[KEYGEN_FDS] = {[KEYGEN_TEXT] = text};
    error_set(error, "%s: ssh-keygen could not sign with this key", key_path);
    char *signature = keygen_run(arguments, inputs, false, error);
    char *result = signature ? memory_format("%s%s", text, signature) : NULL;
    free(signature);
    return result;
}

size_t signature_offset(const char *signed_text)
{
    const char *line = strstr(signed_text, "\n-----BEGIN SSH SIGNATURE-----\n");
    return line ? (size_t)(line + 1 - signed_text) : strlen(signed_text);
}

// Puts the keys in the form of ssh-keygen's "allowed signers".
static char *signers_format(const char *keys)
{
    char *signers = memory_format("%s", "");
    while (*(keys += strspn(keys, " \t\r\n"))) {
        int length = (int)strcspn(keys, "\r\n");
        char *longer = memory_format("%s" NAMESPACE " %.*s\n", signers, length, keys);
        free(signers);
        signers = longer;
        keys += length;
    }
    return signers;
}

bool signature_verify(const char *signed_text, const char *keys, struct error *error)
{
    size_t offset = signature_offset(signed_text);
    if (signed_text[offset] == '\0')
        return error_set(error, "holds no signature; make it with 'vitrine sign', and upload it "
                                "byte for byte");

    const char *arguments[] = {"ssh-keygen", "-Y", "verify",    "-n", NAMESPACE,   "-I",
                               NAMESPACE,    "-f", "/dev/fd/3", "-s", "/dev/fd/4", NULL};
    char *text = memory_format("%.*s", (int)offset, signed_text);
    char *signers = signers_format(keys);
    const char *inputs[KEYGEN_FDS] = {
        [KEYGEN_TEXT] = text,
        [KEYGEN_SIGNERS] = signers,
        [KEYGEN_SIGNATURE] = signed_text + offset,
    };
    error_set(error, "is not signed with this device's key, or was changed after signing");
    char *output = keygen_run(arguments, inputs, true, error);
    bool verified = output != NULL;
    free(output);
    free(signers);
    free(text);
    return verified;
}
