// Between the AFL++ plug-in and its helper, `diverge internal breed`, whose standard input is a
// socket. A request is followed by the parent's text and the donor's; a reply is a uint32_t, and
// for a mutant that much text.
#pragma once

#include "support/sockets.h"

#include <stdint.h>

#define EXECUTABLE_VARIABLE "DIVERGE_EXECUTABLE"

// As a parent, this asks for a generated program. It is the first input of an empty queue.
#define NO_PARENT "; no parent\n"

enum breed_question {
    ASK_FOR_MUTANT,
    ASK_FOR_COUNT, // How many mutants a parent is worth.
};

struct breed_request {
    enum breed_question question;
    uint32_t parent_size, donor_size;
};
