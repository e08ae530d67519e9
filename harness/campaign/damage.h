// Reports the damaged or unreadable files of a campaign folder, which other code silently skips. It
// needs no LLVM, and the campaign may be running.
#pragma once

#include <glib.h>
#include <stdbool.h>

// Prints on standard error what is damaged and how to recover. Returns whether anything is.
bool campaign_report_damage(const char *folder);

// The same for its findings alone.
bool campaign_report_damaged_findings(const char *folder);

// The paths of the corpus's cases that are empty, cut short or unreadable: a set of strings.
GHashTable *damaged_corpus_files(const char *folder);
