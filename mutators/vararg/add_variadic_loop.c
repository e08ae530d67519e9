// Adds a function whose loop copies a counted list into the array that ends a large record, and
// calls it with lists of different lengths.
#include "mutators/toolkit/calls/callee.h"
#include "mutators/toolkit/calls/conventions.h"
#include "mutators/toolkit/fixup/fix_up_calls.h"
#include "mutators/toolkit/vararg/lists.h"

enum { MAX_PATTERN = 3, MAX_ARGUMENTS = 18, ARRAY_FIELD = 2 };

struct copier {
    LLVMValueRef function;
    LLVMTypeRef record;
    LLVMTypeRef pattern[MAX_PATTERN]; // What one trip reads.
    unsigned pattern_length;
};

static LLVMTypeRef random_record_type(mutation *m) {
    LLVMTypeRef fields[3] = {random_scalar_type(m)};
    fields[1] = LLVMArrayType2(int_type(m, 16), rng_between(m->rng, 1, 200));
    fields[ARRAY_FIELD] = LLVMArrayType2(int_type(m, 64), MAX_ARGUMENTS);
    return LLVMStructTypeInContext(m->context, fields, 3, false);
}

static LLVMValueRef array_slot(mutation *m, const struct copier *copier, LLVMValueRef record,
                               LLVMValueRef index) {
    LLVMValueRef path[] = {int_constant(int_type(m, 32), 0),
                           int_constant(int_type(m, 32), ARRAY_FIELD), index};
    return LLVMBuildGEP2(m->builder, copier->record, record, path, 3, "");
}

static void copy_one_trip(mutation *m, const struct copier *copier, LLVMValueRef position,
                          LLVMValueRef list, LLVMValueRef index) {
    LLVMValueRef values[MAX_PATTERN];
    for (unsigned i = 0; i < copier->pattern_length; i++)
        values[i] = read_argument(m, position, list, copier->pattern[i], random_reader(m));
    LLVMValueRef digest = digest_payloads(m, values, copier->pattern_length);
    LLVMBuildStore(m->builder, digest,
                   array_slot(m, copier, LLVMGetParam(copier->function, 0), index));
}

static void define_copier(mutation *m, struct copier *copier) {
    LLVMTypeRef counter = int_type(m, rng_percent(m->rng, 60) ? 32 : 64);
    LLVMTypeRef parameters[] = {pointer_type(m), counter};
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(m->context), parameters, 2, true);
    copier->function = new_function(m, "copier", type);
    LLVMSetFunctionCallConv(copier->function, random_convention(m, type));
    random_variadic_types(m, copier->function, copier->pattern, copier->pattern_length);

    LLVMValueRef list = start_list(m);
    LLVMBasicBlockRef done = new_block(m), loop = new_block(m);
    LLVMBasicBlockRef from[] = {LLVMGetInsertBlock(m->builder), loop};
    LLVMBuildBr(m->builder, loop);
    LLVMPositionBuilderAtEnd(m->builder, done);
    end_list(m, list);
    LLVMBuildRetVoid(m->builder);

    LLVMPositionBuilderAtEnd(m->builder, loop);
    LLVMValueRef index = LLVMBuildPhi(m->builder, counter, "");
    LLVMValueRef steps[] = {LLVMConstNull(counter),
                            LLVMBuildAdd(m->builder, index, int_constant(counter, 1), "")};
    LLVMAddIncoming(index, steps, from, 2);
    LLVMValueRef more =
        LLVMBuildICmp(m->builder, LLVMIntSLT, steps[1], LLVMGetParam(copier->function, 1), "");
    LLVMBuildCondBr(m->builder, more, loop, done);
    place_before(m, steps[1]);
    copy_one_trip(m, copier, steps[1], list, index);
}

static void call_copier(mutation *m, const struct copier *copier, LLVMValueRef record) {
    const unsigned wanted = random_payload_count(m);
    const unsigned trips = MIN(wanted, MAX_ARGUMENTS / copier->pattern_length);
    LLVMValueRef arguments[2 + MAX_ARGUMENTS] = {
        record, int_constant(LLVMTypeOf(LLVMGetParam(copier->function, 1)), trips)};
    unsigned count = 2;
    for (unsigned i = 0; i < trips * copier->pattern_length; i++)
        arguments[count++] = payload_value(m, copier->pattern[i % copier->pattern_length]);
    build_matching_call(m, copier->function, arguments, count);
    observe_memory(m, array_slot(m, copier, record, LLVMConstNull(int_type(m, 32))), trips);
}

static bool rewrite(mutation *m, LLVMValueRef site) {
    struct copier copier = {.record = random_record_type(m)};
    copier.pattern_length = rng_between(m->rng, 1, MAX_PATTERN);
    define_copier(m, &copier);
    place_before(m, site);
    LLVMValueRef record = new_global(m, "record", LLVMConstNull(copier.record));
    for (unsigned calls = rng_between(m->rng, 1, 2); calls > 0; calls--)
        call_copier(m, &copier, record);
    return fix_up_calls(m);
}

const struct mutator add_variadic_loop_mutator = {.rewrite = rewrite};
