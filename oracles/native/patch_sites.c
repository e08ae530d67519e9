#include "oracles/native/patch_sites.h"

#include "ir/attributes.h"
#include "ir/call_site.h"
#include "ir/constants.h"
#include "ir/instructions.h"
#include "ir/managed/patchpoints.h"
#include "ir/statepoints.h"
#include "oracles/runtime/runtime.h"

#include <inttypes.h>

#define PATCH_BYTES_ATTRIBUTE "statepoint-num-patch-bytes"

// LLVM's ids for a statepoint that a pass or the code generator makes of a call.
static const uint64_t default_ids[] = {0xabcdef00, 0xabcdef0f};

static void set_number(LLVMValueRef site, unsigned position, uint64_t number) {
    LLVMSetOperand(site, position,
                   LLVMConstInt(LLVMTypeOf(LLVMGetOperand(site, position)), number, false));
}

static bool is_patched(LLVMValueRef call) {
    return ir_is_stack_map(call) || ir_is_patchpoint(call) ||
           (ir_is_statepoint(call) && patch_bytes(call));
}

static bool has_plain_symbol(LLVMValueRef target) {
    return LLVMIsAFunction(target) && LLVMGetLinkage(target) != LLVMPrivateLinkage &&
           *ir_name(target) && !strpbrk(ir_name(target), " \1\n@");
}

// Without a byte of its own, a site may share its address with the start of another block.
static void make_room(LLVMValueRef call) {
    if (ir_is_statepoint(call)) {
        if (!has_plain_symbol(site_target(call)))
            set_number(call, PATCHPOINT_BYTES, 0);
    } else if (is_patched(call) && !patch_bytes(call)) {
        set_number(call, PATCHPOINT_BYTES, 1);
    }
}

static unsigned patchpoint_actions(LLVMValueRef patchpoint, bool trusts_live_outs) {
    if (patchpoint_calls_target(patchpoint))
        return 0;
    unsigned actions = DV_SKIP_BYTES;
    LLVMTypeRef type = LLVMTypeOf(patchpoint);
    if (LLVMGetInstructionCallConv(patchpoint) == LLVMAnyRegCallConv)
        actions |= LLVMGetTypeKind(type) == LLVMVoidTypeKind ? 0 : DV_RESULT_IN_RECORD;
    else if (patchpoint_takes_result(patchpoint))
        actions |= ir_is_float(type) ? DV_RESULT_IN_XMM0 : DV_RESULT_IN_RAX;
    LLVMValueRef function = ir_function_of(patchpoint);
    const unsigned convention = LLVMGetFunctionCallConv(function);
    if (trusts_live_outs && (convention == LLVMCCallConv || convention == LLVMFastCallConv) &&
        !ir_attribute(function, FUNCTION_INDEX, "no_caller_saved_registers"))
        actions |= DV_OVERWRITE_DEAD;
    return actions;
}

// What follows the id in the list.
static char *describe_site(LLVMValueRef site, bool trusts_live_outs) {
    if (ir_is_statepoint(site))
        return g_strdup_printf("%u,%u,%s", patch_bytes(site), DV_CALL_TARGET,
                               ir_name(site_target(site)));
    const unsigned actions =
        ir_is_patchpoint(site) ? patchpoint_actions(site, trusts_live_outs) : 0;
    return g_strdup_printf("%u,%u", actions ? patch_bytes(site) : 0, actions);
}

// Maps each id to its description, which is empty for a statepoint that is left alone.
static void take_id(GHashTable *ids, uint64_t id, const char *description) {
    g_hash_table_insert(ids, g_memdup2(&id, sizeof id), g_strdup(description));
}

static void take_statepoint_id(GHashTable *ids, LLVMValueRef call) {
    LLVMAttributeRef setting = ir_attribute(call, FUNCTION_INDEX, "statepoint-id");
    unsigned length = 0;
    const char *digits = setting ? LLVMGetStringAttributeValue(setting, &length) : NULL;
    if (ir_is_statepoint(call))
        take_id(ids, patch_id(call), "");
    else if (length)
        take_id(ids, g_ascii_strtoull(digits, NULL, 10), "");
}

static char *number_sites(const GPtrArray *instructions, bool trusts_live_outs) {
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, g_free);
    g_autoptr(GPtrArray) sites = g_ptr_array_new();
    for (size_t i = 0; i < G_N_ELEMENTS(default_ids); i++)
        take_id(ids, default_ids[i], "");
    for (unsigned i = 0; i < instructions->len; i++) {
        LLVMValueRef call = instructions->pdata[i];
        if (!ir_is_call(call))
            continue;
        make_room(call);
        if (is_patched(call))
            g_ptr_array_add(sites, call);
        else
            take_statepoint_id(ids, call);
    }
    GString *list = g_string_new(NULL);
    uint64_t spare = 0;
    for (unsigned i = 0; i < sites->len; i++) {
        g_autofree char *description = describe_site(sites->pdata[i], trusts_live_outs);
        uint64_t id = patch_id(sites->pdata[i]);
        if (g_strcmp0(g_hash_table_lookup(ids, &id), description) == 0)
            continue;
        while (g_hash_table_contains(ids, &id))
            id = ++spare;
        set_number(sites->pdata[i], PATCHPOINT_ID, id);
        take_id(ids, id, description);
        g_string_append_printf(list, "%s%" PRIu64 ",%s", list->len ? " " : "", id, description);
    }
    return g_string_free(list, false);
}

void prepare_patch_sites(LLVMModuleRef module) {
    g_autoptr(GPtrArray) instructions = ir_all_instructions(module);
    g_free(number_sites(instructions, true));
}

char *list_patch_sites(LLVMModuleRef module, bool trusts_live_outs) {
    g_autoptr(GPtrArray) instructions = ir_all_instructions(module);
    // No pass has made a statepoint of such a call, and the code generator may not either.
    for (unsigned i = 0; i < instructions->len; i++) {
        if (ir_is_call(instructions->pdata[i]))
            ir_remove_attribute(instructions->pdata[i], FUNCTION_INDEX, PATCH_BYTES_ATTRIBUTE);
    }
    return number_sites(instructions, trusts_live_outs);
}
