// The reach that a reproducer records about itself, and the C program beside it.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Ranks a file that fails on the loaded LLVM. Its `; reach:` line keeps the widest rank that any
// LLVM has given it. For NAME.ll, the C program is NAME.c. Sets *summary to one line.
bool suite_rank(const char *path, char **summary, GError **error);

// Gives the copy of a reproducer the C program that the original has, if any.
bool copy_c_program(const char *original, const char *copy, GError **error);
