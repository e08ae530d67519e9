// Extracts from a failure of LLVM what identifies it: its message, stack and pass. Also recognizes
// the messages that are deliberate refusals.
#pragma once

#include "oracles/check/child_report.h"

// The first line, without the names, numbers and addresses that differ from case to case.
char *general_message(const char *message);

// A general message ends where LLVM names the function, which may be in mid-sentence. This adds the
// rest from the check's `reason`, which may be NULL.
char *whole_message(const char *message, const char *reason);

// Whether the message is one with which LLVM turns down input that it does not support.
bool is_deliberate_refusal(const char *message);

// Appends the names of the crash's innermost functions in libLLVM.
void name_frames(const struct crash *crash, GPtrArray *names);

// The innermost pass in LLVM's list of running passes, else in the stack; else NULL.
char *running_pass(const char *list, const GPtrArray *stack);

// From what the machine verifier printed: its first complaint, and the pass that it followed.
// Either may be NULL.
char *machine_code_error(const char *diagnostics);
char *machine_code_pass(const char *diagnostics);

// The line of `source` that holds what a verifier message quotes; 0 where none clearly does.
unsigned quoted_line(GBytes *source, const char *message);
