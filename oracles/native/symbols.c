#include "oracles/native/symbols.h"

#include "oracles/native/execute.h"
#include "oracles/native/heap.h"
#include "oracles/native/relocations.h"
#include "oracles/runtime/runtime.h"

#include <dlfcn.h>
#include <link.h>
#include <stdio.h>

// What the interpreter models, and what LLVM turns those calls into.
static const char libc_names[] =
    "printf vprintf sprintf snprintf vsprintf vsnprintf puts putchar abort __stack_chk_fail "
    "memcpy memmove mempcpy memccpy memset memcmp bcmp bzero memchr memrchr strlen strnlen wcslen "
    "strcmp strncmp strcpy stpcpy strncpy stpncpy strcat strncat strchr strrchr strstr strspn "
    "strcspn strpbrk abs labs llabs";

// Each also with the suffixes of float, long double and fp128.
static const char libm_names[] =
    "fabs copysign fmin fmax fminimum fmaximum fminimum_num fmaximum_num fdim fmod remainder fma "
    "sqrt cbrt ceil floor trunc round roundeven rint nearbyint lround llround lrint llrint ldexp "
    "scalbn frexp modf logb ilogb pow exp exp2 exp10 expm1 log log2 log10 log1p sin cos tan sincos "
    "asin acos atan atan2 sinh cosh tanh";

static const char libstdcxx_names[] =
    "__cxa_allocate_exception __cxa_free_exception __cxa_throw __cxa_rethrow __cxa_begin_catch "
    "__cxa_end_catch __cxa_get_exception_ptr __cxa_call_unexpected __cxa_pure_virtual "
    "__cxa_guard_acquire __cxa_guard_release __cxa_guard_abort __gxx_personality_v0 "
    "_ZSt9terminatev _ZNSt9exceptionD0Ev _ZNSt9exceptionD1Ev _ZNSt9exceptionD2Ev "
    "_ZNKSt9exception4whatEv _Unwind_Resume";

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

static const struct {
    const char *names;
    void *function;
} own_functions[] = {
    {"dv_gc_alloc", dv_gc_alloc},
    {"dv_gc_collect", dv_gc_collect},
    {"malloc _Znwm _Znam", heap_malloc},
    {"calloc", heap_calloc},
    {"realloc", heap_realloc},
    {"aligned_alloc", heap_aligned_alloc},
    {"strdup", heap_strdup},
    {"strndup", heap_strndup},
    {"free _ZdlPv _ZdaPv _ZdlPvm _ZdaPvm", heap_free},
    {"exit", program_exit},
    {"_exit _Exit", program_exit_at_once},
    {"atexit", program_atexit},
    {"__cxa_atexit", program_cxa_atexit},
    {"fprintf", stream_printf},
    {"vfprintf", stream_vprintf},
    {"fputs", stream_puts},
    {"putc fputc", putchar},
    {"fwrite", stream_write},
    {"fflush", nothing_to_flush},
    {"__tls_get_addr", thread_local_address},
};

static GHashTable *functions;
static void *libgcc, *libstdcxx;

static void add_from_library(void *library, const char *names, const char *suffix) {
    g_auto(GStrv) words = g_strsplit(names, " ", -1);
    for (char **word = words; library && *word; word++) {
        char *name = g_strconcat(*word, suffix, NULL);
        g_hash_table_insert(functions, name, dlsym(library, name));
    }
}

void runtime_prepare(void) {
    static const char *const precisions[] = {"", "f", "l", "f128"};
    if (functions)
        return;
    functions = g_hash_table_new(g_str_hash, g_str_equal);
    libgcc = dlopen("libgcc_s.so.1", RTLD_LAZY);
    libstdcxx = dlopen("libstdc++.so.6", RTLD_LAZY);
    add_from_library(dlopen("libc.so.6", RTLD_LAZY), libc_names, "");
    add_from_library(libstdcxx, libstdcxx_names, "");
    for (size_t i = 0; i < G_N_ELEMENTS(precisions); i++)
        add_from_library(dlopen("libm.so.6", RTLD_LAZY), libm_names, precisions[i]);
    for (const struct dv_helper *helper = dv_helpers; helper->name; helper++)
        g_hash_table_insert(functions, (char *)helper->name, helper->function);
    for (size_t i = 0; i < G_N_ELEMENTS(own_functions); i++) {
        g_autofree char **names = g_strsplit(own_functions[i].names, " ", -1);
        for (char **name = names; *name; name++)
            g_hash_table_insert(functions, *name, own_functions[i].function);
    }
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
    return describes_type && libstdcxx ? dlsym(libstdcxx, name) : NULL;
}
