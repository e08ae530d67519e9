#include "oracles/native/symbols.h"

#include "oracles/native/execute.h"
#include "oracles/native/heap.h"
#include "oracles/native/relocations.h"
#include "oracles/runtime/runtime.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>

// The only stream that a program can name is stdout, which is replaced after it is loaded.
static int stream_vprintf(G_GNUC_UNUSED FILE *stream, const char *format, va_list arguments) {
    return vprintf(format, arguments);
}

static int stream_printf(FILE *stream, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int length = stream_vprintf(stream, format, arguments);
    va_end(arguments);
    return length;
}

static int stream_puts(const char *text) {
    return fputs(text, stdout);
}

static size_t stream_write(const void *data, size_t size, size_t count) {
    return fwrite(data, size, count, stdout);
}

static int nothing_to_flush(void) {
    return 0;
}

static uint64_t thread_local_address(const struct got_entry *entry) {
    return entry->address;
}

enum system_library { LIBC, LIBM, LIBSTDCXX, LIBRARY_COUNT };

static const struct native_function {
    const char *names;
    void *own; // Else it comes from `library`.
    enum system_library library;
} native_functions[] = {
#define FROM(name) .library = (name)
#define OWN(function) .own = (function)
#define FUNCTION(words, native, ...) {.names = (words), native},
#define NATIVE_ONLY(words, native) {.names = (words), native},
#include "oracles/runtime/library.def"
#undef NATIVE_ONLY
#undef FUNCTION
#undef OWN
#undef FROM
};

static GHashTable *functions;
static void *libgcc, *libraries[LIBRARY_COUNT];

static void add_functions(const struct native_function *row, const char *suffix) {
    void *library = libraries[row->library];
    g_auto(GStrv) words = g_strsplit(row->names, " ", -1);
    for (char **word = words; (row->own || library) && *word; word++) {
        char *name = g_strconcat(*word, suffix, NULL);
        g_hash_table_insert(functions, name, row->own ? row->own : dlsym(library, name));
    }
}

void runtime_prepare(void) {
    static const char *const precisions[] = {"f", "l", "f128"};
    if (functions)
        return;
    functions = g_hash_table_new(g_str_hash, g_str_equal);
    libgcc = dlopen("libgcc_s.so.1", RTLD_LAZY);
    libraries[LIBC] = dlopen("libc.so.6", RTLD_LAZY);
    libraries[LIBM] = dlopen("libm.so.6", RTLD_LAZY);
    libraries[LIBSTDCXX] = dlopen("libstdc++.so.6", RTLD_LAZY);
    for (size_t i = 0; i < G_N_ELEMENTS(native_functions); i++) {
        const struct native_function *row = &native_functions[i];
        add_functions(row, "");
        for (size_t k = 0; row->library == LIBM && k < G_N_ELEMENTS(precisions); k++)
            add_functions(row, precisions[k]);
    }
    for (const struct dv_helper *helper = dv_helpers; helper->name; helper++)
        g_hash_table_insert(functions, (char *)helper->name, helper->function);
}

// dlsym also searches the libraries that libgcc needs, and so would find all of libc.
static void *compiler_helper(const char *name) {
    void *found = libgcc && g_str_has_prefix(name, "__") ? dlsym(libgcc, name) : NULL;
    struct link_map *own, *owner;
    Dl_info unused;
    return found && dlinfo(libgcc, RTLD_DI_LINKMAP, &own) == 0 &&
                   dladdr1(found, &unused, (void **)&owner, RTLD_DL_LINKMAP) && owner == own
               ? found
               : NULL;
}

void *runtime_function(const char *name) {
    void *found = g_hash_table_lookup(functions, name);
    return found ? found : compiler_helper(name);
}

const void *runtime_data(const char *name) {
    static const char zeros[RUNTIME_DATA_SIZE];
    static const char *const stream[RUNTIME_DATA_SIZE / sizeof(char *)] = {zeros};
    if (strcmp(name, "stdout") == 0)
        return stream;
    if (strcmp(name, "__dso_handle") == 0)
        return zeros;
    const bool describes_type = g_str_has_prefix(name, "_ZTI") ||
                                g_str_has_prefix(name, "_ZTVN10__cxxabiv1") ||
                                strcmp(name, "_ZTVSt9exception") == 0;
    return describes_type && libraries[LIBSTDCXX] ? dlsym(libraries[LIBSTDCXX], name) : NULL;
}
