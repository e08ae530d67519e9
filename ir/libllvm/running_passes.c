#include "ir/libllvm/running_passes.h"

#include "ir/libllvm/library.h"

#include <dlfcn.h>

// llvm::PrettyStackTraceEntry.
struct trace_entry {
    const struct {
        void *destructors[2];
        void (*print)(const struct trace_entry *entry, void *stream);
    } * methods;
    const struct trace_entry *outer;
    // In those of both pass managers, one of these is what the pass runs on. They are only
    // compared.
    const void *members[3];
};

static const struct trace_entry *(*innermost_entry)(void);
static void *(*error_stream)(void);

void running_passes_prepare(void) {
    innermost_entry = dlsym(llvm_loaded()->handle, "_ZN4llvm20SavePrettyStackStateEv");
    error_stream = dlsym(llvm_loaded()->handle, "_ZN4llvm4errsEv");
}

static const struct trace_entry *first_entry(void) {
    return innermost_entry && error_stream ? innermost_entry() : NULL;
}

void running_passes_print(void) {
    for (const struct trace_entry *entry = first_entry(); entry; entry = entry->outer)
        entry->methods->print(entry, error_stream());
}

int running_passes_function(const LLVMValueRef *functions, unsigned count) {
    for (const struct trace_entry *entry = first_entry(); entry; entry = entry->outer) {
        for (size_t member = 0; member < G_N_ELEMENTS(entry->members); member++) {
            for (unsigned i = 0; entry->members[member] && i < count; i++)
                if (entry->members[member] == functions[i])
                    return (int)i;
        }
    }
    return -1;
}
