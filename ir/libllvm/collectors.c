// The C API does not show llvm::GCRegistry, so what others have added to it is read by the C++ ABI.
#include "ir/libllvm/collectors.h"

#include "ir/libllvm/library.h"
#include "ir/libllvm/plugins.h"

#include <dlfcn.h>

static const struct collector built_in[] = {
    {"statepoint-example", true, true, {[1] = true}},
    {"coreclr", true, true, {[1] = true}},
    {.name = "shadow-stack"},
    {.name = "erlang"},
    {.name = "ocaml"},
};

struct registry_node {
    const struct registry_node *next;
    const struct {
        const char *name;
        size_t length;
    } * entry;
};

struct optional_bool {
    bool value, is_set;
};

struct strategy {
    const struct {
        void *destroy;
        void (*delete)(struct strategy *);
        struct optional_bool (*is_managed)(const struct strategy *, LLVMTypeRef);
    } * methods;
    unsigned char fields[]; // A std::string, then UseStatepoints and UseRS4GC.
};

static GPtrArray *added; // struct collector
static bool reference_spaces[FIRST_SPECIAL_ADDRESS_SPACE] = {[1] = true};

static const struct collector *find_collector(const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(built_in); i++) {
        if (g_str_equal(built_in[i].name, name))
            return &built_in[i];
    }
    for (unsigned i = 0; i < added->len; i++) {
        if (g_str_equal(((const struct collector *)added->pdata[i])->name, name))
            return added->pdata[i];
    }
    return NULL;
}

static const struct registry_node *first_registered(void) {
    void *library = llvm_loaded()->handle;
    const struct registry_node *(*begin)(void) =
        dlsym(library, "_ZN4llvm8RegistryINS_10GCStrategyEE5beginEv");
    if (!begin)
        begin = dlsym(library, "_ZN4llvm8RegistryINS_10GCStrategyEJEE5beginEv");
    return begin ? begin() : NULL;
}

static void add_collector(const char *name) {
    void *library = llvm_loaded()->handle;
    void (*make)(struct strategy **, const char *, size_t) =
        dlsym(library, "_ZN4llvm13getGCStrategyENS_9StringRefE");
    if (!make)
        return;
    struct strategy *strategy;
    make(&strategy, name, strlen(name));
    const size_t string_size = dlsym(library, "_ZNSt3__112__next_primeEm") ? 24 : 32; // libc++?
    struct collector *collector = g_new0(struct collector, 1);
    collector->name = g_intern_string(name);
    collector->uses_statepoints = strategy->fields[string_size];
    collector->is_rewritten = strategy->fields[string_size + 1];
    LLVMContextRef context = LLVMContextCreate();
    for (unsigned space = 1; collector->uses_statepoints && space < FIRST_SPECIAL_ADDRESS_SPACE;
         space++) {
        const struct optional_bool answer =
            strategy->methods->is_managed(strategy, LLVMPointerTypeInContext(context, space));
        collector->manages[space] = !answer.is_set || answer.value; // As LLVM takes no answer.
        reference_spaces[space] |= answer.is_set && answer.value;
    }
    LLVMContextDispose(context);
    strategy->methods->delete (strategy);
    g_ptr_array_add(added, collector);
}

static void read_registry(void) {
    static unsigned plugins;
    if (added && plugins == plugins_loaded()->len)
        return;
    plugins = plugins_loaded()->len;
    added = added ? added : g_ptr_array_new();
    for (const struct registry_node *node = first_registered(); node; node = node->next) {
        g_autofree char *name = g_strndup(node->entry->name, node->entry->length);
        if (!find_collector(name))
            add_collector(name);
    }
}

const struct collector *llvm_collector(const char *name) {
    read_registry();
    return name ? find_collector(name) : NULL;
}

bool is_reference_space(unsigned space) {
    if (space <= 1)
        return space;
    read_registry();
    return space < FIRST_SPECIAL_ADDRESS_SPACE && reference_spaces[space];
}
