#include "mutators/toolkit/eh/pads.h"

#include "ir/statepoints.h"
#include "mutators/toolkit/eh/exceptions.h"
#include "mutators/toolkit/gc/bases.h"
#include "mutators/toolkit/gc/safepoints.h"

static bool has_catch_all(LLVMValueRef landingpad) {
    for (unsigned i = 0; i < LLVMGetNumClauses(landingpad); i++) {
        LLVMValueRef clause = LLVMGetClause(landingpad, i);
        LLVMTypeRef type = LLVMTypeOf(clause);
        if (is_pointer_type(type) ? LLVMIsNull(clause) : ir_element_count(type) == 0)
            return true;
    }
    return false;
}

static bool is_rethrow(LLVMValueRef instruction) {
    return LLVMIsAResumeInst(instruction) || ir_calls(instruction, "__cxa_rethrow");
}

// Looks only as far as the first join, which is where a handler ends.
static bool throws_again(LLVMBasicBlockRef block, unsigned depth) {
    FOR_EACH_INSTRUCTION(instruction, block) {
        if (is_rethrow(instruction))
            return true;
    }
    LLVMValueRef terminator = LLVMGetBasicBlockTerminator(block);
    for (unsigned i = 0; depth > 0 && i < LLVMGetNumSuccessors(terminator); i++) {
        g_autoptr(GPtrArray) predecessors = ir_predecessors(LLVMGetSuccessor(terminator, i));
        if (predecessors->len == 1 && throws_again(LLVMGetSuccessor(terminator, i), depth - 1))
            return true;
    }
    return false;
}

bool catches_everything(LLVMValueRef invoke) {
    LLVMBasicBlockRef pad = LLVMGetUnwindDest(invoke);
    return has_catch_all(ir_first_non_phi(pad)) && !throws_again(pad, 4);
}

bool is_always_entered(LLVMBasicBlockRef pad) {
    LLVMValueRef landing = LLVMIsALandingPadInst(ir_first_non_phi(pad));
    return landing && (LLVMIsCleanup(landing) || has_catch_all(landing));
}

static LLVMValueRef pad_start(LLVMBasicBlockRef pad) {
    return skip_projections(ir_insertion_point(pad));
}

LLVMValueRef own_pad_start(LLVMValueRef site) {
    if (!LLVMIsAInvokeInst(site))
        return NULL;
    LLVMBasicBlockRef pad = LLVMGetUnwindDest(site);
    g_autoptr(GPtrArray) predecessors = ir_predecessors(pad);
    return predecessors->len == 1 && is_always_entered(pad) ? pad_start(pad) : NULL;
}

void observe_in_pad(mutation *m, LLVMValueRef invoke, const LLVMValueRef *values, unsigned count,
                    bool as_phis) {
    LLVMBasicBlockRef pad = LLVMGetUnwindDest(invoke);
    if (!is_always_entered(pad))
        return;
    g_autoptr(GPtrArray) predecessors = ir_predecessors(pad);
    LLVMValueRef arrived[MAX_PAYLOADS];
    const bool has_token = wants_token_pads(ir_function_of(invoke));
    unsigned kept = 0;
    for (unsigned i = 0; i < count; i++) {
        if (has_token || !ir_holds_reference(LLVMTypeOf(values[i])))
            arrived[kept++] = values[i];
    }
    for (unsigned i = 0; i < kept && (as_phis || predecessors->len > 1); i++) {
        LLVMPositionBuilderBefore(m->builder, ir_first_non_phi(pad));
        LLVMValueRef phi = LLVMBuildPhi(m->builder, LLVMTypeOf(arrived[i]), "");
        for (unsigned j = 0; j < predecessors->len; j++) {
            LLVMBasicBlockRef from = predecessors->pdata[j];
            LLVMValueRef incoming = arrived[i], other = LLVMGetBasicBlockTerminator(from);
            if (other != invoke) {
                place_before(m, other);
                incoming = payload_value(m, LLVMTypeOf(phi));
            }
            LLVMAddIncoming(phi, &incoming, &from, 1);
        }
        arrived[i] = phi;
    }
    place_before(m, pad_start(pad));
    observe_payloads(m, arrived, kept);
}

static LLVMValueRef build_landingpad(mutation *m, bool token) {
    LLVMTypeRef fields[] = {pointer_type(m), int_type(m, 32)};
    LLVMTypeRef type = token ? LLVMTokenTypeInContext(m->context)
                             : LLVMStructTypeInContext(m->context, fields, 2, false);
    return LLVMBuildLandingPad(m->builder, type, NULL, 0, "");
}

