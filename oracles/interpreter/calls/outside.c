#include "oracles/interpreter/machine/outside.h"

#include "oracles/interpreter/machine/frames.h"

// The arguments are still in transit, the variadic ones too.
static void op_stub(struct machine *vm, const struct op *op) {
    const struct function *callee = vm->frame->function;
    const struct stub_call call = {callee->stub,   vm->last_site, callee,
                                   callee->target, vm->transit,   vm_out(vm, op)};
    vm->outside->call(vm, &call);
}

void vm_decode_stub(struct machine *vm, struct function *stub) {
    static const struct op body[] = {{.run = op_stub}, {.run = op_return}};
    stub->blocks = VM_NEW(vm, struct block, 1);
    *stub->blocks = (struct block){.first = body, .cost = 4};
    stub->block_count = 1;
    stub->register_cells = stub->result->cells;
    stub->is_decoded = true;
}

struct function *vm_stub_at(struct machine *vm, struct call_site *site, const cell *pointer) {
    if (!site->stub) {
        struct function *stub = site->stub = VM_NEW(vm, struct function, 1);
        stub->llvm = vm->instructions->pdata[vm->op->origin];
        stub->stub = vm->outside->stub_for(vm, NULL);
        stub->result = site->result.type;
        stub->parameter_count = site->arguments.count;
        stub->promises.parameters = VM_NEW(vm, struct value_promises, site->arguments.count);
        vm_decode_stub(vm, stub);
    }
    if (pointer->bits)
        vm_undefined(vm, "it calls what is no function");
    site->stub->target = *pointer;
    return site->checked = site->stub;
}
