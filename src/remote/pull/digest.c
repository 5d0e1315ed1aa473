#include "remote/pull/digest.h"

#include <errno.h>
#include <openssl/evp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"

struct digester {
    EVP_MD_CTX *context;
};

struct digester *digester_begin(void)
{
    struct digester *digester = memory_allocate(1, sizeof *digester);
    digester->context = EVP_MD_CTX_new();
    if (!digester->context || !EVP_DigestInit_ex(digester->context, EVP_sha256(), NULL))
        memory_fail();
    return digester;
}

void digester_add(struct digester *digester, const void *data, size_t size)
{
    if (!EVP_DigestUpdate(digester->context, data, size))
        memory_fail();
}

struct digest digester_end(struct digester *digester)
{
    unsigned char bytes[DIGEST_DIGITS / 2];
    if (!EVP_DigestFinal_ex(digester->context, bytes, NULL))
        memory_fail();
    EVP_MD_CTX_free(digester->context);
    free(digester);

    struct digest digest;
    for (size_t i = 0; i < sizeof bytes; i++)
        snprintf(digest.text + 2 * i, 3, "%02x", bytes[i]);
    return digest;
}

struct digest digest_bytes(const void *data, size_t size)
{
    struct digester *digester = digester_begin();
    digester_add(digester, data, size);
    return digester_end(digester);
}

bool digest_equal(const struct digest *a, const struct digest *b)
{
    return strcmp(a->text, b->text) == 0;
}

bool digest_file(const char *path, struct digest *digest, uint64_t *size, struct error *error)
{
    struct stat status;
    int fd = file_open_regular(path, &status, error);
    if (fd < 0)
        return false;
    struct digester *digester = digester_begin();
    char block[64 << 10];
    ssize_t got;
    for (*size = 0; (got = read(fd, block, sizeof block)) > 0; *size += (uint64_t)got)
        digester_add(digester, block, (size_t)got);
    if (got < 0)
        error_set_errno(error, errno, "%s: cannot be read", path);
    *digest = digester_end(digester);
    close(fd);
    return got == 0;
}

bool digest_scan(const char **at, struct digest *digest)
{
    if (strspn(*at, "0123456789abcdef") != DIGEST_DIGITS)
        return false;
    memcpy(digest->text, *at, DIGEST_DIGITS);
    digest->text[DIGEST_DIGITS] = '\0';
    *at += DIGEST_DIGITS;
    return true;
}
