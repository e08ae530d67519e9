// Terminators that stay in their function, and ops that end the run.
#include "oracles/interpreter/ops/ops.h"

// Phis take their values all at once.
void vm_take_edge(struct machine *vm, struct edge *edge) {
    const struct move *const end = edge->moves + edge->move_count;
    uint64_t cells = 0;
    for (const struct move *move = edge->moves; move < end; move++)
        cells += move->cells;
    vm_charge(vm, edge->target->cost + (cells - MIN(cells, edge->move_count)) / 2);
    cell *next = vm_transit(vm, cells);
    for (const struct move *move = edge->moves; move < end; next += move++->cells)
        copy_cells(next, vm_slot(vm, move->from), move->cells);
    next = vm->transit;
    for (const struct move *move = edge->moves; move < end; next += move++->cells)
        copy_cells(vm_slot(vm, move->to), next, move->cells);
    edge->count++;
    edge->target->count++;
    vm->next = edge->target->first;
}

void op_jump(struct machine *vm, const struct op *op) {
    vm_take_edge(vm, op->detail);
}

void op_branch(struct machine *vm, const struct op *op) {
    struct edge *edges = op->detail;
    vm_take_edge(vm, &edges[!vm_fixed(vm, vm_in(vm, op, 0), "a branch")]);
}

void op_switch(struct machine *vm, const struct op *op) {
    const struct switch_table *table = op->detail;
    const cell *value = vm_in(vm, op, 0);
    for (unsigned i = 0; i < op->from->words; i++)
        vm_fixed(vm, &value[i], "a switch");
    const unsigned count = table->to.count - 1;
    unsigned low = 0, edge = 0;
    for (unsigned high = count; low < high;) {
        const unsigned middle = low + (high - low) / 2;
        if (table->cases[middle].low_word < value->bits)
            low = middle + 1;
        else
            high = middle;
    }
    for (; low < count && table->cases[low].low_word == value->bits; low++) {
        const cell *label = vm_slot(vm, table->cases[low].value);
        unsigned word = 1;
        while (word < op->from->words && label[word].bits == value[word].bits)
            word++;
        if (word == op->from->words)
            edge = table->cases[low].edge;
    }
    vm_take_edge(vm, &table->to.edges[edge]);
}

void op_indirect_branch(struct machine *vm, const struct op *op) {
    const struct destinations *to = op->detail;
    const cell *address = vm_in(vm, op, 0);
    if (address->kind != CELL_ADDRESS)
        vm_fixed(vm, address, "an indirectbr");
    const struct object *object = vm_object(vm, address);
    const bool is_block = object && object->kind == OBJECT_BLOCK && !address->bits;
    for (unsigned i = 0; is_block && i < to->count; i++) {
        if (to->edges[i].target->llvm == LLVMGetBlockAddressBasicBlock(object->llvm)) {
            vm_take_edge(vm, &to->edges[i]);
            return;
        }
    }
    vm_surely_undefined(vm, "an indirectbr goes to none of its destinations");
}

void op_unreachable(struct machine *vm, G_GNUC_UNUSED const struct op *op) {
    vm_surely_undefined(vm, "it reaches `unreachable`");
}

void op_unsupported(struct machine *vm, const struct op *op) {
    vm_unsupported(vm, "the interpreter does not model %s", (const char *)op->detail);
}

void op_assume(struct machine *vm, const struct op *op) {
    if (!vm_fixed(vm, vm_in(vm, op, 0), "an assumption"))
        vm_surely_undefined(vm, "an assumption is false");
}

void op_signal(struct machine *vm, const struct op *op) {
    vm_end(vm, ENDED_BY_SIGNAL, op->code);
}
