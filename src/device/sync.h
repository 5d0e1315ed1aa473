// Takes the card's content onto the data partition when, and only when, it has changed.
#pragma once

#include "device/card.h"

// A power cut or a failure leaves the old content or the new, whole. A card with no content
// replaces nothing.
bool sync_content(const struct card *card, struct error *error);

// Tells the daemon if this is the first boot since anything on the card was edited.
bool sync_mark_edited(const struct card *card, struct error *error);
