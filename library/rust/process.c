// What Rust's standard library asks of the system, answered for a process with one thread, no
// signals and no entropy. A C program that calls these gets no such answers.
#include "library/c/errors.h"
#include "library/runtime.h"

enum { PAGE_SIZE = 4096, IGNORED = 1, SIGNAL_ACTION_SIZE = 152 };

// The standard descriptors are open.
static int poll_descriptors(UNUSED void *descriptors, UNUSED size_t count, UNUSED int timeout) {
    return 0;
}
EXPORT_IN(rust, poll_descriptors, "poll");

static size_t set_signal_handler(UNUSED int signal, UNUSED size_t handler) {
    return IGNORED;
}
EXPORT_IN(rust, set_signal_handler, "signal");

// Where a signal has a handler already, the standard library adds none for stack overflows.
static int set_signal_action(UNUSED int signal, UNUSED const void *action, size_t *old_action) {
    if (old_action)
        *(size_t *)memset(old_action, 0, SIGNAL_ACTION_SIZE) = IGNORED;
    return 0;
}
EXPORT_IN(rust, set_signal_action, "sigaction");

// The page size is all that it asks for before main.
static long system_setting(UNUSED int name) {
    return PAGE_SIZE;
}
EXPORT_IN(rust, system_setting, "sysconf");

static size_t own_thread(void) {
    return 1;
}
EXPORT_IN(rust, own_thread, "pthread_self");

static int own_thread_number(void) {
    return 1;
}
EXPORT_IN(rust, own_thread_number, "gettid");

static int describe_thread(UNUSED size_t thread, UNUSED void *attributes) {
    return ERROR_INVALID;
}
EXPORT_IN(rust, describe_thread, "pthread_getattr_np");

static int use_thread_attributes(UNUSED void *attributes) {
    return 0;
}
EXPORT_IN(rust, use_thread_attributes, "pthread_attr_init pthread_attr_destroy");

// For the keys of a HashMap, which then lists its entries in the same order on each run.
static long fill_with_random_bytes(void *bytes, size_t size, UNUSED unsigned flags) {
    memset(bytes, 0, size);
    return (long)size;
}
EXPORT_IN(rust, fill_with_random_bytes, "getrandom");
