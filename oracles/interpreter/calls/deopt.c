#include "oracles/interpreter/calls/deopt.h"

#include "oracles/interpreter/calls/collector.h"
#include "oracles/interpreter/machine/frames.h"

enum { RECORD_STEPS = 40 }; // Compiled code takes a signal for each.

static bool fails_without_cause(struct machine *vm) {
    const uint64_t point = vm->result->widenable_points++;
    for (unsigned i = 0; i < vm->failures.count; i++) {
        if (vm->failures.at[i] == point)
            return true;
    }
    return false;
}

void op_guard(struct machine *vm, const struct op *op) {
    if (vm_fixed(vm, vm_in(vm, op, 0), "a guard") && !fails_without_cause(vm))
        vm->next += 2;
}

void op_widenable_condition(struct machine *vm, const struct op *op) {
    *vm_out(vm, op) = fixed_cell(!fails_without_cause(vm));
}

// A real continuation could keep these promises, so to break them proves nothing.
void op_check_deoptimizing(struct machine *vm, G_GNUC_UNUSED const struct op *op) {
    if (vm->frame->restrictions.must_return || vm->frame->restrictions.denied_hidden)
        vm_unsupported(vm, "it deoptimizes in a call that promised to return or to have no effect");
}

void op_deoptimize(struct machine *vm, G_GNUC_UNUSED const struct op *op) {
    vm_charge(vm, 2 * vm->depth);
    for (const struct frame *frame = vm->frames + 1; frame < vm->frame; frame++) {
        const struct call_site *site = waiting_site(frame);
        for (unsigned i = 0; site && i < site->deopt_count; i++)
            vm_log_deopt_value(vm, DV_AT_DEOPTIMIZATION, 0, site->deopt[i].source.type,
                               vm_frame_slot(vm, frame, site->deopt[i].copy));
    }
    g_string_append(vm->result->behaviour.output, DV_DEOPTIMIZED);
    vm_end(vm, ENDED_BY_EXIT, 0);
}

void op_record(struct machine *vm, const struct op *op) {
    if (vm->frame->restrictions.denied_hidden)
        vm_undefined(vm, "it reaches a stack map against a call's memory attribute");
    vm_charge(vm, RECORD_STEPS);
    const unsigned number = vm->result->records++;
    const struct operands *arguments = &vm->last_site->arguments;
    const cell *value = vm->transit;
    for (unsigned i = 0; i < arguments->count; value += arguments->at[i++].type->cells) {
        if (i >= op->number)
            vm_log_deopt_value(vm, DV_AT_STACK_MAP, number, arguments->at[i].type, value);
    }
    const struct type *type = vm->frame->function->result;
    if (op->code)
        *vm_out(vm, op) = fixed_cell(dv_patched_result(number) & low_bits(type->bits));
    else if (type->cells)
        vm_fill_unfixed(type, vm_out(vm, op), vm_unfixed_here(vm, (struct taint){0}));
}
