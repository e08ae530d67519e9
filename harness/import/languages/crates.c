#include "harness/import/languages/crates.h"

#include <archive.h>
#include <archive_entry.h>
#include <llvm-c/Object.h>
#include <string.h>

#include "harness/import/languages/library.h"
#include "ir/functions.h"
#include "ir/instructions.h"
#include "support/error.h"
#include "support/files.h"
#include "support/words.h"

// Each is linked once, so it comes before those that it calls.
static const char *const crates[] = {"std",        "panic_unwind",   "panic_abort", "hashbrown",
                                     "std_detect", "rustc_demangle", "addr2line",   "gimli",
                                     "object",     "memchr",         "alloc",       "core"};

// std defines these for the crates below it, which are linked later.
static const char lang_items[] = "*rust_begin_unwind *__rust_drop_panic *__rust_foreign_exception "
                                 "*__rust_alloc_error_handler *__rg_oom *rust_oom *__rust_abort";

// These write only to standard error, and bring with them a reader of debug information.
static const char silenced[] = "*3std9panicking12default_hook *3std9panicking12default_hook17h* "
                               "*3std5alloc24default_alloc_error_hook "
                               "*3std5alloc24default_alloc_error_hook17h* *9backtrace*5print "
                               "*9backtrace*5print17h*";

// The runtime has its own.
static const char personality[] = "rust_eh_personality";

static char *archive_of(const GPtrArray *paths, const char *crate) {
    g_autofree char *pattern = g_strdup_printf("*/lib%s-*.rlib", crate);
    for (unsigned i = 0; i < paths->len; i++) {
        if (g_pattern_match_simple(pattern, paths->pdata[i]))
            return paths->pdata[i];
    }
    return NULL;
}

static bool lists(GBytes *index, LLVMValueRef global) {
    gsize size;
    const char *names = g_bytes_get_data(index, &size), *name = ir_name(global);
    return LLVMIsDeclaration(global) && (*name == '_' || g_str_has_prefix(name, "rust_")) &&
           memmem(names, size, name, strlen(name) + 1);
}

// `index` is the archive's table of symbols.
static bool is_needed(LLVMModuleRef module, GBytes *index) {
    bool needed = false;
    FOR_EACH_FUNCTION(function, module) {
        needed = needed || lists(index, function);
    }
    FOR_EACH_GLOBAL(global, module) {
        needed = needed || lists(index, global);
    }
    return needed;
}

// Its functions are read when the linker asks for them.
static LLVMModuleRef embedded_module(LLVMContextRef context, GBytes *object) {
    LLVMMemoryBufferRef file = LLVMCreateMemoryBufferWithMemoryRange(
        g_bytes_get_data(object, NULL), g_bytes_get_size(object), "", false);
    char *message = NULL;
    LLVMBinaryRef binary = LLVMCreateBinary(file, context, &message);
    LLVMSectionIteratorRef section = binary ? LLVMObjectFileCopySectionIterator(binary) : NULL;
    LLVMModuleRef module = NULL;
    for (; section && !module && !LLVMObjectFileIsSectionIteratorAtEnd(binary, section);
         LLVMMoveToNextSection(section)) {
        if (g_strcmp0(LLVMGetSectionName(section), ".llvmbc") == 0)
            LLVMGetBitcodeModuleInContext2(
                context,
                LLVMCreateMemoryBufferWithMemoryRangeCopy(LLVMGetSectionContents(section),
                                                          LLVMGetSectionSize(section), ""),
                &module);
    }
    g_clear_pointer(&section, LLVMDisposeSectionIterator);
    g_clear_pointer(&binary, LLVMDisposeBinary);
    LLVMDisposeMessage(message);
    LLVMDisposeMemoryBuffer(file);
    return module;
}

// Bodies that have not been read yet follow the replacement too.
static LLVMValueRef replace_by_declaration(LLVMValueRef function) {
    LLVMValueRef declaration = function_like(function, "", LLVMGlobalGetValueType(function));
    LLVMSetPersonalityFn(declaration, NULL);
    ir_take_name(declaration, function);
    LLVMReplaceAllUsesWith(function, declaration);
    LLVMSetLinkage(function, LLVMInternalLinkage);
    return declaration;
}

