#include "oracles/native/execute.h"

#include "oracles/native/heap.h"
#include "oracles/native/symbols.h"
#include "oracles/runtime/runtime.h"
#include "support/child.h"
#include "support/snapshot.h"

#include <fenv.h>
#include <locale.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#define STACK_END ((char *)0x200080000000)
#define GIBIBYTE ((uint64_t)1 << 30)

enum {
    STACK_SPARE = 8 << 20,
    STACK_GROWTH = 4,      // Inlining can make frames larger than the interpreter reckons.
    ABOVE_STACK = 1 << 10, // A callee may read arguments that it was never passed.
    STACK_FILLED = 16 << 10,
    TICKS = 16,                 // The time limit is counted in this many.
    COLLECTOR_TICKS = 16 * 200, // Walking a deep stack takes time that no step accounts for.
};

// Switches to the stack, calls before_main for argv, fills the registers with `garbage`, calls
// main, and gives its result to after_main.
_Noreturn void enter_program(void *stack_top, void *main_function, uint64_t garbage,
                             char **(*before_main)(void), void (*after_main)(int));

struct exit_handler {
    void (*function)(void *);
    void *argument;
};

static struct run_plan run;
static GArray *exit_handlers;

static _Noreturn void interrupt(enum interruption interruption, const char *reason) {
    run.capture->interruption = interruption;
    g_strlcpy(run.capture->reason, reason, sizeof run.capture->reason);
    _exit(EXIT_FAILURE);
}

void program_out_of_memory(void) {
    interrupt(INTERRUPTED_BY_LIMIT, "the compiled code needs too much memory");
}

static void on_tick(G_GNUC_UNUSED int signal) {
    static unsigned own_ticks, collector_ticks;
    // Collections that the interpreter did not make are the program's own time.
    const bool is_due = dv_gc_running_collection && dv_gc_running_collection <= run.collections;
    if (!is_due && ++own_ticks == TICKS)
        interrupt(INTERRUPTED_BY_HANG, "it runs into a hang");
    if (is_due && ++collector_ticks == COLLECTOR_TICKS)
        interrupt(INTERRUPTED_BY_LIMIT, "the collections take too long");
}

// A program that prints far too much is wrong already, and most likely will not stop.
static ssize_t capture_output(G_GNUC_UNUSED void *cookie, const char *data, size_t size) {
    const size_t limit = MIN(run.expected_output_size, OUTPUT_LIMIT) + OUTPUT_SLACK;
    const size_t used = MIN(run.capture->output_size, limit), kept = MIN(size, limit - used);
    memcpy(run.capture->output + used, data, kept);
    run.capture->output_size = used + kept;
    if (kept < size)
        interrupt(INTERRUPTED_BY_HANG, "it prints far more than it should, and was stopped");
    return (ssize_t)size;
}

const unsigned char *dv_host_section(const char *name, size_t *size) {
    GBytes *section = g_hash_table_lookup(run.image.sections, name);
    *size = 0;
    return section ? g_bytes_get_data(section, size) : NULL;
}

void *dv_host_symbol(const char *name) {
    void *own = g_hash_table_lookup(run.image.functions, name);
    return own ? own : runtime_function(name);
}

void dv_host_give_up(const char *reason) {
    interrupt(INTERRUPTED_BY_RUNTIME, reason);
}

// LLVM promises to report only values of up to 64 bits, and takes a reference for a base pointer.
static bool is_promised(const struct deopt_value *expected) {
    if (expected->kind != DEOPT_REFERENCE)
        return expected->kind == DEOPT_BITS && expected->bits <= 64;
    const struct dv_object *object = dv_gc_object(expected->object);
    return object && (uint64_t)expected->offset <= object->size;
}

