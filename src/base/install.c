// The work is done in FOLDER/.vitrine:
//   new/NAME     the file to come; absent where NAME is to go
//   old/NAME     the file that was there; absent where there was none
//   current      a link to old, and after the switch to new
//   changes      every NAME that changes, each followed by a NUL
//   installed    the list of sources of the last change that was kept
// Each NAME first becomes a link to current/NAME, which alters nothing that a reader sees. Then one
// rename switches them all, and they become plain files again. What `changes` and `current` say
// is enough to finish after a power cut at any point, and until then the links work.
#include "base/install.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "base/folder.h"
#include "base/log.h"
#include "base/memory.h"

#define WORK ".vitrine"

// Whoever may write the folder may replace what another has installed, and the daemon may read it.
struct install {
    char folder[PATH_MAX];
    mode_t folder_mode, file_mode;
    uid_t owner;
    gid_t group;
    int lock_fd;
    ARRAY(char) changes;
    bool switched;
};

static char *work_path(char path[PATH_MAX], const struct install *install, const char *part,
                       const char *name)
{
    return path_format(path, "%s/" WORK "/%s%s%s", install->folder, part, *name ? "/" : "", name);
}

static char *home_path(char path[PATH_MAX], const struct install *install, const char *name)
{
    return path_format(path, "%s/%s", install->folder, name);
}

// What root installs becomes the folder's owner's. Anyone else can give it the group at most.
static void install_share(const struct install *install, const char *path)
{
    struct stat status;
    if (lstat(path, &status) == 0 && status.st_uid == geteuid() &&
        lchown(path, geteuid() == 0 ? install->owner : (uid_t)-1, install->group) < 0)
        log_debug("%s: keeps its owner: %m", path);
}

static bool install_make_parents(const struct install *install, const char *path)
{
    if (!folder_make_parents(path, install->folder_mode))
        return false;
    char parent[PATH_MAX];
    path_format(parent, "%s", path);
    for (char *slash; (slash = strrchr(parent, '/')) > parent + strlen(install->folder);) {
        *slash = '\0';
        install_share(install, parent);
    }
    return true;
}

// Leads from the folder that holds the installed `name` to current/NAME.
static char *link_text(char text[PATH_MAX], const char *name)
{
    char ups[PATH_MAX] = "";
    for (const char *slash = name; (slash = strchr(slash, '/')); slash++)
        strncat(ups, "../", sizeof ups - strlen(ups) - 1);
    return path_format(text, "%s" WORK "/current/%s", ups, name);
}

static bool link_reads(const char *path, const char *text)
{
    char found[PATH_MAX];
    ssize_t size = readlink(path, found, sizeof found);
    return size == (ssize_t)strlen(text) && memcmp(found, text, (size_t)size) == 0;
}

static bool link_replace(const struct install *install, const char *path, const char *text)
{
    char spare[PATH_MAX];
    unlink(work_path(spare, install, "link", ""));
    return symlink(text, spare) == 0 && rename(spare, path) == 0;
}

static const char *change_next(const struct install *install, const char *name)
{
    name = name ? name + strlen(name) + 1 : install->changes.items;
    return name && name < install->changes.items + install->changes.count ? name : NULL;
}

static void change_add(struct install *install, const char *name)
{
    memcpy(array_extend(&install->changes, strlen(name) + 1), name, strlen(name) + 1);
}

static void folders_remove_empty(const struct install *install, const char *name)
{
    char path[PATH_MAX];
    home_path(path, install, name);
    for (char *slash; (slash = strrchr(path, '/')) > path + strlen(install->folder);) {
        *slash = '\0';
        rmdir(path);
    }
}

// Puts the files that `current` leads to in the place of the links, and clears the work away.
static bool install_settle(struct install *install, struct error *error)
{
    char from[PATH_MAX];
    char to[PATH_MAX];
    char text[PATH_MAX];
    for (const char *name = NULL; (name = change_next(install, name));) {
        if (!link_reads(home_path(to, install, name), link_text(text, name)) ||
            rename(work_path(from, install, "current", name), to) == 0)
            continue;
        if (errno != ENOENT || unlink(to) < 0)
            return error_set_errno(error, errno, "%s: cannot be replaced", to);
        folders_remove_empty(install, name);
    }
    if (link_reads(work_path(from, install, "current", ""), "new"))
        rename(work_path(from, install, "installed-new", ""),
               work_path(to, install, "installed", ""));
    if (install->changes.count)
        syncfs(install->lock_fd);
    static const char *const parts[] = {"changes",       "current", "link",
                                        "installed-new", "old",     "new"};
    for (size_t i = 0; i < LENGTH(parts); i++)
        folder_remove(work_path(from, install, parts[i], ""));
    install->changes.count = 0;
    install->switched = false;
    return true;
}