// Makes the site an invoke of a pad without clauses, and leaves the place in that pad, before the
// `unreachable` that ends it for now.
static LLVMValueRef add_pad(mutation *m, LLVMValueRef site, LLVMValueRef *landing) {
    const bool token = wants_token_pads(ir_function_of(site));
    set_personality(m, ir_function_of(site));
    place_before(m, site);
    g_autoptr(call_plan) plan = call_plan_read(site);
    plan->unwind = new_block(m);
    LLVMPositionBuilderAtEnd(m->builder, plan->unwind);
    *landing = build_landingpad(m, token);
    LLVMValueRef end = LLVMBuildUnreachable(m->builder);
    site = call_replace(site, plan);
    place_before(m, end);
    return site;
}

// Drops the `unreachable`, so that the place is the open end of its block.
static void reopen(mutation *m) {
    LLVMBasicBlockRef block = LLVMGetInsertBlock(m->builder);
    ir_erase(LLVMGetBasicBlockTerminator(block));
    LLVMPositionBuilderAtEnd(m->builder, block);
}

static void observe_some_live(mutation *m) {
    LLVMValueRef live = pick_live(m, is_plain_data);
    observe(m, live ? live : int_constant(int_type(m, 32), rng_below(m->rng, 1000)));
}

// Adds clauses for some of the thrown types. Returns the index of one.
static unsigned add_typed_clauses(mutation *m, LLVMValueRef landing) {
    const unsigned first = rng_below(m->rng, THROWN_TYPES);
    const unsigned count = rng_between(m->rng, 1, THROWN_TYPES);
    for (unsigned i = 0; i < count; i++)
        LLVMAddClause(landing, type_info(m, (first + i) % THROWN_TYPES));
    return (first + rng_below(m->rng, count)) % THROWN_TYPES;
}

static LLVMValueRef is_of_type(mutation *m, LLVMValueRef landing, unsigned index) {
    LLVMValueRef info = type_info(m, index);
    LLVMValueRef id = call_overloaded(m, "llvm.eh.typeid.for", &info, 1);
    LLVMValueRef selector = LLVMBuildExtractValue(m->builder, landing, 1, "");
    return LLVMBuildICmp(m->builder, LLVMIntEQ, selector, id, "");
}

static LLVMValueRef filter_of(mutation *m, unsigned count) {
    LLVMValueRef infos[THROWN_TYPES];
    for (unsigned i = 0; i < count; i++)
        infos[i] = type_info(m, i);
    return LLVMConstArray2(pointer_type(m), infos, count);
}

static void handle_everything(mutation *m, LLVMValueRef landing) {
    LLVMValueRef object = begin_catch(m, landing);
    if (rng_percent(m->rng, 50)) {
        const unsigned index = add_typed_clauses(m, landing);
        LLVMValueRef other = new_global(m, "other", LLVMConstAllOnes(thrown_type(m, index)));
        object = LLVMBuildSelect(m->builder, is_of_type(m, landing, index), object, other, "");
        observe(m, LLVMBuildLoad2(m->builder, thrown_type(m, index), object, ""));
    }
    LLVMAddClause(landing, LLVMConstNull(pointer_type(m)));
    end_catch(m);
}

// What a value of the normal edge is on the way from the pad. A relocate's operand is stale there,
// which fix_up_calls mends.
static LLVMValueRef substitute_for(mutation *m, LLVMValueRef value) {
    if (ir_is_relocate(value))
        return relocated_value(value);
    LLVMTypeRef type = LLVMTypeOf(value);
    return is_pointer_type(type) || is_plain_data(type) ? payload_value(m, type) : NULL;
}

// The values that the site defines: itself, or a statepoint's projections.
static GPtrArray *defined_by(LLVMValueRef site) {
    if (ir_is_statepoint(site))
        return statepoint_projections(site);
    GPtrArray *values = g_ptr_array_new();
    if (site_result(site))
        g_ptr_array_add(values, site);
    return values;
}

