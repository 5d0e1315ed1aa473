// A change that is killed at any step leaves all of the old files or all of the new.
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/folder.h"
#include "base/install.h"
#include "base/memory.h"
#include "load/sources.h"
#include "unit.h"

enum {
    KILLED = 9
};

static const char *const names[] = {"vitrine.ini", "a/b/changed", "same", "gone", "a/new/added"};
static const char *const old_files[] = {"1", "2", "3", "4", NULL};
static const char *const new_files[] = {"5", "6", "3", NULL, "7"};

static char home[PATH_MAX];
static unsigned steps_left; // 0 for no end
static bool links_forbidden;

static void step(void)
{
    if (steps_left && --steps_left == 0)
        _exit(KILLED);
}

int __real_rename(const char *from, const char *to);
int __real_symlink(const char *text, const char *path);
int __real_link(const char *from, const char *to);
int __real_unlink(const char *path);
int __real_remove(const char *path);

int __wrap_rename(const char *from, const char *to)
{
    return step(), __real_rename(from, to);
}

int __wrap_symlink(const char *text, const char *path)
{
    int result = __real_symlink(text, path);
    return step(), result;
}

int __wrap_link(const char *from, const char *to)
{
    return step(), links_forbidden ? -1 : __real_link(from, to);
}

int __wrap_unlink(const char *path)
{
    return step(), __real_unlink(path);
}

int __wrap_remove(const char *path)
{
    return step(), __real_remove(path);
}

// No power is cut here, and other programs' writes would have to be waited for.
int __wrap_syncfs(int fd)
{
    return fd < 0;
}

int __wrap_fsync(int fd)
{
    return fd < 0;
}

static struct source_list files_save(const char *folder, const char *const *files)
{
    char config[PATH_MAX];
    char path[PATH_MAX];
    struct error error;
    int fd = open(home, O_TMPFILE | O_RDWR, 0600);
    struct sources *sources = sources_create(fd, NULL, &error);
    path_format(config, "%s/%s/%s", home, folder, names[0]);
    for (size_t i = 0; i < LENGTH(names); i++) {
        struct source source;
        if (!files[i])
            continue;
        assert_true(
            folder_make_parents(path_format(path, "%s/%s/%s", home, folder, names[i]), 0755));
        assert_true(file_replace(path, files[i], 1, 0644, &error));
        assert_true(
            sources_read(sources, i ? config : NULL, i ? names[i] : config, 1, &source, &error));
        source_finish(&source);
    }
    sources_destroy(sources);
    struct source_list list;
    assert_true(source_list_read_fd(&list, fd, &error));
    close(fd);
    return list;
}

static bool folder_holds(const char *folder, const char *const *files, bool plain)
{
    bool holds = true;
    for (size_t i = 0; i < LENGTH(names); i++) {
        char path[PATH_MAX];
        struct error error;
        struct stat status;
        size_t size;
        char *data = file_read(path_format(path, "%s/%s", folder, names[i]), 1, &size, &error);
        holds &= data && files[i] ? strcmp(data, files[i]) == 0 : !data && !files[i];
        holds &= !plain || lstat(path, &status) < 0 || S_ISREG(status.st_mode);
        free(data);
    }
    return holds;
}

static bool change(const char *folder, const struct source_list *list, bool keep)
{
    struct error error;
    struct install *install = install_create(folder, &error);
    bool done = install && install_stage(install, list, names[0], &error) &&
                install_switch(install, &error) &&
                folder_holds(folder, new_files, false) >= !keep &&
                (!keep || install_keep(install, &error));
    install_destroy(install);
    return done;
}

// Returns whether it was killed before its end.
static bool change_for(unsigned steps, const char *folder, const struct source_list *list,
                       bool keep)
{
    pid_t pid = fork();
    if (pid == 0) {
        steps_left = steps;
        _exit(!change(folder, list, keep));
    }
    int status = 0;
    assert_int_equal(waitpid(pid, &status, 0), pid);
    assert_true(WIFEXITED(status) && WEXITSTATUS(status) != 1);
    return WEXITSTATUS(status) == KILLED;
}

static void kill_at_each_step(bool keep)
{
    char folder[PATH_MAX];
    struct error error;
    assert_non_null(mkdtemp(path_format(home, "%s/install-XXXXXX", P_tmpdir)));
    path_format(folder, "%s/etc", home);
    struct source_list old_list = files_save("old", old_files);
    struct source_list new_list = files_save("new", new_files);
    unsigned times_new = 0;
    for (unsigned steps = 1, killed = true; killed; steps++) {
        folder_remove(folder);
        assert_true(change(folder, &old_list, true));
        killed = change_for(steps, folder, &new_list, keep);
        bool is_new = folder_holds(folder, new_files, !killed);
        assert_true(is_new || folder_holds(folder, old_files, !killed));
        assert_true(killed || is_new == keep);
        times_new += killed && is_new;

        install_destroy(install_create(folder, &error));
        assert_true(folder_holds(folder, is_new ? new_files : old_files, true));
    }
    assert_true(times_new > 0);
    source_list_finish(&old_list);
    source_list_finish(&new_list);
    folder_remove(home);
}

static void test_keeping(void **state)
{
    (void)state;
    kill_at_each_step(true);
}

static void test_undoing_without_hard_links(void **state)
{
    (void)state;
    links_forbidden = true;
    kill_at_each_step(false);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_keeping),
        cmocka_unit_test(test_undoing_without_hard_links),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
