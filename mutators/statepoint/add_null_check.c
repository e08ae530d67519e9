// Calls a new function, with an object and with null, whose test for null may become a fault in the
// first access. What comes before that access is what the code generator must move it across.
#include "ir/managed/deopt.h"
#include "mutators/toolkit/expressions/buffers.h"
#include "mutators/toolkit/expressions/expression.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"
#include "mutators/toolkit/toolkit.h"

enum { OBJECT, OTHER, LEFT, RIGHT, PARAMETERS };
enum { NULL_PAGE = 4096, FIELDS = 8 };

// Mostly near the start. The others lie on either side of the page that is sure to fault.
static LLVMValueRef field_of(mutation *m, LLVMValueRef object, bool is_large) {
    const unsigned start = is_large && rng_percent(m->rng, 60) ? NULL_PAGE - FIELDS * 4 : 0;
    return element_address(m, int_type(m, 8), object,
                           int_constant(int_type(m, 64), start + 8 * rng_below(m->rng, FIELDS)));
}

static LLVMValueRef access_field(mutation *m, LLVMValueRef address, LLVMValueRef value) {
    static const LLVMOpcode updates[] = {LLVMAdd, LLVMSub, LLVMAnd, LLVMOr, LLVMXor, LLVMMul};
    const unsigned roll = rng_below(m->rng, 100);
    LLVMValueRef result = value;
    if (roll >= 25) {
        LLVMValueRef load = LLVMBuildLoad2(m->builder, LLVMTypeOf(value), address, "");
        if (rng_percent(m->rng, 15))
            LLVMSetOrdering(load, LLVMAtomicOrderingUnordered);
        result = LLVMBuildBinOp(m->builder, RNG_PICK(m->rng, updates), value, load, "");
    }
    if (roll < 45)
        LLVMBuildStore(m->builder, result, address);
    return roll < 40 ? value : offer(m, result);
}

static void build_body(mutation *m, const LLVMValueRef *parameters, bool is_large) {
    LLVMTypeRef type = LLVMTypeOf(parameters[LEFT]);
    LLVMBasicBlockRef missing = new_block(m), present = new_block(m);
    const bool is_equality = rng_percent(m->rng, 60);
    LLVMValueRef test = LLVMBuildICmp(m->builder, is_equality ? LLVMIntEQ : LLVMIntNE,
                                      parameters[OBJECT], LLVMConstNull(pointer_type(m)), "");
    LLVMSetMetadata(LLVMBuildCondBr(m->builder, test, is_equality ? missing : present,
                                    is_equality ? present : missing),
                    LLVMGetMDKindIDInContext(m->context, MAKE_IMPLICIT, strlen(MAKE_IMPLICIT)),
                    LLVMMetadataAsValue(m->context, LLVMMDNodeInContext2(m->context, NULL, 0)));
    const unsigned mark = m->live->len;
    LLVMPositionBuilderAtEnd(m->builder, missing);
    LLVMBuildRet(m->builder,
                 rng_percent(m->rng, 50) ? build_expression(m, type, 0) : any_value(m, type));
    withdraw_since(m, mark);
    LLVMPositionBuilderAtEnd(m->builder, present);
    LLVMValueRef value = rng_percent(m->rng, 40) ? build_expression(m, type, 0)
                                                 : parameters[LEFT + rng_below(m->rng, 2)];
    if (rng_percent(m->rng, 30))
        value = access_field(m, field_of(m, parameters[OTHER], false), value);
    for (unsigned left = rng_between(m->rng, 1, 2); left > 0; left--)
        value = access_field(m, field_of(m, parameters[OBJECT], is_large), value);
    LLVMBuildRet(m->builder, value);
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    LLVMTypeRef type = int_type(m, 8U << rng_below(m->rng, 4));
    LLVMTypeRef types[] = {pointer_type(m), pointer_type(m), type, type};
    const bool is_large = rng_percent(m->rng, 5);
    LLVMValueRef function =
        new_function(m, "field", LLVMFunctionType(type, types, PARAMETERS, false));
    LLVMValueRef values[PARAMETERS];
    LLVMGetParams(function, values);
    build_body(m, values, is_large);

    place_before(m, site);
    const struct buffer buffer =
        pick_buffer(m, int_type(m, 64), 8 * FIELDS + (is_large ? NULL_PAGE : 0));
    values[OTHER] = buffer.start;
    values[LEFT] = any_value(m, type);
    values[RIGHT] = any_value(m, type);
    for (unsigned i = 0; i < 2; i++) {
        values[OBJECT] = i ? buffer.start : LLVMConstNull(pointer_type(m));
        observe(m, ir_build_call(m->builder, function, values, PARAMETERS));
    }
    observe_buffer(m, buffer);
    return fix_up_calls(m);
}

const struct mutator add_null_check_mutator = {has_room, rewrite};
