// Pass plugins, as opt's -load-pass-plugin loads them. Only the user names one, never a case.
#pragma once

#include "ir/libllvm/llvm.h"

#define PLUGIN_OPTION "load-pass-plugin"

enum { MOST_PLUGINS = 16 };

struct pass_plugin {
    char *path; // Absolute.
    char *hash; // Of the file as it was loaded.
    void (*register_callbacks)(void *builder);
};

// Loads each into the loaded LLVM, unless it is there already. `files` may be NULL. Call it before
// anything lists LLVM's options or code.
bool plugins_load(GStrv files, GError **error);

// struct pass_plugin *, in the order of loading.
const GPtrArray *plugins_loaded(void);

// The loaded plugin whose file has this base name, or NULL.
const struct pass_plugin *plugin_named(const char *name);

// The base name of its file. Borrowed.
const char *plugin_name(const struct pass_plugin *plugin);

// Whether a plugin's constant data holds this string. The name of each of its options does.
bool plugins_hold_string(const char *text);

// While they are suspended, this process and its new children run passes as if there were none.
void plugins_suspend(bool suspended);

// Like llvm_build of the loaded LLVM, but it also depends on the loaded plugins. Do not free it.
const char *build_with_plugins(void);

// LLVMRunPasses with the plugins' passes, analyses and extension points. Needs a machine.
LLVMErrorRef run_passes_with_plugins(LLVMModuleRef module, const char *passes,
                                     LLVMTargetMachineRef machine,
                                     LLVMPassBuilderOptionsRef options);