static bool install_lock(struct install *install, struct error *error)
{
    char path[PATH_MAX];
    struct stat status;
    if (!folder_make_parents(home_path(path, install, ""), 0755) || stat(path, &status) < 0)
        return error_set_errno(error, errno, "%s: cannot be made", install->folder);
    install->folder_mode = (status.st_mode & 02777) | 0755;
    install->file_mode = install->folder_mode & 0666;
    install->owner = status.st_uid;
    install->group = status.st_gid;
    if (!install_make_parents(install, work_path(path, install, "", "")) || access(path, W_OK) < 0)
        return error_set_errno(error, errno, "%s: cannot be written", install->folder);
    install->lock_fd = open(install->folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    return (install->lock_fd >= 0 && TEMP_FAILURE_RETRY(flock(install->lock_fd, LOCK_EX)) == 0) ||
           error_set_errno(error, errno, "%s: cannot be locked", install->folder);
}

struct install *install_create(const char *folder, struct error *error)
{
    struct install *install = memory_allocate(1, sizeof *install);
    path_format(install->folder, "%s", folder);
    install->lock_fd = -1;
    if (install_lock(install, error)) {
        char path[PATH_MAX];
        size_t size = 0;
        char *names =
            file_read(work_path(path, install, "changes", ""), SOURCE_LIST_BYTES, &size, error);
        for (const char *name = names; names && name < names + size; name += strlen(name) + 1)
            change_add(install, name);
        free(names);
        if (install_settle(install, error))
            return install;
    }
    file_close(&install->lock_fd);
    install_destroy(install);
    return NULL;
}

static int install_open_new(struct install *install, const char *name, struct error *error)
{
    char path[PATH_MAX];
    int fd = -1;
    if (install_make_parents(install, work_path(path, install, "new", name)))
        fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd >= 0 && fchmod(fd, install->file_mode) == 0) {
        install_share(install, path);
        change_add(install, name);
        return fd;
    }
    error_set_errno(error, errno, "%s/%s: cannot be written", install->folder, name);
    file_close(&fd);
    return -1;
}

static bool install_stage_file(struct install *install, const struct source_entry *entry,
                               const char *name, struct error *error)
{
    char path[PATH_MAX];
    if (!source_name_is_inside(name))
        return error_set(error,
                         "%s: lies outside the config's folder, so it cannot be installed with it; "
                         "move it into that folder",
                         entry->path);
    if (strcasecmp(name, "device.ini") == 0 || strncasecmp(name, WORK, strlen(WORK)) == 0)
        return error_set(error, "%s: has a name that belongs to the device; rename it",
                         entry->path);
    // One file can be listed under several paths.
    if (source_entry_verify(entry, home_path(path, install, name), -1, error) ||
        source_entry_verify(entry, work_path(path, install, "new", name), -1, error))
        return true;
    int fd = install_open_new(install, name, error);
    bool copied = fd >= 0 && source_entry_verify(entry, entry->path, fd, error);
    file_close(&fd);
    return copied;
}

static bool install_stage_config(struct install *install, const struct source_entry *first,
                                 const char *config, struct error *error)
{
    if (first->kind == SOURCE_FOLDER) {
        change_add(install, config);
        return true;
    }
    if (!source_name_is_model(first->name))
        return install_stage_file(install, first, config, error);
    if (strpbrk(first->name, "\"\\\r\n"))
        return error_set(error, "%s: has a name that a config cannot hold; rename it", first->path);
    int fd = install_open_new(install, config, error);
    bool written =
        fd >= 0 && (dprintf(fd, "[object]\nmodel = \"%s\"\nspin = 20\n", first->name) > 0 ||
                    error_set_errno(error, errno, "%s: cannot be written", install->folder));
    file_close(&fd);
    return written && install_stage_file(install, first, first->name, error);
}

static bool list_names(const struct source_list *list, const char *name)
{
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(list->entries[i].name, name) == 0)
            return true;
    return false;
}

static void install_drop_unnamed(struct install *install, const struct source_list *list,
                                 const char *config)
{
    char path[PATH_MAX];
    struct source_list before;
    struct error error;
    source_list_read(&before, work_path(path, install, "installed", ""), &error);
    for (size_t i = 0; i < before.count; i++) {
        const struct source_entry *entry = &before.entries[i];
        if (!list_names(list, entry->name) && strcmp(entry->name, config) != 0 &&
            source_entry_verify(entry, home_path(path, install, entry->name), -1, &error))
            change_add(install, entry->name);
    }
    source_list_finish(&before);
}

