// What a function is decoded to at its first call: blocks of ops, each a handler with the places of
// its operands. Running these is faster than asking LLVM's C API about every instruction.
#pragma once

#include "oracles/interpreter/machine/promises.h"

// Where a value lives: a byte offset into the frame's registers or, plus one, into the constants.
typedef uint32_t slot;

struct op;
typedef void op_handler(struct machine *vm, const struct op *op);

// The main loop runs these in line when their operands are fixed. Every op's handler does the
// same for all cases.
enum shortcut {
    SHORT_NONE,
    SHORT_ADD,
    SHORT_SUB,
    SHORT_MUL,
    SHORT_SHL,
    SHORT_LSHR,
    SHORT_ASHR,
    SHORT_AND,
    SHORT_OR,
    SHORT_XOR,
    SHORT_INTEGER,
    SHORT_ICMP,
    SHORT_TRUNC,
    SHORT_ZEXT,
    SHORT_SEXT,
    SHORT_DOUBLE,
    SHORT_SELECT,
    SHORT_COPY,
    SHORT_GEP,
    SHORT_LOAD_1,
    SHORT_LOAD_2,
    SHORT_LOAD_4,
    SHORT_LOAD_8,
    SHORT_STORE_1,
    SHORT_STORE_2,
    SHORT_STORE_4,
    SHORT_STORE_8,
    SHORT_JUMP,
    SHORT_BRANCH,
    SHORT_HALT,
};

enum { OP_OPERANDS = 4 };

// Beside enum ir_flag or LLVMFastMathFlags in an op's flags.
enum {
    FLAG_POISON_EDGE = 1 << 8, // abs of the least value, or a count of zero's bits, is poison.
    FLAG_TAIL = 1 << 9,
    FLAG_VOLATILE = 1 << 10, // Or atomic.
    FLAG_INVARIANT = 1 << 11,
    FLAG_SIGNED = 1 << 12,
    FLAG_SATURATES = 1 << 13,
    FLAG_NOALIAS = 1 << 14, // The call says so of an argument.
};

struct op {
    uint8_t shortcut;
    uint8_t code; // Which operation or predicate, for handlers that serve several.
    uint8_t bits; // For shortcuts: the width of the first operand.
    uint16_t flags;
    slot result;
    slot in[OP_OPERANDS];
    uint32_t origin; // The instruction's number.
    uint64_t number; // For shortcuts a mask, for accesses an alignment, else the handler's own.
    void *detail;
    op_handler *run;
    const struct type *type;        // Of the result.
    const struct type *from, *with; // Of the first two operands.
};

struct block {
    const struct op *first;
    uint64_t cost; // In steps.
    uint64_t count;
    unsigned families;
    slot first_register, end_register; // Of the values that it defines.
    LLVMBasicBlockRef llvm;
    struct pad *pad;
};

struct move {
    slot to, from;
    uint32_t cells;
};

struct edge {
    struct block *target;
    uint64_t count;
    unsigned move_count;
    bool is_simple; // Every move is of one cell, and none reads what an earlier one wrote.
    struct move *moves;
};

struct operand {
    slot slot;
    const struct type *type;
};

struct operands {
    unsigned count;
    struct operand *at;
};

struct destinations {
    unsigned count;
    struct edge *edges;
};

struct switch_table {
    struct destinations to; // The default is first.
    struct switch_case {
        uint64_t low_word;
        slot value;
        unsigned edge;
    } * cases; // Sorted by their low words.
};

struct gep {
    unsigned count;
    struct gep_step {
        slot index;
        uint8_t bits; // For the shortcut.
        uint64_t scale;
        const struct type *type;
    } steps[];
};

struct pad {
    bool is_cleanup;
    bool is_dead_end;   // It does nothing before `unreachable` or `resume`, so LLVM may delete it.
    bool calls_at_once; // So passes cannot take it for unreachable.
    struct operand result;
    struct operands clauses; // A pointer catches, and an array filters.
};

// While a statepoint or a call with deopt state runs, its frame holds copies of these operands.
struct held_operand {
    struct operand source;
    slot copy;
    bool is_stack_slot;
};

struct call_site {
    LLVMTypeRef signature;
    unsigned convention;
    struct operands arguments;
    uint64_t argument_cells;
    struct operand result;
    struct call_promises promises;
    struct function *direct;  // The callee, if the call names it.
    struct function *checked; // The last callee that was found to match.
    struct function *stub;    // What it calls through a pointer from outside.
    bool is_tail, is_musttail, replaces_frame, is_statepoint, has_deopt;
    struct edge *unwind; // For an invoke. Its normal edge is a jump that follows the call.
    struct record *record;
    slot epoch; // Holds how many collections there were before a statepoint.
    unsigned live_count, deopt_count;
    struct held_operand *live, *deopt;
};

// A register that holds a pointer to the collected heap.
struct reference_slot {
    slot slot;
    bool is_base; // The rewriting pass cannot look through what defines it.
};

struct function {
    LLVMValueRef llvm;
    LLVMTypeRef signature;
    const struct external *external; // For a library function.
    uint32_t number;
    unsigned convention;
    void *stub;  // For a function that lies outside: see outside.h.
    cell target; // The pointer that a stub was last called through.
    bool is_decoded, is_variadic, reads_varargs;
    bool follows_references; // It leaves relocation to rewrite-statepoints-for-gc.
    unsigned active;         // How many frames run it.
    uint32_t first_depth;    // Of the oldest of them.
    unsigned parameter_count;
    uint64_t parameter_cells; // The parameters are the first registers.
    const struct type *result;
    struct call_promises promises;

    uint64_t register_cells;
    const cell *constants;
    unsigned block_count, op_count;
    struct block *blocks;
    unsigned reference_count;
    struct reference_slot *references;
    GPtrArray *caught_types; // The type infos that have been given ids.
};

static inline bool has_body(const struct function *function) {
    return !function->external && !function->stub;
}
