// Puts a process's memory back as it was, in a small part of the time that a fork and an exit take.
// The stack is left alone, and so is all that the kernel keeps: files, signal handlers and timers.
#pragma once

#include <stdbool.h>

// Notes what is mapped, which needs /proc. The heap must not grow from here until snapshot_take,
// and is saved only below `heap_used`. False where there is too much memory for a snapshot to pay.
bool snapshot_prepare(const void *heap_used);

void snapshot_take(void);

// Calls `work`, which must end in snapshot_exit or end the process. Returns the former's status.
int snapshot_run(void (*work)(void *context), void *context);

// Outside snapshot_run this is _exit.
_Noreturn void snapshot_exit(int status);

// Also unmaps whatever has been mapped since. False, with nothing done, if the heap has grown.
bool snapshot_restore(void);
