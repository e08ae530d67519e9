// Fills the trace while a program runs.
#pragma once

#include "oracles/interpreter/machine/machine.h"
#include "oracles/interpreter/trace.h"

struct record {
    struct value_facts facts;
    const struct type *type;
    cell *first;
    LLVMValueRef *first_bases; // For each cell of the first value: the global that it points into.
};

struct trace *trace_new(struct machine *vm);
void trace_free(struct trace *trace);

struct record *trace_record_of(struct machine *vm, LLVMValueRef value);
void trace_add_block(struct trace *trace, struct block *block);
void trace_add_edges(struct trace *trace, LLVMValueRef terminator, struct destinations *to);
void trace_observe(struct machine *vm, struct record *record, const cell *value, uint64_t times);

// Observes its operand, for the record that is its detail. Follows the op that made the value.
op_handler op_trace;
