// What `vitrine push` and `vitrine receive` say to each other through ssh's input and output.
//
//   push:     EXCHANGE_OFFER, the size of a source list, a newline, and that list
//   receive:  EXCHANGE_WANT, a 0 or 1 for each entry, and a newline
//   push:     the bytes of the files that are wanted, in the list's order
//   receive:  what `vitrine apply` prints, and its exit status
//
// The receiver starts with EXCHANGE_GREETING, and all before it is the login's own chatter.
#pragma once

#define EXCHANGE_COMMAND "vitrine receive"
#define EXCHANGE_GREETING "vitrine-receive 1\n"
#define EXCHANGE_OFFER "vitrine-push 1 "
#define EXCHANGE_WANT "want "
