// vitrine-device ROOT: at boot, applies what is on the card to the system at ROOT.
// Every path in this program is relative to ROOT.

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/log.h"
#include "device/notice.h"
#include "device/sync.h"
#include "device/system.h"

int main(int count, char **arguments)
{
    if (count != 2) {
        fputs("Usage: vitrine-device ROOT\nA Vitrine card runs this at boot.\n", stderr);
        return 2;
    }
    if (chdir(arguments[1]) < 0) {
        log_error("cannot open %s: %s", arguments[1], strerror(errno));
        return 1;
    }
    umask(022);
    system_configure();

    struct card card;
    struct error error;
    if (!card_init(&card, &error) || !sync_content(&card, &error))
        notice_add("%s", error.text);
    if (!sync_mark_edited(&card, &error))
        notice_add("%s", error.text);
    card_finish(&card);
    return 0;
}
