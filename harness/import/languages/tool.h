// Runs a front end: clang or rustc.
#pragma once

#include <glib.h>
#include <stdbool.h>

// The user's own options for each. They are in the environment so that a campaign's processes have
// them too.
#define CLANG_OPTIONS_VARIABLE "DIVERGE_CFLAGS"
#define RUSTC_OPTIONS_VARIABLE "DIVERGE_RUSTFLAGS"

// Splits the variable's value as a shell would, and adds the words.
bool add_user_options(GStrvBuilder *command, const char *variable, GError **error);

// Adds `path` to the command, runs it and returns what it prints. The error is its first own.
char *run_front_end(GStrvBuilder *command, const char *path, GError **error);