static void make_empty(LLVMValueRef function) {
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(function));
    g_auto(LLVMBuilderRef) builder =
        ir_builder_at_end(LLVMAppendBasicBlockInContext(LLVMGetTypeContext(result), function, ""));
    if (LLVMGetTypeKind(result) == LLVMVoidTypeKind)
        LLVMBuildRetVoid(builder);
    else
        LLVMBuildRet(builder, LLVMConstNull(result));
    LLVMSetLinkage(function, LLVMInternalLinkage);
}

static void link_only_if_needed(LLVMValueRef global) {
    if (LLVMGetLinkage(global) == LLVMExternalLinkage && !LLVMIsDeclaration(global) &&
        !word_is_among(ir_name(global), lang_items))
        LLVMSetLinkage(global, LLVMLinkOnceAnyLinkage);
}

static void prepare_crate(LLVMModuleRef crate) {
    LLVMStripModuleDebugInfo(crate);
    g_autoptr(GPtrArray) functions = g_ptr_array_new();
    FOR_EACH_FUNCTION(function, crate) {
        g_ptr_array_add(functions, function);
    }
    for (unsigned i = 0; i < functions->len; i++) {
        LLVMValueRef function = functions->pdata[i];
        if (LLVMIsDeclaration(function))
            continue;
        if (g_str_equal(ir_name(function), personality))
            replace_by_declaration(function);
        else if (word_is_among(ir_name(function), silenced))
            make_empty(replace_by_declaration(function));
        else
            link_only_if_needed(function);
    }
    // llvm.used would keep what nothing calls.
    for (LLVMValueRef global = LLVMGetFirstGlobal(crate), next; global; global = next) {
        next = LLVMGetNextGlobal(global);
        if (LLVMGetLinkage(global) == LLVMAppendingLinkage)
            LLVMSetLinkage(global, LLVMInternalLinkage);
        else
            link_only_if_needed(global);
    }
    for (LLVMValueRef alias = LLVMGetFirstGlobalAlias(crate); alias;
         alias = LLVMGetNextGlobalAlias(alias))
        link_only_if_needed(alias);
}

static GBytes *read_member(struct archive *archive, struct archive_entry *entry) {
    const size_t size = archive_entry_size(entry);
    char *bytes = g_malloc(size);
    const la_ssize_t length = archive_read_data(archive, bytes, size);
    return g_bytes_new_take(bytes, MAX(length, 0));
}

static bool link_archive(LLVMModuleRef module, const char *path, GError **error) {
    struct archive *archive = archive_read_new();
    archive_read_support_format_ar(archive);
    bool linked = archive_read_open_filename(archive, path, 1 << 16) == ARCHIVE_OK ||
                  fail_with(error, "%s: %s", path, archive_error_string(archive));
    for (struct archive_entry *entry;
         linked && archive_read_next_header(archive, &entry) == ARCHIVE_OK;) {
        const char *name = archive_entry_pathname(entry);
        if (!g_str_equal(name, "/") && !g_str_has_suffix(name, ".o"))
            continue;
        g_autoptr(GBytes) member = read_member(archive, entry);
        if (*name == '/') {
            if (!is_needed(module, member))
                break;
            continue;
        }
        LLVMModuleRef crate = embedded_module(LLVMGetModuleContext(module), member);
        if (crate)
            prepare_crate(crate);
        linked = crate ? link_needed(module, crate, error)
                       : fail_with(error, "%s holds no bitcode that this LLVM reads", path);
    }
    archive_read_free(archive);
    return linked;
}

bool link_crates(LLVMModuleRef module, const char *folder, bool unwinds, GError **error) {
    g_autoptr(GPtrArray) paths = list_folder(folder);
    if (!archive_of(paths, "core"))
        return fail_with(error, "%s does not hold Rust's standard library", folder);
    for (size_t i = 0; i < G_N_ELEMENTS(crates); i++) {
        const char *path = archive_of(paths, crates[i]);
        const bool is_wanted = unwinds || !g_str_equal(crates[i], "panic_unwind");
        if (path && is_wanted && !link_archive(module, path, error))
            return false;
    }
    return true;
}
