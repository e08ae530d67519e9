#include "mutators/toolkit/eh/exceptions.h"

#include "mutators/toolkit/calls/group.h"
#include "mutators/toolkit/eh/pads.h"

static const struct {
    const char *info;
    unsigned bits;
} THROWN[THROWN_TYPES] = {{"_ZTIi", 32}, {"_ZTIj", 32}, {"_ZTIl", 64}, {"_ZTIs", 16}, {"_ZTIc", 8}};

LLVMTypeRef thrown_type(const mutation *m, unsigned index) {
    return int_type(m, THROWN[index].bits);
}

LLVMValueRef type_info(mutation *m, unsigned index) {
    LLVMValueRef info = LLVMGetNamedGlobal(m->module, THROWN[index].info);
    if (!info) {
        info = LLVMAddGlobal(m->module, pointer_type(m), THROWN[index].info);
        LLVMSetGlobalConstant(info, true);
    }
    return info;
}

LLVMValueRef personality_named(mutation *m, const char *name) {
    return ir_declare(m->module, name, LLVMFunctionType(int_type(m, 32), NULL, 0, true));
}

void set_personality(mutation *m, LLVMValueRef function) {
    if (!LLVMHasPersonalityFn(function))
        LLVMSetPersonalityFn(function, personality_named(m, swarm_allows(m, RUST_PERSONALITY, 15)
                                                                ? RUST_PERSONALITY
                                                                : CXX_PERSONALITY));
}

bool has_personality(LLVMValueRef function, const char *name) {
    return LLVMHasPersonalityFn(function) &&
           g_str_equal(ir_name(LLVMGetPersonalityFn(function)), name);
}

LLVMValueRef begin_catch(mutation *m, LLVMValueRef landingpad) {
    LLVMValueRef exception = LLVMBuildExtractValue(m->builder, landingpad, 0, "");
    return ir_call_named(m->builder, "__cxa_begin_catch", pointer_type(m), &exception, 1);
}

void end_catch(mutation *m) {
    ir_call_named(m->builder, "__cxa_end_catch", LLVMVoidTypeInContext(m->context), NULL, 0);
}

LLVMValueRef rethrow_function(mutation *m) {
    return ir_declare(m->module, "__cxa_rethrow",
                      LLVMFunctionType(LLVMVoidTypeInContext(m->context), NULL, 0, false));
}

// The psABI's struct _Unwind_Exception: a class, a cleanup function, and the unwinder's two words.
LLVMValueRef new_exception(mutation *m) {
    LLVMValueRef zero = int_constant(int_type(m, 64), 0);
    LLVMValueRef words[] = {int_constant(int_type(m, 64), rng_between(m->rng, 1, 255)), zero, zero,
                            zero};
    LLVMValueRef exception =
        new_global(m, "exception", LLVMConstArray2(int_type(m, 64), words, G_N_ELEMENTS(words)));
    LLVMSetAlignment(exception, 16);
    return exception;
}

static void build_raise(mutation *m) {
    LLVMValueRef exception = new_exception(m);
    ir_call_named(m->builder, "_Unwind_RaiseException", int_type(m, 32), &exception, 1);
    LLVMBuildUnreachable(m->builder);
}

static void build_throw(mutation *m) {
    const unsigned index = rng_below(m->rng, THROWN_TYPES);
    LLVMValueRef value = any_value(m, thrown_type(m, index));
    LLVMValueRef size = int_constant(int_type(m, 64), THROWN[index].bits / 8);
    LLVMValueRef object =
        ir_call_named(m->builder, "__cxa_allocate_exception", pointer_type(m), &size, 1);
    LLVMBuildStore(m->builder, value, object);
    LLVMValueRef arguments[] = {object, type_info(m, index), LLVMConstNull(pointer_type(m))};
    ir_call_named(m->builder, "__cxa_throw", LLVMVoidTypeInContext(m->context), arguments, 3);
    LLVMBuildUnreachable(m->builder);
}

LLVMValueRef now_and_then(mutation *m, bool at_first) {
    LLVMTypeRef type = int_type(m, 32);
    const unsigned period = rng_between(m->rng, 2, 4);
    LLVMValueRef counter = new_global(m, "turn", int_constant(type, at_first ? 0 : period - 1));
    LLVMValueRef turn = LLVMBuildLoad2(m->builder, type, counter, "");
    LLVMBuildStore(m->builder, LLVMBuildAdd(m->builder, turn, int_constant(type, 1), ""), counter);
    return LLVMBuildIsNull(m->builder,
                           LLVMBuildURem(m->builder, turn, int_constant(type, period), ""), "");
}

void allow_leaving(LLVMValueRef holder) {
    static const char *const PROMISES[] = {"nounwind", "memory", "speculatable", "nofree",
                                           "willreturn"};
    for (unsigned i = 0; i < G_N_ELEMENTS(PROMISES); i++)
        ir_remove_attribute(holder, FUNCTION_INDEX, PROMISES[i]);
}

// Gives a site what it needs now that it throws. Sets *passes_on if the exception can leave the
// site's function.
static bool deal_with_throw(mutation *m, LLVMValueRef site, bool *passes_on) {
    const bool outermost = !is_own_function(ir_function_of(site));
    allow_leaving(site);
    if (!LLVMIsAInvokeInst(site) && is_open_site(site)) {
        const unsigned draw = outermost ? 0 : rng_below(m->rng, 100);
        if (draw < 55)
            site = catch_at(m, site);
        else if (draw < 80)
            site = intercept_at(m, site);
        if (!site)
            return false;
    }
    *passes_on = !LLVMIsAInvokeInst(site) || !catches_everything(site);
    return !(outermost && *passes_on);
}

static bool contain(mutation *m, LLVMValueRef thrower) {
    g_autoptr(GPtrArray) throwers = g_ptr_array_new();
    g_ptr_array_add(throwers, thrower);
    for (unsigned i = 0; i < throwers->len; i++) {
        allow_leaving(throwers->pdata[i]);
        g_autoptr(GPtrArray) sites = sites_calling(throwers->pdata[i]);
        for (unsigned j = 0; j < sites->len; j++) {
            LLVMValueRef caller = ir_function_of(sites->pdata[j]);
            bool passes_on;
            if (!deal_with_throw(m, sites->pdata[j], &passes_on))
                return false;
            if (passes_on && !g_ptr_array_find(throwers, caller, NULL))
                g_ptr_array_add(throwers, caller);
        }
    }
    return true;
}

bool throw_before(mutation *m, LLVMValueRef position) {
    const bool runs_once = times_entered(m, LLVMGetInstructionParent(position)) < 2;
    place_before(m, position);
    LLVMValueRef condition = runs_once || rng_percent(m->rng, 60)
                                 ? now_and_then(m, runs_once || rng_percent(m->rng, 40))
                                 : any_condition(m);
    LLVMBasicBlockRef rest = open_gap(m, position), thrower = new_block(m);
    LLVMBuildCondBr(m->builder, condition, thrower, rest);
    LLVMPositionBuilderAtEnd(m->builder, thrower);
    if (swarm_allows(m, RUST_PERSONALITY, 15) || swarm_allows(m, "raised-exception", 8))
        build_raise(m);
    else
        build_throw(m);
    return contain(m, ir_function_of(position));
}
