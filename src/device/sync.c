#include "device/sync.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <linux/fs.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/sendfile.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/file.h"
#include "device/notice.h"

// Each holds `files`, and a `stamp` of the card that they came from, so the two change together.
#define CURRENT "data/content"
#define STAGED "data/content.new"

static bool stamp_matches(const char *path, struct hash hash)
{
    struct error error;
    size_t size;
    char expected[HASH_TEXT_SIZE];
    hash_format(hash, expected);
    char *text = file_read(path, sizeof expected, &size, &error);
    bool matches = text && strcmp(text, expected) == 0;
    free(text);
    return matches;
}

static bool stamp_write(const char *path, struct hash hash, struct error *error)
{
    char text[HASH_TEXT_SIZE];
    hash_format(hash, text);
    return file_replace(path, text, strlen(text), 0600, error);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void remove_staged(void)
{
    nftw(STAGED, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static bool check_room(const struct card *card, struct error *error)
{
    struct statvfs disk;
    if (statvfs(CURRENT, &disk) < 0)
        return error_set_errno(error, errno, "cannot open /" CURRENT);
    unsigned long long needed = 0, room = (unsigned long long)disk.f_bavail * disk.f_frsize;
    for (size_t i = 0; i < card->entries.count; i++)
        needed += (unsigned long long)card->entries.items[i].status.st_size;
    return needed <= room ||
           error_set(error, "it needs %llu MB and %llu MB are free; use a larger card",
                     needed / 1000000, room / 1000000);
}

// On a laptop the card's names match in either letter case, so they must go on doing so.
static void ignore_letter_case(int folder)
{
    int flags;
    if (ioctl(folder, FS_IOC_GETFLAGS, &flags) == 0) {
        flags |= FS_CASEFOLD_FL;
        ioctl(folder, FS_IOC_SETFLAGS, &flags);
    }
}

// These three set errno when they fail.
static bool copy_file(const char *name, int folder)
{
    char *path = memory_format(CARD_CONTENT "/%s", name);
    int source = open(path, O_RDONLY | O_CLOEXEC);
    free(path);
    if (source < 0)
        return false;
    int target = openat(folder, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
    ssize_t sent = target < 0 ? -1 : 1;
    while (sent > 0)
        sent = sendfile(target, source, NULL, 1 << 30);
    int code = errno;
    file_close(&source);
    file_close(&target);
    errno = code;
    return sent == 0;
}

// The group may write, since the SSH account and the pull service replace each other's files.
static bool hand_over(int folder, const char *name, mode_t type, const struct stat *owner)
{
    return fchownat(folder, name, owner->st_uid, owner->st_gid, 0) == 0 &&
           fchmodat(folder, name, S_ISDIR(type) ? 02775 : 0664, 0) == 0;
}

static bool copy_entry(const struct card_entry *entry, int folder, const struct stat *owner)
{
    bool made = S_ISDIR(entry->status.st_mode) ? mkdirat(folder, entry->name, 0755) == 0
                                               : copy_file(entry->name, folder);
    return made && hand_over(folder, entry->name, entry->status.st_mode, owner);
}

static bool fill_staged(const struct card *card, int folder, struct error *error)
{
    struct stat owner;
    if (stat(CURRENT "/files", &owner) < 0)
        return error_set_errno(error, errno, "cannot open /" CURRENT "/files");
    ignore_letter_case(folder);
    for (size_t i = 0; i < card->entries.count; i++)
        if (!copy_entry(&card->entries.items[i], folder, &owner))
            return error_set_errno(error, errno, "cannot copy %s", card->entries.items[i].name);
    if (!hand_over(folder, ".", S_IFDIR, &owner) || syncfs(folder) < 0)
        return error_set_errno(error, errno, "cannot write /" STAGED);
    return stamp_write(STAGED "/stamp", card->content, error);
}

static bool replace_content(const struct card *card, struct error *error)
{
    int folder = -1;
    if (mkdir(STAGED, 0755) < 0 || mkdir(STAGED "/files", 0755) < 0 ||
        (folder = open(STAGED "/files", O_RDONLY | O_DIRECTORY | O_CLOEXEC)) < 0)
        return error_set_errno(error, errno, "cannot make /" STAGED);
    bool filled = fill_staged(card, folder, error);
    file_close(&folder);
    if (!filled)
        return false;
    if (renameat2(AT_FDCWD, STAGED, AT_FDCWD, CURRENT, RENAME_EXCHANGE) < 0)
        return error_set_errno(error, errno, "cannot replace /" CURRENT);
    return file_sync_folder(CURRENT, error);
}

bool sync_content(const struct card *card, struct error *error)
{
    remove_staged();
    if (!card->entries.count || stamp_matches(CURRENT "/stamp", card->content))
        return true;
    bool replaced = check_room(card, error) && replace_content(card, error);
    remove_staged();
    return replaced || error_prefix(error, "the card's content is not shown: ");
}

bool sync_mark_edited(const struct card *card, struct error *error)
{
    static const char stamp[] = "data/card-stamp";
    return stamp_matches(stamp, card->whole) ||
           (file_replace(NOTICE_FOLDER "/.card-edited", "", 0, 0644, error) &&
            stamp_write(stamp, card->whole, error));
}
