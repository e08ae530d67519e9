#include "harness/import/languages/library.h"

#include <string.h>

#include "ir/attributes.h"
#include "ir/calls.h"
#include "ir/case/case.h"
#include "ir/functions.h"
#include "ir/instructions.h"
#include "oracles/interpreter/interpreter.h"
#include "oracles/limitations/library_names.h"
#include "oracles/native/symbols.h"
#include "support/error.h"
#include "support/paths.h"
#include "support/words.h"

// The groups of library/export.h.
static const struct {
    const char *name;
    const char *trigger; // The group is for modules that have one of these symbols.
} groups_on_demand[] = {
    // The interpreter's own functions do not set errno, and know no file but stdout.
    {"errno", "__errno_location"},
    {"files", "stdin stderr"},
    {"thread", "__cxa_thread_atexit*"},
    {"typeid", "__dynamic_cast _ZNKSt9type_info*"},
};

static const char tracking_trigger[] = "_ZSt17current_exceptionv _ZSt17rethrow_exception* "
                                       "_ZNSt15__exception_ptr* _ZSt19uncaught_exceptionsv";

// The global that a line of text declares, or defines as available_externally; else NULL.
static char *declared_name(const char *line, size_t length) {
    const bool declares = *line == '@'
                              ? memmem(line, length, " = extern", strlen(" = extern")) != NULL
                              : g_str_has_prefix(line, "declare ") ||
                                    g_str_has_prefix(line, "define available_externally ");
    const char *name = declares ? memchr(line, '@', length) : NULL;
    return name ? g_strndup(name + 1, strcspn(name + 1, " (\n")) : NULL;
}

bool may_need_library(GBytes *source) {
    gsize size;
    const char *bytes = g_bytes_get_data(source, &size);
    const char *main = source_is_bitcode(source) ? "main" : "@main(";
    if (!memmem(bytes, size, main, strlen(main)))
        return false;
    if (source_is_bitcode(source))
        return true;
    g_autofree char *text = g_strndup(bytes, size);
    for (const char *line = text; *(line += strspn(line, " \t\n")); line += strcspn(line, "\n")) {
        g_autofree char *name = declared_name(line, strcspn(line, "\n"));
        if (name && !g_str_has_prefix(name, "llvm.") && !interpreter_models(name))
            return true;
    }
    return false;
}

bool link_needed(LLVMModuleRef module, LLVMModuleRef part, GError **error) {
    LLVMSetTarget(part, LLVMGetTarget(module));
    LLVMSetDataLayout(part, LLVMGetDataLayoutStr(module));
    return !LLVMLinkModules2(module, part) || fail_with(error, "LLVM cannot link its library");
}

static void drop_allocator_attributes(LLVMValueRef holder, unsigned parameters) {
    ir_remove_attribute(holder, FUNCTION_INDEX, "allocsize");
    ir_remove_attribute(holder, FUNCTION_INDEX, "allockind");
    ir_remove_attribute(holder, FUNCTION_INDEX, "alloc-family");
    ir_remove_attribute(holder, FUNCTION_INDEX, "alloc-variant-zeroed");
    for (unsigned i = 1; i <= parameters; i++) {
        ir_remove_attribute(holder, i, "allocalign");
        ir_remove_attribute(holder, i, "allocptr");
    }
}

void forget_allocator(LLVMValueRef function) {
    drop_allocator_attributes(function, LLVMCountParams(function));
    FOR_EACH_USE(use, function) {
        if (ir_callee(LLVMGetUser(use)) == function)
            drop_allocator_attributes(LLVMGetUser(use), LLVMGetNumArgOperands(LLVMGetUser(use)));
    }
}

void mark_as_library_code(LLVMValueRef global) {
    static const char *const conflicts[] = {"alwaysinline", "minsize", "optsize"};
    g_autofree char *name = g_strconcat(LIBRARY_PREFIX, ir_name(global), NULL);
    LLVMSetValueName2(global, name, strlen(name));
    if (!LLVMIsAFunction(global))
        return;
    for (size_t i = 0; i < G_N_ELEMENTS(conflicts); i++)
        ir_remove_attribute(global, FUNCTION_INDEX, conflicts[i]);
    ir_add_attribute(global, FUNCTION_INDEX, "noinline", 0);
    ir_add_attribute(global, FUNCTION_INDEX, "optnone", 0);
}

