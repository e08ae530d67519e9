// The part of report.md that names the culprits.
#pragma once

#include <glib.h>

// Nothing where there are none. Each place is as in struct finding.
void append_culprits(GString *report, const char *const *culprits, const char *const *places,
                     unsigned count);

// A report with that part replaced, or added before its table of versions.
char *with_culprits(const char *report, const GPtrArray *culprits, const GPtrArray *places);
