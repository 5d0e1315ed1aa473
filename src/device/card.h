// What is on the card's FAT partition, as far as it was put there on purpose.
#pragma once

#include <sys/stat.h>

#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"

#define CARD_FOLDER "boot"
#define CARD_CONTENT CARD_FOLDER "/vitrine"

struct card_entry {
    char *name; // within the content folder
    struct stat status;
};

struct card {
    ARRAY(struct card_entry) entries; // a folder comes before what it holds
    struct hash content;              // changes when the entries or their bytes do
    struct hash whole;                // also when the settings or a misplaced file do
};

// Lists the content, without laptops' litter and the unedited sample, and gives a notice for each
// file that has the wrong name or place.
bool card_init(struct card *card, struct error *error);
void card_finish(struct card *card);
