#include "ir/libllvm/plugins.h"

#include "ir/libllvm/library.h"
#include "ir/libllvm/objects.h"
#include "ir/libllvm/pass_builder.h"
#include "support/child.h"
#include "support/error.h"
#include "support/files.h"

#include <dlfcn.h>
#include <errno.h>
#include <inttypes.h>
#include <unistd.h>
#include <xxhash.h>

enum { TRIAL_SECONDS = 60 };

// llvm::PassPluginLibraryInfo. A plugin fills in as much as its version of the API has.
struct plugin_info {
    uint32_t api_version;
    const char *name, *version;
    void (*register_callbacks)(void *builder);
    void *later_callbacks[16]; // For llc and clang; opt calls none of them.
};

static GPtrArray *plugins;
static bool are_suspended;

const GPtrArray *plugins_loaded(void) {
    plugins = plugins ? plugins : g_ptr_array_new();
    return plugins;
}

const char *plugin_name(const struct pass_plugin *plugin) {
    return strrchr(plugin->path, '/') + 1;
}

const struct pass_plugin *plugin_named(const char *name) {
    for (unsigned i = 0; i < plugins_loaded()->len; i++) {
        if (g_str_equal(plugin_name(plugins->pdata[i]), name))
            return plugins->pdata[i];
    }
    return NULL;
}

bool plugins_hold_string(const char *text) {
    for (unsigned i = 0; i < llvm_objects()->len; i++) {
        const struct llvm_object *object = &g_array_index(llvm_objects(), struct llvm_object, i);
        for (unsigned j = 0; object->is_plugin && j < object->segment_count; j++) {
            const Elf64_Phdr *segment = &object->segments[j];
            if (segment->p_type == PT_LOAD && (segment->p_flags & (PF_R | PF_W)) == PF_R &&
                memmem((const void *)(object->base + segment->p_vaddr), segment->p_filesz, text,
                       strlen(text) + 1))
                return true;
        }
    }
    return false;
}

void plugins_suspend(bool suspended) {
    are_suspended = suspended;
}

const char *build_with_plugins(void) {
    static char name[sizeof "0123456789abcdef"];
    const char *build = llvm_build(llvm_loaded());
    if (!plugins_loaded()->len)
        return build;
    uint64_t hash = XXH3_64bits(build, strlen(build));
    for (unsigned i = 0; i < plugins->len; i++) {
        const struct pass_plugin *plugin = plugins->pdata[i];
        hash = XXH3_64bits_withSeed(plugin->hash, strlen(plugin->hash), hash);
    }
    g_snprintf(name, sizeof name, "%016" PRIx64, hash);
    return name;
}

static void register_plugins(void *builder) {
    for (unsigned i = 0; i < plugins->len; i++) {
        const struct pass_plugin *plugin = plugins->pdata[i];
        if (plugin->register_callbacks)
            plugin->register_callbacks(builder);
    }
}

LLVMErrorRef run_passes_with_plugins(LLVMModuleRef module, const char *passes,
                                     LLVMTargetMachineRef machine,
                                     LLVMPassBuilderOptionsRef options) {
    return plugins_loaded()->len && !are_suspended
               ? run_passes_with_callback(module, passes, machine, options, register_plugins)
               : LLVMRunPasses(module, passes, machine, options);
}

// LLVM_PLUGIN_API_VERSION.
static uint32_t api_version(void) {
    return llvm_major() >= 22 ? 2 : 1;
}

static bool refuse_build(GError **error, const char *problem) {
    return fail_with(error,
                     "%s. Build it for LLVM %s (%s), or name the LLVM that it was built for with "
                     "--llvm.",
                     problem, llvm_loaded()->version, llvm_loaded()->path);
}

static bool refuse_unloadable(const char *path, const char *message, GError **error) {
    const char *problem = g_str_has_prefix(message, path) ? message + strlen(path) : message;
    problem += strspn(problem, ": ");
    return strstr(problem, "undefined symbol") || strstr(problem, "libLLVM")
               ? refuse_build(error, problem)
               : fail_with(error, "%s", problem);
}

