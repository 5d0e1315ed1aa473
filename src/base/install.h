// Replaces several files in a folder as one change, which can be undone until it is kept. A reader,
// or a power cut, finds all of the old files or all of the new. Afterwards they are plain files.
#pragma once

#include "base/source_list.h"

// Waits for any other change to `folder`, and tidies up after one that was cut short.
struct install *install_create(const char *folder, struct error *error);

// Copies in the files of `list` that lie in its own folder and differ from those installed, with
// the first under the name `config`. A file named by an absolute path stays where it is. One that
// lies above the config, or is called device.ini, is refused. Files that an earlier change brought
// and this one does not name go with it, unless they have been edited.
// A model gets a config that names it; a folder of models takes the config away.
bool install_stage(struct install *install, const struct source_list *list, const char *config,
                   struct error *error);

// Makes the staged files the ones that readers see.
bool install_switch(struct install *install, struct error *error);

// Makes the switch final.
bool install_keep(struct install *install, struct error *error);

// Undoes whatever was not kept.
void install_destroy(struct install *install);
