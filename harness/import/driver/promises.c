#include "harness/import/driver/promises.h"

#include <stdlib.h>
#include <string.h>

#include "ir/attributes.h"
#include "ir/call_site.h"
#include "ir/constants.h"
#include "ir/instructions.h"
#include "ir/statepoints.h"

static LLVMModuleRef module_of(LLVMValueRef holder) {
    return LLVMIsAFunction(holder) ? LLVMGetGlobalParent(holder) : ir_module_of(holder);
}

static char *text_of(LLVMValueRef holder, unsigned index, const char *name) {
    LLVMAttributeRef attribute = ir_attribute(holder, index, name);
    return attribute ? ir_attribute_text(LLVMGetModuleContext(module_of(holder)), attribute) : NULL;
}

static uint64_t value_of(LLVMValueRef holder, unsigned index, const char *name) {
    LLVMAttributeRef attribute = ir_attribute(holder, index, name);
    return attribute ? LLVMGetEnumAttributeValue(attribute) : 0;
}

static uint64_t type_size_of(LLVMValueRef holder, unsigned index, const char *name) {
    LLVMAttributeRef attribute = ir_attribute(holder, index, name);
    return attribute ? ir_fixed_size(LLVMGetModuleDataLayout(module_of(holder)),
                                     LLVMGetTypeAttributeValue(attribute))
                     : 0;
}

static void raise_to(uint64_t *bound, uint64_t value) {
    *bound = MAX(*bound, value);
}

static bool has(LLVMValueRef holder, unsigned index, const char *name) {
    return ir_attribute(holder, index, name) != NULL;
}

static void add_attributes(struct promises *promises, LLVMValueRef holder, unsigned index) {
    g_autofree char *range = text_of(holder, index, "range"); // range(i8 1, 5)
    if (range) {
        promises->has_range = true;
        promises->low = strtoll(strchr(range, ' '), NULL, 10);
        promises->high = strtoll(strrchr(range, ' '), NULL, 10);
    }
    g_autofree char *initializes = text_of(holder, index, "initializes"); // initializes((0, 8))
    if (initializes)
        raise_to(&promises->initialized_bytes,
                 MAX(0, strtoll(strrchr(initializes, ',') + 1, NULL, 10)));
    raise_to(&promises->initialized_bytes, type_size_of(holder, index, "sret"));

    raise_to(&promises->bytes, promises->initialized_bytes);
    raise_to(&promises->bytes, type_size_of(holder, index, "byval"));
    raise_to(&promises->bytes, type_size_of(holder, index, "byref"));
    raise_to(&promises->bytes, value_of(holder, index, "dereferenceable"));
    promises->nonnull |= promises->bytes || has(holder, index, "nonnull");
    raise_to(&promises->bytes, value_of(holder, index, "dereferenceable_or_null"));
    raise_to(&promises->alignment, value_of(holder, index, "align"));
    promises->excluded_classes |= value_of(holder, index, "nofpclass");

    bool untouched = has(holder, index, "readnone");
    promises->noalias |= has(holder, index, "noalias");
    promises->returned |= has(holder, index, "returned");
    promises->unreadable |=
        untouched || promises->initialized_bytes || has(holder, index, "writeonly");
    promises->unwritable |= untouched || has(holder, index, "readonly");
    promises->uncaptured |= has(holder, index, "nocapture") || has(holder, index, "captures");
    promises->dead_on_return |= has(holder, index, "dead_on_return");
    promises->dead_on_unwind |= has(holder, index, "dead_on_unwind") || promises->initialized_bytes;
}