// Looks in the plugin and in the libraries that it needs.
static bool check_same_llvm(void *handle, GError **error) {
    const void *found = dlsym(handle, "LLVMContextCreate");
    Dl_info other;
    if (!found || found == dlsym(llvm_loaded()->handle, "LLVMContextCreate") ||
        !dladdr(found, &other))
        return true;
    g_autofree char *problem = g_strconcat("it brings another LLVM, in ", other.dli_fname, NULL);
    return refuse_build(error, problem);
}

static bool open_plugin(const char *path, GError **error) {
    // From here on, LLVM's symbols are there for plugins, as they are in opt.
    dlopen(llvm_loaded()->file, RTLD_NOLOAD | RTLD_GLOBAL | RTLD_LAZY);
    void *handle = dlopen(path, RTLD_GLOBAL | RTLD_NOW);
    if (!handle)
        return refuse_unloadable(path, dlerror(), error);
    struct plugin_info (*get_info)(void) = dlsym(handle, "llvmGetPassPluginInfo");
    if (!get_info)
        return fail_with(error, "it is not a pass plugin: it exports no llvmGetPassPluginInfo");
    if (!check_same_llvm(handle, error))
        return false;
    const struct plugin_info info = get_info();
    if (info.api_version != api_version()) {
        g_autofree char *problem = g_strdup_printf("it has version %u of the plugin API, not %u",
                                                   info.api_version, api_version());
        return refuse_build(error, problem);
    }
    if (!plugins->len && !pass_builder_find())
        return fail_with(error, "diverge cannot reach the pass builder of LLVM %s",
                         llvm_loaded()->version);
    struct pass_plugin *plugin = g_new(struct pass_plugin, 1);
    *plugin =
        (struct pass_plugin){g_strdup(path), g_strdup_printf("%016" PRIx64, hash_file(path, 0)),
                             info.register_callbacks};
    g_ptr_array_add(plugins, plugin);
    llvm_objects_add_plugin(get_info);
    return true;
}

static void try_plugin(void *path, GString *reply) {
    g_autoptr(GError) error = NULL;
    if (open_plugin(path, &error))
        pass_builder_try(register_plugins);
    else
        g_string_append(reply, error->message);
}

// A plugin for another LLVM may crash as it loads or registers, and cannot be unloaded.
static bool try_in_child(const char *path, GError **error) {
    struct child_result child = child_run(try_plugin, (void *)path, TRIAL_SECONDS);
    const bool loads = child.finished && !child.reply->len;
    const char *printed = child.diagnostics->str;
    g_autofree char *crash =
        g_strdup_printf("it %s as it loads%s%.*s", child.timed_out ? "hangs" : "crashes",
                        *printed ? ": " : "", (int)strcspn(printed, "\n"), printed);
    if (!child.finished)
        refuse_build(error, crash);
    else if (!loads)
        fail_with(error, "%s", child.reply->str);
    child_result_clear(&child);
    return loads;
}

static bool load(const char *path, GError **error) {
    if (access(path, R_OK) != 0)
        return fail_with(error, "%s", g_strerror(errno));
    if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return fail_with(error, "it is not a file");
    for (unsigned i = 0; i < plugins_loaded()->len; i++) {
        if (is_same_file(path, ((const struct pass_plugin *)plugins->pdata[i])->path))
            return true;
    }
    if (plugins->len == MOST_PLUGINS)
        return fail_with(error, "diverge takes at most %d plugins", MOST_PLUGINS);
    return try_in_child(path, error) && open_plugin(path, error);
}

bool plugins_load(GStrv files, GError **error) {
    for (char **file = files; file && *file; file++) {
        g_autofree char *path = g_canonicalize_filename(*file, NULL);
        if (!load(path, error)) {
            g_prefix_error(error, "cannot load the plugin %s: ", *file);
            return false;
        }
    }
    return true;
}