static GPtrArray *globals_of(LLVMModuleRef module) {
    GPtrArray *globals = g_ptr_array_new();
    FOR_EACH_FUNCTION(function, module) {
        g_ptr_array_add(globals, function);
    }
    FOR_EACH_GLOBAL(global, module) {
        g_ptr_array_add(globals, global);
    }
    return globals;
}

static LLVMValueRef find_global(LLVMModuleRef module, const char *name) {
    LLVMValueRef function = LLVMGetNamedFunction(module, name);
    return function ? function : LLVMGetNamedGlobal(module, name);
}

static LLVMModuleRef read_library(LLVMContextRef context, GError **error) {
    g_autofree char *path = data_path("library/library.ll");
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, error);
    g_autoptr(GBytes) text = file ? g_mapped_file_get_bytes(file) : NULL;
    LLVMModuleRef library = text ? module_parse(context, path, text, error) : NULL;
    if (!library)
        return NULL;
    g_autoptr(GPtrArray) globals = globals_of(library);
    for (unsigned i = 0; i < globals->len; i++) {
        LLVMValueRef global = globals->pdata[i];
        if (LLVMIsDeclaration(global) || LLVMGetLinkage(global) == LLVMPrivateLinkage)
            continue;
        mark_as_library_code(global);
        LLVMSetLinkage(global, LLVMLinkOnceAnyLinkage);
    }
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(library); alias;
         alias = LLVMGetNextGlobalAlias(alias))
        LLVMSetLinkage(alias, LLVMInternalLinkage);
    return library;
}

// By C++'s one-definition rule, the library may also stand in for an instance of a template. The
// group `compiled` does not: an instance is worth compiling where it runs as it is.
static bool may_be_supplied(LLVMValueRef own, LLVMValueRef supplied, const char *group) {
    if (!own || !LLVMGetFirstUse(own) || !LLVMIsAFunction(own) != !LLVMIsAFunction(supplied))
        return false;
    return ir_is_defined_elsewhere(own) ||
           (LLVMGetLinkage(own) == LLVMLinkOnceODRLinkage && g_str_has_prefix(ir_name(own), "_Z") &&
            !g_str_equal(group, "compiled"));
}

// C cannot take the address of its result, so the library has that as a plain parameter. And only
// in C++ is wchar_t extended.
static void take_cxx_parameters(LLVMValueRef supplied, LLVMValueRef own) {
    for (unsigned i = 1; i <= LLVMCountParams(own); i++) {
        if (ir_attribute(own, i, "sret"))
            ir_add_type_attribute(supplied, i, "sret", LLVMTypeOf(supplied));
        if (ir_attribute(own, i, "signext") && g_str_has_prefix(ir_name(own), "wmem"))
            ir_add_attribute(supplied, i, "signext", 0);
    }
}

static void redirect(LLVMValueRef own, LLVMValueRef supplied) {
    LLVMModuleRef module = LLVMGetGlobalParent(own);
    LLVMTypeRef type = LLVMGlobalGetValueType(supplied);
    const char *name = ir_name(supplied);
    LLVMValueRef declaration = find_global(module, name);
    if (!declaration)
        declaration = LLVMIsAFunction(own) ? LLVMAddFunction(module, name, type)
                                           : LLVMAddGlobal(module, type, name);
    if (LLVMIsAFunction(own)) {
        forget_allocator(own);
        if (LLVMGlobalGetValueType(own) == type)
            take_cxx_parameters(supplied, own);
    } else {
        LLVMSetThreadLocal(declaration, LLVMIsThreadLocal(supplied));
    }
    LLVMReplaceAllUsesWith(own, declaration);
}

// Returns how many symbols the group has for the module, and with `redirects` puts them to use.
static int supply(LLVMModuleRef module, LLVMModuleRef library, const char *group, bool redirects) {
    g_autofree char *prefix = g_strconcat(group, " ", NULL);
    int count = 0;
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(library); alias;
         alias = LLVMGetNextGlobalAlias(alias)) {
        if (!g_str_has_prefix(ir_name(alias), prefix))
            continue;
        g_auto(GStrv) symbols = g_strsplit(ir_name(alias) + strlen(prefix), " ", -1);
        for (char **symbol = symbols; *symbol; symbol++) {
            LLVMValueRef own = find_global(module, *symbol), supplied = LLVMAliasGetAliasee(alias);
            if (!may_be_supplied(own, supplied, group))
                continue;
            count++;
            if (redirects)
                redirect(own, supplied);
        }
    }
    return count;
}

