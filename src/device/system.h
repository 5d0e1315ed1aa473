// Turns the card's device.ini and authorized_keys into what the system's services read.
#pragma once

// Whatever is wrong becomes a notice, and the rest is still applied.
void system_configure(void);
