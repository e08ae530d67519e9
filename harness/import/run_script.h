// The commands in the `; RUN:` lines of a test, as lit would see them. Nothing is ever executed.
#pragma once

#include <glib.h>
#include <stdbool.h>

struct run_command {
    unsigned line; // Where its RUN line starts.
    GStrv words;   // From the tool on, without `not`, `env` or `timeout`. Never empty.
    bool is_piped; // It reads what the command before it writes.
    bool must_fail;
    bool is_garbled; // Its quotes do not match, so the words are a guess.
};

// struct run_command, in order.
GArray *run_script(GBytes *source);