static struct deopt_value typed_like(const struct deopt_value *expected,
                                     const struct dv_deopt *deopt) {
    struct deopt_value value = {
        .occasion = deopt->occasion, .number = deopt->number, .kind = DEOPT_BITS, .bits = 64};
    uint64_t number;
    if (expected && (!deopt->size || !is_promised(expected))) {
        value.kind = DEOPT_ANY;
    } else if (expected && expected->kind == DEOPT_BITS) {
        value.bits = expected->bits;
    } else if (dv_gc_locate(deopt->value, &number)) {
        value.kind = DEOPT_REFERENCE;
        value.object = number;
        value.offset = (int64_t)(deopt->value - (uint64_t)dv_gc_object(number)->address);
    }
    memcpy(value.bytes, &deopt->value, sizeof deopt->value);
    return value;
}

// One value too many is enough to show.
void dv_host_deopt(const struct dv_deopt *deopt) {
    const GArray *expected = run.expected_deopt;
    const uint32_t index = run.capture->deopt_count;
    if (!expected || index > expected->len)
        return;
    run.capture->deopt[index] = typed_like(
        index < expected->len ? &g_array_index(expected, struct deopt_value, index) : NULL, deopt);
    run.capture->deopt_count = index + 1;
}

int program_cxa_atexit(void (*function)(void *), void *argument) {
    const struct exit_handler handler = {function, argument};
    g_array_append_val(exit_handlers, handler);
    return 0;
}

int program_atexit(void (*function)(void *)) {
    return program_cxa_atexit(function, NULL);
}

void program_exit_at_once(int status) {
    snapshot_exit(status);
}

void program_exit(int status) {
    while (exit_handlers->len || run.image.destructors->len) {
        struct exit_handler handler = {0};
        if (exit_handlers->len) {
            handler = g_array_index(exit_handlers, struct exit_handler, exit_handlers->len - 1);
            g_array_set_size(exit_handlers, exit_handlers->len - 1);
        } else {
            handler.function = g_ptr_array_remove_index(run.image.destructors, 0);
        }
        handler.function(handler.argument);
    }
    snapshot_exit(status);
}

static char **before_main(void) {
    static char name[] = "case";
    static char *arguments[] = {name, NULL};
    for (unsigned i = 0; i < run.image.constructors->len; i++)
        ((void (*)(void))run.image.constructors->pdata[i])();
    return arguments;
}

static void after_main(int status) {
    program_exit(run.main_returns_void ? 0 : status);
}

static char *make_stack(void) {
    if (run.stack_bytes > GIBIBYTE)
        program_out_of_memory();
    const size_t size = (MIN(STACK_GROWTH * run.stack_bytes, GIBIBYTE) + STACK_SPARE) & -4096;
    char *stack = mmap(STACK_END - size, size, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (stack == MAP_FAILED)
        program_out_of_memory();
    memset(stack + size - STACK_FILLED, run.garbage, STACK_FILLED);
    return stack + size - ABOVE_STACK;
}

uint64_t run_address_space(uint64_t memory) {
    return heap_size(memory) + 4 * GIBIBYTE; // The stack, the collector's heap and the image.
}

void run_program(const struct run_plan *plan) {
    run = *plan;
    exit_handlers = g_array_new(false, false, sizeof(struct exit_handler));
    heap_start(run.memory, run.garbage);
    char *stack_top = make_stack();
    stdout = fopencookie(NULL, "w", (cookie_io_functions_t){.write = capture_output});
    if (!stdout)
        program_out_of_memory();
    setvbuf(stdout, NULL, _IONBF, 0);
    setlocale(LC_NUMERIC, "C");
    fesetenv(FE_DFL_ENV);

    signal(SIGTRAP, SIG_DFL);
    dv_set_traps(run.patch_sites);
    sigaction(SIGPROF, &(struct sigaction){.sa_handler = on_tick, .sa_flags = SA_ONSTACK}, NULL);
    set_cpu_timer(MAX(run.microseconds / TICKS, 1));
    enter_program(stack_top, run.image.main, run.garbage * 0x0101010101010101U, before_main,
                  after_main);
}