// Ends the handler at the place in a branch to the code after the invoke.
static bool rejoin(mutation *m, LLVMValueRef invoke) {
    g_autoptr(GPtrArray) values = defined_by(invoke);
    g_autoptr(GPtrArray) substitutes = g_ptr_array_new();
    for (unsigned i = 0; i < values->len; i++) {
        g_ptr_array_add(substitutes, substitute_for(m, values->pdata[i]));
        if (!substitutes->pdata[i])
            return false;
    }
    LLVMBasicBlockRef join = LLVMGetNormalDest(invoke);
    LLVMBasicBlockRef from[] = {LLVMGetInstructionParent(invoke), LLVMGetInsertBlock(m->builder)};
    if (ir_is_statepoint(invoke)) {
        for (unsigned i = 0; i < values->len; i++) {
            if (values->pdata[i] != LLVMGetFirstInstruction(join))
                ir_move_before(values->pdata[i], LLVMGetFirstInstruction(join));
        }
        from[0] = ir_split_before(skip_projections(LLVMGetFirstInstruction(join)));
    }
    reopen(m);
    LLVMBuildBr(m->builder, join);
    for (unsigned i = 0; i < values->len; i++) {
        LLVMValueRef inputs[] = {values->pdata[i], substitutes->pdata[i]};
        LLVMPositionBuilderBefore(m->builder, ir_first_non_phi(join));
        LLVMValueRef phi = LLVMBuildPhi(m->builder, LLVMTypeOf(inputs[0]), "");
        LLVMReplaceAllUsesWith(inputs[0], phi);
        LLVMAddIncoming(phi, inputs, from, 2);
    }
    return true;
}

static bool knows_types(LLVMValueRef instruction) {
    return has_personality(ir_function_of(instruction), CXX_PERSONALITY);
}

LLVMValueRef catch_at(mutation *m, LLVMValueRef site) {
    LLVMValueRef landing, invoke = add_pad(m, site, &landing);
    if (has_personality(ir_function_of(invoke), C_PERSONALITY)) // It has no handlers.
        LLVMSetPersonalityFn(ir_function_of(invoke), personality_named(m, CXX_PERSONALITY));
    if (LLVMGetTypeKind(LLVMTypeOf(landing)) == LLVMTokenTypeKind || !knows_types(invoke))
        LLVMAddClause(landing, LLVMConstNull(pointer_type(m)));
    else
        handle_everything(m, landing);
    observe_some_live(m);
    return rejoin(m, invoke) ? invoke : NULL;
}

static void clean_up(mutation *m, LLVMValueRef landing) {
    LLVMSetCleanup(landing, true);
    if (knows_types(landing) && swarm_allows(m, "filter", 30) && rng_percent(m->rng, 50))
        LLVMAddClause(landing, filter_of(m, THROWN_TYPES));
    observe_some_live(m);
    reopen(m);
    LLVMBuildResume(m->builder, landing);
}

static void catch_and_rethrow(mutation *m, LLVMValueRef landing) {
    LLVMAddClause(landing, LLVMConstNull(pointer_type(m)));
    begin_catch(m, landing);
    observe_some_live(m);
    reopen(m);
    LLVMBasicBlockRef never = new_block(m), leaving = new_block(m);
    LLVMValueRef rethrow = rethrow_function(m);
    LLVMBuildInvoke2(m->builder, LLVMGlobalGetValueType(rethrow), rethrow, NULL, 0, never, leaving,
                     "");
    LLVMPositionBuilderAtEnd(m->builder, never);
    LLVMBuildUnreachable(m->builder);
    LLVMPositionBuilderAtEnd(m->builder, leaving);
    LLVMValueRef again = build_landingpad(m, false);
    LLVMSetCleanup(again, true);
    end_catch(m);
    LLVMBuildResume(m->builder, again);
}

static bool catch_one_type(mutation *m, LLVMValueRef invoke, LLVMValueRef landing) {
    const unsigned index = rng_below(m->rng, THROWN_TYPES);
    LLVMSetCleanup(landing, true);
    LLVMAddClause(landing, type_info(m, index));
    LLVMValueRef matches = is_of_type(m, landing, index);
    reopen(m);
    LLVMBasicBlockRef passing = new_block(m), handler = new_block(m);
    LLVMBuildCondBr(m->builder, matches, handler, passing);
    LLVMPositionBuilderAtEnd(m->builder, passing);
    LLVMBuildResume(m->builder, landing);
    LLVMPositionBuilderAtEnd(m->builder, handler);
    LLVMPositionBuilderBefore(m->builder, LLVMBuildUnreachable(m->builder));
    observe(m, LLVMBuildLoad2(m->builder, thrown_type(m, index), begin_catch(m, landing), ""));
    end_catch(m);
    return rejoin(m, invoke);
}

LLVMValueRef intercept_at(mutation *m, LLVMValueRef site) {
    if (wants_token_pads(ir_function_of(site)))
        return catch_at(m, site);
    LLVMValueRef landing, invoke = add_pad(m, site, &landing);
    const unsigned draw = rng_below(m->rng, 100);
    if (draw < 50 || !knows_types(landing))
        clean_up(m, landing);
    else if (draw < 70)
        catch_and_rethrow(m, landing);
    else if (!catch_one_type(m, invoke, landing))
        return NULL;
    return invoke;
}
