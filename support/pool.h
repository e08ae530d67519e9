// Runs jobs in forked children, several at a time.
#pragma once

#include "support/child.h"

typedef void pool_work(void *context, unsigned job, GString *reply);

// Called in the parent, in job order. Returning false cancels the jobs that are left.
typedef bool pool_done(void *context, unsigned job, const struct child_result *result);

// Runs jobs 0 to count - 1, each in its own child.
void pool_run(unsigned count, unsigned parallel, unsigned cpu_seconds, pool_work *work,
              pool_done *done, void *context);
