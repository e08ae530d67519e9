// A global holds the address of the buffer while a jump is due, and null at all other times, since
// other calls may lead to the same code.
#include "mutators/toolkit/eh/jumps.h"

#include "ir/statepoints.h"
#include "mutators/toolkit/calls/callee.h"
#include "mutators/toolkit/control_flow/joins.h"
#include "mutators/toolkit/eh/exceptions.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"

enum { LIBRARY_WORDS = 25, BUILTIN_WORDS = 5, STACK_WORD = 2, MOST_KEPT = 8 };

extern const struct mutator keep_alive_mutator, frame_objects_mutator;

bool can_jump_at(LLVMValueRef site) {
    return is_open_site(site) && LLVMIsAFunction(site_target(site)) &&
           site_target(site) != ir_function_of(site);
}

static LLVMValueRef call_library(mutation *m, const char *name, const char *attribute,
                                 LLVMTypeRef result, LLVMValueRef *arguments, unsigned count) {
    LLVMValueRef call = ir_call_named(m->builder, name, result, arguments, count);
    ir_add_attribute(call, FUNCTION_INDEX, attribute, 0);
    ir_add_attribute(ir_callee(call), FUNCTION_INDEX, attribute, 0);
    ir_add_attribute(ir_callee(call), FUNCTION_INDEX, "nounwind", 0);
    ir_add_string_attribute(ir_callee(call), FUNCTION_INDEX, "gc-leaf-function", "");
    return call;
}

static LLVMValueRef build_setjmp(mutation *m, LLVMValueRef buffer, bool is_builtin) {
    if (!is_builtin)
        return call_library(m, "_setjmp", "returns_twice", int_type(m, 32), &buffer, 1);
    LLVMTypeRef pointer = pointer_type(m);
    LLVMValueRef level = int_constant(int_type(m, 32), 0),
                 word = int_constant(int_type(m, 64), STACK_WORD);
    LLVMBuildStore(m->builder,
                   ir_build_call(m->builder,
                                 ir_intrinsic(m->module, "llvm.frameaddress", &pointer, 1), &level,
                                 1),
                   buffer);
    LLVMValueRef stack_word = LLVMBuildGEP2(m->builder, pointer, buffer, &word, 1, "");
    LLVMBuildStore(m->builder, call_on_stack(m, "llvm.stacksave", NULL), stack_word);
    return ir_build_call(m->builder, ir_intrinsic(m->module, "llvm.eh.sjlj.setjmp", NULL, 0),
                         &buffer, 1);
}

void build_longjmp(mutation *m, LLVMValueRef buffer, bool is_builtin) {
    LLVMValueRef arguments[] = {buffer, is_builtin ? NULL : any_value(m, int_type(m, 32))};
    if (is_builtin)
        ir_build_call(m->builder, ir_intrinsic(m->module, "llvm.eh.sjlj.longjmp", NULL, 0),
                      arguments, 1);
    else
        call_library(m, "longjmp", "noreturn", LLVMVoidTypeInContext(m->context), arguments, 2);
    LLVMBuildUnreachable(m->builder);
}

// What the second return must find as it was left.
struct survivors {
    unsigned count;
    LLVMValueRef values[MOST_KEPT + 2];
    LLVMValueRef changed; // A volatile local or a global, which changes after the first return.
};

static void store_changed(mutation *m, const struct survivors *kept) {
    LLVMValueRef store =
        LLVMBuildStore(m->builder, payload_value(m, int_type(m, 64)), kept->changed);
    LLVMSetVolatile(store, !LLVMIsAGlobalVariable(kept->changed));
}

static struct survivors make_survivors(mutation *m) {
    struct survivors kept = {.count = rng_below(m->rng, MOST_KEPT + 1)};
    LLVMTypeRef types[MOST_KEPT], word = int_type(m, 64);
    random_payload_types(m, types, kept.count);
    // No stack map says where the second return finds a reference.
    for (unsigned i = 0; i < kept.count; i++) {
        LLVMTypeRef type = ir_holds_reference(types[i]) ? word : types[i];
        kept.values[i] = rng_percent(m->rng, 60) ? unique_payload(m, type) : payload_value(m, type);
    }
    const bool is_local = rng_percent(m->rng, 70);
    kept.changed =
        is_local ? new_stack_slot(m, word) : new_global(m, "changed", LLVMConstNull(word));
    if (is_local && rng_percent(m->rng, 50))
        mark_lifetime(m, "llvm.lifetime.start", kept.changed, allocation_size(m, word));
    else if (!is_local && rng_percent(m->rng, 50))
        LLVMSetLinkage(kept.changed, LLVMInternalLinkage);
    if (rng_percent(m->rng, 50))
        store_changed(m, &kept);
    return kept;
}

