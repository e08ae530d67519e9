// Makes a driver print only values that are defined. Each value is first computed without being
// printed; the interpreter's trace then says which were ever poison, uninitialized, or dependent on
// an address.
#pragma once

#include "harness/import/driver/driver_context.h"

typedef struct observer observer;

observer *observer_new(driver_context *ctx);

// Starts a site: what is watched from now on gets printed just before `position`, after `title`.
void watch_at(observer *watcher, LLVMValueRef position, const char *title);

// The same in a loop: each line starts with the number `row`, an i64.
void watch_row_at(observer *watcher, LLVMValueRef position, LLVMValueRef row);

// At most `size` bytes from `base`, as far as they are alive. With `pointers`, also where the
// pointers stored there lead. A site's memory must be named before its values.
void watch_memory(observer *watcher, const char *label, LLVMValueRef base, uint64_t size,
                  bool pointers);

// A value of any type. A pointer shows as its offset into the site's memory, or as null.
void watch_value(observer *watcher, const char *label, LLVMValueRef value);

// Adds the printing and frees the observer. Where the run does not stay defined, it takes back all
// that it added and returns false.
bool observer_finish(observer *watcher);
