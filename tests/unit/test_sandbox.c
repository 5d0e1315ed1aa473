// What the loader's process may still do once it is confined. Each try runs in a child.
#include "unit.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "load/sandbox.h"

static char path[] = "/tmp/vitrine-sandbox-XXXXXX";
static int inherited;

static bool refused(long result)
{
    return result < 0 && errno == EPERM;
}

static void expect_confined(bool (*holds)(void))
{
    pid_t child = fork();
    if (child == 0)
        _exit(sandbox_enter(STDERR_FILENO, &(struct error){0}) && holds() ? 0 : 1);
    int status = -1;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
}

static bool cannot_write(void)
{
    char other[sizeof path + 1];
    snprintf(other, sizeof other, "%s2", path);
    return write(inherited, "x", 1) < 0 && refused(open(path, O_WRONLY)) &&
           refused(open(path, O_RDWR)) && refused(open(path, O_RDONLY | O_TRUNC)) &&
           refused(open(other, O_RDONLY | O_CREAT, 0600)) && refused(truncate(path, 0)) &&
           refused(rename(path, other)) && refused(symlink(path, other)) &&
           refused(mkdir(other, 0700)) && refused(chmod(path, 0400)) && refused(unlink(path));
}

static bool has_no_network(void)
{
    return refused(socket(AF_INET, SOCK_STREAM, 0)) && refused(socket(AF_INET6, SOCK_DGRAM, 0)) &&
           refused(socket(AF_UNIX, SOCK_STREAM, 0));
}

static bool stays_in_its_place(void)
{
    struct rlimit limit;
    return refused(execl("/bin/false", "false", NULL)) && refused(kill(getppid(), 0)) &&
           getrlimit(RLIMIT_DATA, &limit) == 0 && refused(setrlimit(RLIMIT_DATA, &limit)) &&
           refused(setpriority(PRIO_PROCESS, 0, 19));
}

static void *read_file(void *text)
{
    return read(open(path, O_RDONLY), text, 4) == 4 ? text : NULL;
}

static bool reads_in_a_thread(void)
{
    char text[5] = "";
    pthread_t thread;
    return pthread_create(&thread, NULL, read_file, text) == 0 && pthread_join(thread, NULL) == 0 &&
           strcmp(text, "kept") == 0;
}

static void test_cannot_write(void **state)
{
    (void)state;
    expect_confined(cannot_write);
}

static void test_has_no_network(void **state)
{
    (void)state;
    expect_confined(has_no_network);
}

static void test_stays_in_its_place(void **state)
{
    (void)state;
    expect_confined(stays_in_its_place);
}

static void test_reads_in_a_thread(void **state)
{
    (void)state;
    expect_confined(reads_in_a_thread);
}

static int make_file(void **state)
{
    (void)state;
    inherited = mkstemp(path);
    return write(inherited, "kept", 4) != 4;
}

static int remove_file(void **state)
{
    (void)state;
    return unlink(path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_cannot_write),
        cmocka_unit_test(test_has_no_network),
        cmocka_unit_test(test_stays_in_its_place),
        cmocka_unit_test(test_reads_in_a_thread),
    };
    return cmocka_run_group_tests(tests, make_file, remove_file);
}
