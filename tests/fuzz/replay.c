// Gives a fuzz target the files on the command line, and cut-off copies of each, with no libFuzzer.
#include "../unit/unit.h"

#include <stdlib.h>

#include "base/file.h"
#include "base/memory.h"
#include "fuzz.h"

enum {
    CUTS = 8,
};

static void replay(void **path)
{
    size_t size;
    char *data = file_read(*path, 1 << 20, &size, &(struct error){0});
    assert_non_null(data);
    for (size_t part = 1; part <= CUTS; part++) {
        // A block of just that size lets the sanitizer see a read past its end.
        uint8_t *input = memory_copy(data, size * part / CUTS, 1);
        assert_int_equal(LLVMFuzzerTestOneInput(input, size * part / CUTS), 0);
        free(input);
    }
    free(data);
}

int main(int argc, char **argv)
{
    struct CMUnitTest tests[argc - 1];
    for (int i = 1; i < argc; i++)
        tests[i - 1] = (struct CMUnitTest){argv[i], replay, .initial_state = argv[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
