// The table of findings in the HTML report.
#pragma once

#include "support/files.h"

// Appends the page's table of buckets, each row of which opens to its details.
void append_bucket_rows(GString *out, const char *campaign, const GPtrArray *buckets);
