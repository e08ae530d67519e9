// A process with one thread and an empty environment.
#include "library/c/process.h"

#include "library/c/errors.h"

static char is_single_threaded = true;
EXPORT(is_single_threaded, "__libc_single_threaded");

static char *find_variable(UNUSED const char *name) {
    return NULL;
}
EXPORT(find_variable, "getenv secure_getenv");

static struct thread_destructor {
    void (*function)(void *);
    void *argument;
    struct thread_destructor *next;
} * thread_destructors;

static void end_thread(void) {
    for (struct thread_destructor *last; (last = thread_destructors); free(last)) {
        thread_destructors = last->next;
        last->function(last->argument);
    }
}

static int at_thread_exit(void (*function)(void *), void *argument, UNUSED void *owner) {
    struct thread_destructor *added = malloc(sizeof *added);
    *added = (struct thread_destructor){function, argument, thread_destructors};
    thread_destructors = added;
    return atexit(end_thread);
}
EXPORT(at_thread_exit, "__cxa_thread_atexit __cxa_thread_atexit_impl");

// Thread-local objects are destroyed before any static one, so `end_thread` must stay the latest.
static int at_static_exit(void (*function)(void *), void *argument, void *owner) {
    return __cxa_atexit(function, argument, owner) | atexit(end_thread);
}
EXPORT_IN(thread, at_static_exit, "__cxa_atexit");

static int at_exit(void (*function)(void)) {
    return atexit(function) | atexit(end_thread);
}
EXPORT_IN(thread, at_exit, "atexit");

static int use_mutex(UNUSED void *mutex) {
    return 0;
}
EXPORT(use_mutex, "pthread_mutex_lock pthread_mutex_unlock pthread_mutex_destroy");

static int run_once(int *has_run, void (*function)(void)) {
    if (!*has_run)
        function();
    *has_run = true;
    return 0;
}
EXPORT(run_once, "pthread_once");

// std::call_once passes its function through these, and `run_pending_call` to pthread_once.
static _Thread_local void *pending_callable;
EXPORT(pending_callable, "_ZSt15__once_callable");
static _Thread_local void (*pending_call)(void);
EXPORT(pending_call, "_ZSt11__once_call");

static void run_pending_call(void) {
    pending_call();
}
EXPORT(run_pending_call, "__once_proxy");

static const char *set_locale(UNUSED int category, const char *name) {
    return !name || !*name || strcmp(name, "C") == 0 || strcmp(name, "POSIX") == 0 ? "C" : NULL;
}
EXPORT(set_locale, "setlocale");

void *allocate_aligned(size_t size, size_t alignment) {
    return aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
}

static int allocate_aligned_at(void **block, size_t alignment, size_t size) {
    if (alignment < sizeof(void *) || alignment & (alignment - 1))
        return ERROR_INVALID;
    *block = allocate_aligned(size, alignment);
    return 0;
}
EXPORT(allocate_aligned_at, "posix_memalign");
