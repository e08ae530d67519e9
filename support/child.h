// Runs a function in a forked child, so that a crash in LLVM does not end the caller.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

// Runs in the child. What it appends to `reply` reaches the parent.
typedef void child_work(void *argument, GString *reply);

struct child_result {
    bool finished;   // The work returned, and `reply` is whole.
    bool timed_out;  // It used up its CPU time.
    int wait_status; // As from waitpid.
    GString *reply;
    GString *diagnostics; // The start of its standard output and error.
};

// The limit is CPU time, so a busy machine does not change the result.
struct child_result child_run(child_work *work, void *argument, unsigned cpu_seconds);
void child_result_clear(struct child_result *result);

// Has the kernel kill this process when its parent ends.
void die_with_parent(void);

// The CPU time of this process and of the children that it has waited for.
uint64_t cpu_microseconds_with_children(void);
double cpu_seconds_with_children(void);

// Adds to those the time of a child that has not ended, as another process keeps it up to date.
void count_living_child(const volatile uint64_t *microseconds);
// It has been waited for, and the kernel has given this much for it.
void forget_living_child(uint64_t microseconds);

// Raises SIGPROF each time that this process has used another `microseconds` of CPU time.
void set_cpu_timer(uint64_t microseconds);
