// Pass names as opt and llc spell them, and the shorter pipelines that triage tries.
#pragma once

#include <glib.h>
#include <stdbool.h>

#define ISEL_PASS "x86-isel"
#define DEBUGIFY "debugify"

enum { EVERY_PASS = G_MAXINT - 1 }; // LLVM reads G_MAXINT as "do not bisect".

// The name that opt or llc has for a pass. Older LLVMs log a class name or a description instead.
char *pass_name(const char *logged);

// The last pass that ran according to an -opt-bisect-limit log: its number, or 0 if none did.
unsigned last_bisected_pass(const char *log, char **name);

// Pipelines that run only this pass, plainest first: with no parameters, as the default pipelines
// spell it, and as `pipeline` does.
GPtrArray *single_pass_pipelines(const char *pass, const char *pipeline);

// The pipelines that lack one element of `pipeline`, at any depth, outermost first.
GPtrArray *shorter_pipelines(const char *pipeline);

// "none" if nothing else is left.
char *without_debugify(const char *pipeline);

// The pass of a pipeline that names just one, or just one besides debugify; else NULL.
char *only_pass(const char *whole);