void add_metadata_promises(struct promises *promises, LLVMValueRef instruction) {
    LLVMContextRef context = LLVMGetTypeContext(LLVMTypeOf(instruction));
    promises->nonnull |=
        LLVMGetMetadata(instruction, LLVMGetMDKindIDInContext(context, "nonnull", 7)) != NULL;
    LLVMValueRef range =
        LLVMGetMetadata(instruction, LLVMGetMDKindIDInContext(context, "range", 5));
    if (!range)
        return;
    g_autofree LLVMValueRef *bounds = g_new(LLVMValueRef, LLVMGetMDNodeNumOperands(range));
    LLVMGetMDNodeOperands(range, bounds);
    if (LLVMGetIntTypeWidth(LLVMTypeOf(bounds[0])) <= 64) {
        promises->has_range = true;
        promises->low = LLVMConstIntGetSExtValue(bounds[0]);
        promises->high = LLVMConstIntGetSExtValue(bounds[1]);
    }
}

struct promises own_promises(LLVMValueRef function, unsigned index) {
    struct promises promises = {0};
    add_attributes(&promises, function, index);
    return promises;
}

struct promises all_promises(LLVMValueRef function, unsigned index) {
    struct promises promises = own_promises(function, index);
    g_autoptr(GPtrArray) sites = function_call_sites(function);
    for (unsigned i = 0; i < sites->len; i++) {
        LLVMValueRef site = sites->pdata[i];
        if (index != LLVMAttributeReturnIndex) {
            add_attributes(&promises, site, site_attribute_index(site, index - 1));
        } else if (!ir_is_statepoint(site)) {
            add_attributes(&promises, site, index);
            add_metadata_promises(&promises, site);
        }
    }
    return promises;
}

// The access that "memory(read, argmem: write)" gives a location, with the text that follows it.
static const char *access_to(const char *memory, const char *location) {
    const char *named = strstr(memory, location);
    return named ? named + strlen(location) : memory + strlen("memory(");
}

// A caller's promises bind its callees, but for memory that the caller itself owns.
static void restrict_by(struct permissions *may, LLVMValueRef holder, bool is_caller) {
    g_autofree char *memory = text_of(holder, FUNCTION_INDEX, "memory");
    if (memory && strcmp(memory, "memory(readwrite)") != 0) {
        const char *arguments = access_to(memory, "argmem: ");
        may->anything = false;
        may->allocate &= g_str_has_prefix(access_to(memory, "inaccessiblemem: "), "readwrite");
        may->write_arguments &= is_caller || g_str_has_prefix(arguments, "write") ||
                                g_str_has_prefix(arguments, "readwrite");
    }
    if (has(holder, FUNCTION_INDEX, "speculatable"))
        may->anything = may->allocate = may->write_arguments = false;
    may->collect &=
        !has(holder, FUNCTION_INDEX, "gc-leaf-function") && !has(holder, FUNCTION_INDEX, "nofree");
    if (!is_caller) {
        may->unwind &= !has(holder, FUNCTION_INDEX, "nounwind");
        may->come_back &= !has(holder, FUNCTION_INDEX, "noreturn");
    }
}

static void restrict_by_callers(struct permissions *may, LLVMValueRef call, GHashTable *seen) {
    LLVMValueRef caller = ir_function_of(call);
    if (!g_hash_table_add(seen, caller))
        return;
    restrict_by(may, caller, true);
    g_autoptr(GPtrArray) sites = function_call_sites(caller);
    for (unsigned i = 0; i < sites->len && may->anything; i++)
        restrict_by_callers(may, sites->pdata[i], seen);
}

struct permissions permissions_of(LLVMValueRef function, LLVMValueRef indirect_call) {
    struct permissions may = {true, true, true, true, true, true};
    restrict_by(&may, function, false);
    g_autoptr(GPtrArray) sites = function_call_sites(function);
    if (indirect_call)
        g_ptr_array_add(sites, indirect_call);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (unsigned i = 0; i < sites->len; i++) {
        LLVMValueRef call = sites->pdata[i];
        restrict_by(&may, call, false);
        restrict_by_callers(&may, call, seen);
    }
    may.unwind &= may.anything;
    may.collect &= may.anything;
    return may;
}
