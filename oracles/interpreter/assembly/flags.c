// The processor's flags. One that an instruction leaves undefined is open.
#include "oracles/interpreter/assembly/assembly.h"
#include "oracles/interpreter/ops/integers.h"

cell assembly_condition(const struct assembly_run *run, unsigned condition) {
    // Each pair of conditions asks whether one of these is set, or the sign and overflow differ.
    static const struct {
        unsigned any;
        bool is_signed;
    } tests[CONDITION_COUNT / 2] = {
        {1 << OVERFLOW, false},
        {1 << CARRY, false},
        {1 << ZERO, false},
        {1 << CARRY | 1 << ZERO, false},
        {1 << SIGN, false},
        {1 << PARITY, false},
        {0, true},
        {1 << ZERO, true},
    };
    const unsigned any = tests[condition / 2].any;
    const bool is_signed = tests[condition / 2].is_signed;
    const unsigned used = any | (is_signed ? 1 << SIGN | 1 << OVERFLOW : 0);
    bool holds = is_signed && run->flags[SIGN].bits != run->flags[OVERFLOW].bits;
    struct taint taint = {0};
    for (unsigned flag = 0; flag < PROCESSOR_FLAGS; flag++) {
        taint_add_cells(&taint, &run->flags[flag], used >> flag & 1);
        holds |= any >> flag & run->flags[flag].bits & 1;
    }
    return tainted_cell(holds ^ (condition & 1), taint.kind != CELL_FIXED, taint);
}

void assembly_open_flags(struct assembly_run *run, unsigned flags, struct taint taint) {
    for (unsigned flag = 0; flag < PROCESSOR_FLAGS; flag++) {
        if (flags >> flag & 1)
            run->flags[flag] = tainted_cell(0, 1, vm_unfixed_here(run->vm, taint));
    }
}

void assembly_describe_result(struct assembly_run *run, unsigned bits, cell result) {
    static const cell zero;
    assembly_open_flags(run, 1 << SIGN | 1 << PARITY | 1 << ZERO, taint_of(&result, 1));
    if (result.kind == CELL_POISON)
        return;
    run->flags[ZERO] =
        vm_compare(run->vm, LLVMIntEQ, vm_integer_type(run->vm, bits), &result, &zero);
    if (result.kind == CELL_FIXED) {
        run->flags[SIGN] = fixed_cell(result.bits >> (bits - 1));
        run->flags[PARITY] = fixed_cell(!__builtin_parity((uint8_t)result.bits));
    }
}
