// What a command that imports a tree tells its user: progress, and counts at the end.
#pragma once

#include <stdio.h>

#include "harness/import/import.h"

typedef struct tally {
    unsigned inputs, usable, invalid, retargeted, duplicates, cases;
    unsigned functions, functions_run;
    GHashTable *seen;   // The hashes of the cases so far.
    GPtrArray *reasons; // In order of first appearance.
    gint64 last_progress;
} tally;

tally *tally_new(void);
void tally_free(tally *counts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(tally, tally_free)

void tally_input(tally *counts, const char *name, const import_result *result);

// Counts a case. Returns its hash, or 0 if it is a duplicate.
guint64 tally_case(tally *counts, GBytes *source);

// On standard error: one line that updates on a terminal, and a line now and then in a log.
void tally_progress(tally *counts, const char *activity, unsigned done, unsigned count);

// The count for each reason, with an example.
void tally_print_reasons(const tally *counts, FILE *stream);

// A file name for a case that says where it came from.
char *case_file_name(const char *input, const char *function, guint64 hash);