static bool mentions(LLVMModuleRef module, const char *patterns) {
    g_autoptr(GPtrArray) globals = globals_of(module);
    for (unsigned i = 0; i < globals->len; i++) {
        if (word_is_among(ir_name(globals->pdata[i]), patterns))
            return true;
    }
    return false;
}

// By the one-definition rule again, such a body is the one that libstdc++ has.
static int adopt_template_bodies(LLVMModuleRef module) {
    int count = 0;
    FOR_EACH_FUNCTION(function, module) {
        if (LLVMGetLinkage(function) != LLVMAvailableExternallyLinkage ||
            !g_regex_match_simple("^_ZN?K?S[tasiod]", ir_name(function), 0, 0) ||
            interpreter_models(ir_name(function)))
            continue;
        LLVMSetLinkage(function, LLVMLinkOnceODRLinkage);
        count++;
    }
    return count;
}

// A function that the runtime lacks casts doubt on any difference, unless LLVM cannot have added a
// call of it. Headers and Rust's standard library name many that a program never reaches.
static void mark_leftovers(LLVMModuleRef module, bool is_rust) {
    runtime_prepare();
    FOR_EACH_FUNCTION(function, module) {
        const char *name = ir_name(function);
        if (LLVMIsDeclaration(function) && !LLVMGetIntrinsicID(function) &&
            (is_rust || word_is_among(name, "_Z* __cxa_* other_virtual_*")) &&
            !runtime_function(name))
            ir_add_attribute(function, FUNCTION_INDEX, "nobuiltin", 0);
    }
}

void remove_dead_code(LLVMModuleRef module) {
    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMErrorRef failure = LLVMRunPasses(module, "globaldce", NULL, options);
    LLVMDisposePassBuilderOptions(options);
    if (failure)
        LLVMConsumeError(failure);
}

// The interpreter fixes only the exact results of sin, pow and the like, which LLVM may fold. Those
// of the library it cannot fold, so they are for programs that would have no verdict otherwise.
static bool needs_inexact_results(LLVMModuleRef module) {
    g_autoptr(execution) run = interpret(module, &(struct run_options){.limits = GENEROUS_LIMITS});
    return run->verdict == VERDICT_NONDETERMINISTIC || run->verdict == VERDICT_UNSUPPORTED;
}

// For a group that must see the library's other code, or the program whole.
static int link_late_group(LLVMModuleRef module, const char *group, GError **error) {
    LLVMModuleRef library = read_library(LLVMGetModuleContext(module), error);
    const int count = library ? supply(module, library, group, true) : -1;
    return library && link_needed(module, library, error) ? count : -1;
}

int link_library(LLVMModuleRef module, bool is_rust, GError **error) {
    if (!is_rust && mentions(module, LIBRARY_PREFIX "*"))
        return 0;
    LLVMModuleRef library = read_library(LLVMGetModuleContext(module), error);
    if (!library)
        return -1;
    int count = is_rust ? supply(module, library, "rust", true) : 0;
    for (size_t i = 0; i < G_N_ELEMENTS(groups_on_demand); i++) {
        if (mentions(module, groups_on_demand[i].trigger))
            count += supply(module, library, groups_on_demand[i].name, true);
    }
    count += supply(module, library, "any", true);
    count += supply(module, library, "compiled", true);
    count += adopt_template_bodies(module);
    const bool has_inexact = supply(module, library, "inexact", false);
    if (!count)
        LLVMDisposeModule(library);
    else if (link_needed(module, library, error))
        remove_dead_code(module);
    else
        return -1;

    int late = mentions(module, tracking_trigger) ? link_late_group(module, "tracking", error) : 0;
    count += late;
    if (late >= 0 && has_inexact && needs_inexact_results(module))
        count += late = link_late_group(module, "inexact", error);
    mark_leftovers(module, is_rust);
    return late < 0 ? -1 : count;
}