static void observe_survivors(mutation *m, struct survivors *kept, LLVMValueRef returned) {
    LLVMValueRef load = LLVMBuildLoad2(m->builder, int_type(m, 64), kept->changed, "");
    LLVMSetVolatile(load, !LLVMIsAGlobalVariable(kept->changed));
    kept->values[kept->count++] = load;
    kept->values[kept->count++] = returned;
    observe_payloads(m, kept->values, kept->count);
}

// Ends the place's block in a branch to what follows the call.
static void skip_call(mutation *m, LLVMValueRef call) {
    LLVMBasicBlockRef handler = LLVMGetInsertBlock(m->builder),
                      after = LLVMGetInstructionParent(call);
    LLVMValueRef substitute = site_result(call) ? payload_value(m, LLVMTypeOf(call)) : NULL;
    LLVMBasicBlockRef calling = ir_split_before(LLVMGetNextInstruction(call));
    LLVMBuildBr(m->builder, after);
    if (!substitute)
        return;
    LLVMValueRef phi = new_phi(m, after, LLVMTypeOf(call));
    LLVMReplaceAllUsesWith(call, phi);
    add_incoming(phi, call, calling);
    add_incoming(phi, substitute, handler);
}

static bool can_skip(LLVMValueRef site) {
    LLVMTypeRef type = LLVMTypeOf(site);
    return LLVMIsACallInst(site) && (is_void(type) || is_plain_data(type));
}

static void add_setjmp(mutation *m, LLVMValueRef site, LLVMValueRef due, bool is_builtin) {
    LLVMValueRef null = LLVMConstNull(pointer_type(m));
    place_before(m, after_site(site));
    LLVMBuildStore(m->builder, null, due);
    place_before(m, site);
    LLVMTypeRef type = LLVMArrayType2(int_type(m, 64), is_builtin ? BUILTIN_WORDS : LIBRARY_WORDS);
    LLVMValueRef buffer = rng_percent(m->rng, 60) ? new_stack_slot(m, type)
                                                  : new_global(m, "buffer", LLVMConstNull(type));
    LLVMSetAlignment(buffer, 16);
    struct survivors kept = make_survivors(m);
    LLVMValueRef returned = build_setjmp(m, buffer, is_builtin);
    LLVMBasicBlockRef rest = open_gap(m, site), second = new_block(m), first = new_block(m);
    LLVMBuildCondBr(m->builder, LLVMBuildIsNull(m->builder, returned, ""), first, second);
    const unsigned mark = m->live->len;
    LLVMPositionBuilderAtEnd(m->builder, first);
    store_changed(m, &kept);
    LLVMBuildStore(m->builder, buffer, due);
    LLVMBuildBr(m->builder, rest);
    withdraw_since(m, mark);
    LLVMPositionBuilderAtEnd(m->builder, second);
    observe_survivors(m, &kept, returned);
    if (can_skip(site) && rng_percent(m->rng, 65))
        skip_call(m, site);
    else
        LLVMBuildBr(m->builder, rest);
}

static bool calls_on(G_GNUC_UNUSED mutation *m, LLVMValueRef site) {
    return can_jump_at(site);
}

// A point in the callee, or a few calls further down.
static LLVMValueRef pick_point_below(mutation *m, LLVMValueRef site) {
    LLVMValueRef caller = ir_function_of(site);
    for (;;) {
        LLVMValueRef callee = site_target(site);
        allow_leaving(site);
        allow_leaving(callee);
        if (callee == caller)
            return NULL;
        site = rng_percent(m->rng, 50) ? pick_site(m, callee, calls_on, false) : NULL;
        if (!site)
            return pick_reached_point(m, callee);
    }
}

LLVMValueRef open_jump(mutation *m, LLVMValueRef site, bool is_builtin) {
    LLVMValueRef point = pick_point_below(m, site);
    if (!point)
        return NULL;
    LLVMValueRef null = LLVMConstNull(pointer_type(m)), due = new_global(m, "due", null);
    add_setjmp(m, site, due, is_builtin);
    place_before(m, point);
    LLVMValueRef buffer = LLVMBuildLoad2(m->builder, pointer_type(m), due, "");
    LLVMBuildStore(m->builder, null, due);
    LLVMValueRef is_time = now_and_then(m, true);
    LLVMValueRef jumps =
        LLVMBuildAnd(m->builder, LLVMBuildIsNotNull(m->builder, buffer, ""), is_time, "");
    LLVMBasicBlockRef rest = open_gap(m, point), leaving = new_block(m);
    LLVMBuildCondBr(m->builder, jumps, leaving, rest);
    LLVMPositionBuilderAtEnd(m->builder, leaving);
    return buffer;
}

bool stress_frame_at(mutation *m, LLVMValueRef site) {
    const unsigned draw = rng_below(m->rng, 100);
    if (draw >= 55)
        return fix_up_calls(m);
    place_before(m, site);
    return (draw < 35 ? keep_alive_mutator : frame_objects_mutator).rewrite(m, site);
}
