#include "mutators/toolkit/vararg/extend.h"

#include "mutators/toolkit/calls/conventions.h"
#include "mutators/toolkit/vararg/layout.h"
#include "mutators/toolkit/vararg/lists.h"

// An aggregate among the edit's types stands for a record that is passed byval.
static LLVMValueRef new_argument(mutation *m, LLVMTypeRef type) {
    if (!ir_is_aggregate(type))
        return payload_value(m, type);
    LLVMValueRef record = new_global(m, "record", random_constant(m, type));
    LLVMSetAlignment(record, record_alignment(m, type));
    return record;
}

static void mark_records(mutation *m, const struct parameter_edit *edit, LLVMValueRef site) {
    for (unsigned i = 0; i < edit->added && !ir_is_musttail(site); i++) {
        if (!ir_is_aggregate(edit->types[i]))
            continue;
        const unsigned index = site_attribute_index(site, edit->position + i);
        ir_add_type_attribute(site, index, "byval", edit->types[i]);
        ir_add_attribute(site, index, "align", record_alignment(m, edit->types[i]));
    }
}

static void pass(mutation *m, const struct parameter_edit *edit, G_GNUC_UNUSED LLVMValueRef site,
                 const LLVMValueRef *removed, LLVMValueRef *added) {
    for (unsigned i = 0; i < edit->added; i++)
        added[i] = i < edit->removed ? removed[i] : new_argument(m, edit->types[i]);
}

static void read_all(mutation *m, const struct parameter_edit *edit, LLVMValueRef position,
                     LLVMValueRef list, LLVMValueRef *values) {
    for (unsigned i = 0; i < edit->added; i++) {
        // The longer ways to read would make a long list too large a case.
        const enum reader reader =
            rng_below(m->rng, edit->added) < 2 ? random_reader(m) : BY_INSTRUCTION;
        values[i] = ir_is_aggregate(edit->types[i])
                        ? read_system_v_record(m, list, edit->types[i])
                        : read_argument(m, position, list, edit->types[i], reader);
    }
    observe_payloads(m, values + edit->removed, edit->added - edit->removed);
}

static bool forwards_list(LLVMValueRef function) {
    FOR_EACH_BLOCK(block, function) {
        LLVMValueRef last_call = LLVMGetPreviousInstruction(LLVMGetBasicBlockTerminator(block));
        if (last_call && ir_is_musttail(last_call))
            return true;
    }
    return false;
}

static GPtrArray *list_starts(LLVMValueRef function) {
    GPtrArray *starts = g_ptr_array_new();
    FOR_EACH_BLOCK(block, function) {
        FOR_EACH_INSTRUCTION(instruction, block) {
            if (ir_calls(instruction, "llvm.va_start"))
                g_ptr_array_add(starts, instruction);
        }
    }
    return starts;
}

static void receive(mutation *m, const struct parameter_edit *edit, LLVMValueRef start,
                    G_GNUC_UNUSED const LLVMValueRef *added, LLVMValueRef *removed) {
    LLVMValueRef function = ir_function_of(start), values[MAX_PAYLOADS];
    g_autoptr(GPtrArray) starts = list_starts(function);
    const bool forwards = forwards_list(function);
    if (forwards)
        ir_add_string_attribute(function, FUNCTION_INDEX, "thunk", "");
    if (edit->removed || (starts->len == 0 && (!forwards || rng_percent(m->rng, 30)))) {
        LLVMValueRef list = start_list(m);
        read_all(m, edit, start, list, values);
        end_list(m, list);
        for (unsigned i = 0; i < edit->removed; i++)
            removed[i] = values[i];
    }
    // The lists that were there must get past the new arguments.
    for (unsigned i = 0; i < starts->len; i++) {
        LLVMValueRef next = LLVMGetNextInstruction(starts->pdata[i]);
        place_before(m, next);
        read_all(m, edit, next, LLVMGetOperand(starts->pdata[i], 0), values);
    }
}

static unsigned movable_parameters(LLVMValueRef function, unsigned limit) {
    unsigned count = 0;
    for (unsigned i = LLVMCountParams(function); i-- > 0 && count < limit; count++) {
        if (has_passing_attribute(function, i) ||
            !can_be_variadic(LLVMTypeOf(LLVMGetParam(function, i)), function))
            break;
    }
    return count;
}

static void choose_variadic_convention(mutation *m, const signature_group *members) {
    LLVMValueRef leader = group_leader(members);
    if (LLVMIsFunctionVarArg(LLVMGlobalGetValueType(leader)) || touches_lists(leader))
        return;
    LLVMTypeRef variadic = LLVMFunctionType(LLVMVoidTypeInContext(m->context), NULL, 0, true);
    group_set_convention(members, random_convention(m, variadic));
}

bool extend_list(mutation *m, signature_group *members, unsigned moved, unsigned added) {
    choose_variadic_convention(m, members);
    LLVMValueRef leader = group_leader(members);
    // A musttail call could not pass on a parameter that it had changed.
    moved = group_has_musttail(members) ? 0 : MIN(moved, MAX_PAYLOADS - added);
    moved = movable_parameters(leader, moved);
    struct parameter_edit edit = {.position = LLVMCountParams(leader) - moved,
                                  .removed = moved,
                                  .added = moved + added,
                                  .variadic = true,
                                  .pass = pass,
                                  .receive = receive};
    if (edit.added == 0)
        return false;
    for (unsigned i = 0; i < moved; i++)
        edit.types[i] = LLVMTypeOf(LLVMGetParam(leader, edit.position + i));
    random_variadic_types(m, leader, edit.types + moved, added);
    if (added && !uses_windows_lists(leader) && swarm_allows(m, "byval", 25))
        edit.types[moved + rng_below(m->rng, added)] = random_aggregate_type(m);
    group_edit_parameters(m, members, &edit);
    for (unsigned i = 0; i < members->sites->len; i++)
        mark_records(m, &edit, members->sites->pdata[i]);
    return true;
}
