// The parent's part of a check. It works out the verdict from the child's report and from how the
// child ended.
#pragma once

#include "oracles/check/child_report.h"
#include "oracles/check/process.h"
#include "oracles/check/stages.h"

struct remains {
    struct child_report report;
    const struct capture *capture;
    struct child_end end;
    const char *running_passes; // What LLVM printed about them after a crash.
};

// `result` already has its configuration and diagnostics, and empty behaviours.
void judge(const struct job *job, const struct remains *remains, check_result *result);
