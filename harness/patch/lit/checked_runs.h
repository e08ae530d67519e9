// The RUN lines of a test that end in FileCheck, and what given tools print under them.
#pragma once

#include <glib.h>
#include <stdbool.h>

struct checked_run {
    unsigned line;
    GPtrArray *commands; // GStrv: those that feed FileCheck, in order. Never empty.
    GStrv prefixes;
    bool is_llc; // The last command is llc.
};

// struct checked_run.
GArray *checked_runs(GBytes *test);

// What FileCheck would be given for `module`. NULL if a tool is NULL or fails, or if the line
// needs more than opt and llc and their options: a test never chooses a program, plugin or file.
char *run_output(const struct checked_run *run, const char *module, const char *opt,
                 const char *llc);
