// The names that sources get, the list that they are written to, and the loader's time limit.
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "daemon/content/loading.h"
#include "load/sources.h"
#include "unit.h"

static void test_names_are_relative_to_the_first_source(void **state)
{
    (void)state;
    static const struct {
        const char *from, *given, *path, *name;
        uint32_t parent;
    } rows[] = {
        {NULL, "/none/x/a.ini", "/none/x/a.ini", "a.ini", 0},
        {"/none/x/a.ini", ".\\m\\b.obj", "/none/x/./m/b.obj", "m/b.obj", 0},
        {"/none/x/./m/b.obj", "..//c.png", "/none/x/./m/..//c.png", "c.png", 1},
        {"/none/x/./m/b.obj", "../../../d", "/none/x/./m/../../../d", "../../d", 1},
        {"/none/x/a.ini", "/none/x/e.obj", "/none/x/e.obj", "/none/x/e.obj", 0},
        {"/none/x/e.obj", "f.mtl", "/none/x/f.mtl", "/none/x/f.mtl", 4},
        {"/none/x/a.ini", " %41\n\t\xff", "/none/x/ %41\n\t\xff", " %41\n\t\xff", 0},
    };
    struct error error;
    int fd = memfd_create("list", 0);
    struct sources *sources = sources_create(fd, NULL, &error);
    for (size_t i = 0; i < 2 * LENGTH(rows); i++) {
        struct source source;
        size_t row = i % LENGTH(rows);
        assert_false(sources_read(sources, rows[row].from, rows[row].given, 1, &source, &error));
        assert_int_equal(error.code, ENOENT);
    }
    sources_destroy(sources);
    assert_true(file_write_all(fd, "file 00", 7));

    struct source_list list;
    assert_true(source_list_read_fd(&list, fd, &error));
    assert_int_equal(list.count, LENGTH(rows));
    for (size_t i = 0; i < LENGTH(rows); i++) {
        assert_int_equal(list.entries[i].kind, SOURCE_MISSING);
        assert_string_equal(list.entries[i].path, rows[i].path);
        assert_string_equal(list.entries[i].name, rows[i].name);
        assert_int_equal(list.entries[i].parent, rows[i].parent);
    }
    source_list_finish(&list);
    close(fd);
}

// A loader that never ends.
pid_t __wrap_show_request_start(const struct show_request *request, int show_fd, int messages_fd,
                                int sources_fd, struct error *error)
{
    (void)request, (void)show_fd, (void)messages_fd, (void)sources_fd, (void)error;
    pid_t pid = fork();
    if (pid == 0)
        _exit(pause());
    return pid;
}

static void test_a_loader_that_hangs_is_ended(void **state)
{
    (void)state;
    struct loading loading = {
        .request.path = "a.ini", .cache = "/proc", .cancel_fd = -1, .patience_ms = 32};
    assert_null(loading_run(&loading));
    assert_int_equal(loading.messages.code, ETIMEDOUT);
    assert_non_null(strstr(loading.messages.text, "a.ini: one file took over"));
    source_list_finish(&loading.list);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_names_are_relative_to_the_first_source),
        cmocka_unit_test(test_a_loader_that_hangs_is_ended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
