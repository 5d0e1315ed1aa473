#include "daemon/content/guard.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <systemd/sd-id128.h>
#include <unistd.h>

#include "base/clock.h"
#include "base/file.h"
#include "base/folder.h"
#include "base/log.h"
#include "base/memory.h"

struct suspect {
    struct hash revision;
    uint64_t deaths;
};

// As it lies in the runtime folder. It means nothing after the boot that wrote it.
struct tally {
    sd_id128_t boot;
    struct suspect suspects[4]; // the latest first
    uint64_t blamed;            // whether the first suspect is running
    int64_t since;
};

struct guard {
    char marks[PATH_MAX]; // a folder with an empty file for each revision that is set aside
    int fd;
    struct tally tally;
};

// The release is in the name, because an upgrade may well draw the scene.
static char *mark_path(char path[PATH_MAX], const struct guard *guard, struct hash revision)
{
    char text[HASH_TEXT_SIZE];
    hash_format(revision, text);
    return path_format(path, "%s/%s-" VITRINE_VERSION, guard->marks, text);
}

static void guard_save(const struct guard *guard)
{
    if (guard->fd >= 0 && pwrite(guard->fd, &guard->tally, sizeof guard->tally, 0) < 0)
        log_debug("cannot note which scene is running: %m");
}

static void guard_count_death(struct guard *guard)
{
    struct tally *tally = &guard->tally;
    struct suspect *suspect = &tally->suspects[0];
    tally->blamed = false;
    if (clock_now() - tally->since > GUARD_LIFE_SECONDS * SECOND)
        suspect->deaths = 0;
    if (++suspect->deaths < GUARD_DEATHS)
        return;
    suspect->deaths = 0;
    // Where even the built-in scene keeps dying, the scenes before it were not at fault.
    if (hash_equal(suspect->revision, (struct hash){0})) {
        folder_remove(guard->marks);
        return;
    }
    char path[PATH_MAX];
    struct error error;
    folder_make_parents(mark_path(path, guard, suspect->revision), 0755);
    if (!file_replace(path, "", 0, 0644, &error))
        log_warning("%s", error.text);
}

struct guard *guard_create(const char *runtime)
{
    struct guard *guard = calloc(1, sizeof *guard);
    if (!guard)
        return NULL;
    path_format(guard->marks, "%s/set-aside", runtime);
    char path[PATH_MAX];
    folder_make_parents(path_format(path, "%s/deaths", runtime), 0755);
    guard->fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, 0644);
    // A second daemon must not take the first one's scene for dead.
    if (guard->fd >= 0 && flock(guard->fd, LOCK_EX | LOCK_NB) < 0)
        file_close(&guard->fd);

    sd_id128_t boot = {0};
    sd_id128_get_boot(&boot);
    struct tally *tally = &guard->tally;
    if (read(guard->fd, tally, sizeof *tally) != sizeof *tally ||
        !sd_id128_equal(tally->boot, boot)) {
        *tally = (struct tally){.boot = boot};
        if (guard->fd >= 0)
            folder_remove(guard->marks);
    }
    if (tally->blamed)
        guard_count_death(guard);
    guard_save(guard);
    return guard;
}

void guard_destroy(struct guard *guard)
{
    if (!guard)
        return;
    if (guard->tally.blamed)
        guard->tally.suspects[0].deaths = 0;
    guard->tally.blamed = false;
    guard_save(guard);
    file_close(&guard->fd);
    free(guard);
}

void guard_blame(struct guard *guard, const struct hash *revision)
{
    struct tally *tally = &guard->tally;
    if (revision && tally->blamed && hash_equal(tally->suspects[0].revision, *revision))
        return;
    tally->blamed = revision != NULL;
    tally->since = clock_now();
    if (revision) {
        struct suspect suspect = {*revision, 0};
        size_t place = 0;
        while (place + 1 < LENGTH(tally->suspects) &&
               !hash_equal(tally->suspects[place].revision, *revision))
            place++;
        if (hash_equal(tally->suspects[place].revision, *revision))
            suspect = tally->suspects[place];
        memmove(tally->suspects + 1, tally->suspects, place * sizeof suspect);
        tally->suspects[0] = suspect;
    }
    guard_save(guard);
}

bool guard_is_aside(const struct guard *guard, struct hash revision)
{
    char path[PATH_MAX];
    return access(mark_path(path, guard, revision), F_OK) == 0;
}

void guard_pardon(const struct guard *guard, struct hash revision)
{
    char path[PATH_MAX];
    unlink(mark_path(path, guard, revision));
}