// Only what a change has brought is noted, so a file that was put there by hand is never removed.
static bool install_note_files(const struct install *install, const struct source_list *list,
                               struct error *error)
{
    char path[PATH_MAX];
    struct source_list before;
    source_list_read(&before, work_path(path, install, "installed", ""), error);
    int fd = open(work_path(path, install, "installed-new", ""),
                  O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0644);
    bool written = fd >= 0 && fchmod(fd, install->file_mode) == 0 && source_list_write_header(fd);
    for (size_t i = 0; written && i < list->count; i++) {
        struct source_entry entry = list->entries[i];
        entry.parent = 0;
        if (entry.kind == SOURCE_FILE && *entry.name != '/' &&
            (list_names(&before, entry.name) ||
             access(work_path(path, install, "new", entry.name), F_OK) == 0))
            written = source_list_write_entry(fd, &entry);
    }
    if (!written)
        error_set_errno(error, errno, "%s: cannot be written", install->folder);
    file_close(&fd);
    source_list_finish(&before);
    return written;
}

bool install_stage(struct install *install, const struct source_list *list, const char *config,
                   struct error *error)
{
    bool staged = install_stage_config(install, &list->entries[0], config, error);
    for (size_t i = 1; staged && i < list->count; i++) {
        const struct source_entry *entry = &list->entries[i];
        if (entry->kind == SOURCE_FILE && *entry->name != '/')
            staged = install_stage_file(install, entry, entry->name, error);
    }
    if (staged)
        install_drop_unnamed(install, list, config);
    return staged && install_note_files(install, list, error);
}

// A link on the way would lead the change out of the folder.
static bool name_is_plain(const struct install *install, const char *name, struct error *error)
{
    char path[PATH_MAX];
    struct stat status;
    if (lstat(home_path(path, install, name), &status) == 0 && S_ISDIR(status.st_mode))
        return error_set(error, "%s: is a folder, where a file is to be installed", path);
    for (char *slash; (slash = strrchr(path, '/')) > path + strlen(install->folder);) {
        *slash = '\0';
        if (lstat(path, &status) == 0 && !S_ISDIR(status.st_mode))
            return error_set(error, "%s: is a link or a file, where a folder is needed", path);
    }
    return true;
}

// Turns the installed name into a link by way of `current`, with the file in old/.
static bool install_divert(const struct install *install, const char *name)
{
    char home[PATH_MAX];
    char old[PATH_MAX];
    char text[PATH_MAX];
    char target[PATH_MAX];
    struct stat status;
    link_text(text, name);
    if (!install_make_parents(install, work_path(old, install, "old", name)) ||
        !install_make_parents(install, home_path(home, install, name)))
        return false;
    if (lstat(home, &status) < 0)
        return symlink(text, home) == 0;
    if (link_reads(home, text))
        return true;
    // A relative link would lead elsewhere from old/.
    if (S_ISLNK(status.st_mode))
        return (!realpath(home, target) || symlink(target, old) == 0) &&
               link_replace(install, home, text);
    // A hard link is not allowed to another's file, and an exchange not on every file system.
    if (link(home, old) == 0)
        return link_replace(install, home, text);
    return symlink(text, old) == 0 &&
           renameat2(AT_FDCWD, old, AT_FDCWD, home, RENAME_EXCHANGE) == 0;
}

bool install_switch(struct install *install, struct error *error)
{
    char path[PATH_MAX];
    for (const char *name = NULL; (name = change_next(install, name));)
        if (!name_is_plain(install, name, error))
            return false;
    if (!install->changes.count)
        return true;
    if (!link_replace(install, work_path(path, install, "current", ""), "old"))
        return error_set_errno(error, errno, "%s: cannot take a link", install->folder);
    if (!file_replace(work_path(path, install, "changes", ""), install->changes.items,
                      install->changes.count, install->file_mode, error))
        return false;
    for (const char *name = NULL; (name = change_next(install, name));)
        if (!install_divert(install, name))
            return error_set_errno(error, errno, "%s/%s: cannot be replaced", install->folder,
                                   name);
    install->switched = syncfs(install->lock_fd) == 0 &&
                        link_replace(install, work_path(path, install, "current", ""), "new");
    return install->switched
               ? file_sync_folder(path, error)
               : error_set_errno(error, errno, "%s: cannot be written", install->folder);
}

bool install_keep(struct install *install, struct error *error)
{
    install->switched = false;
    return install_settle(install, error);
}

void install_destroy(struct install *install)
{
    if (!install)
        return;
    char path[PATH_MAX];
    struct error error;
    if (install->switched && link_replace(install, work_path(path, install, "current", ""), "old"))
        file_sync_folder(path, &error);
    if (install->lock_fd >= 0)
        install_settle(install, &error);
    file_close(&install->lock_fd);
    free(install->changes.items);
    free(install);
}
