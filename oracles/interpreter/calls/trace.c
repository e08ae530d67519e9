#include "ir/constants.h"
#include "ir/instructions.h"
#include "oracles/interpreter/machine/recording.h"
#include "oracles/interpreter/ops/floats.h"

struct trace {
    GPtrArray *arena; // The machine's, in which all that the tables point to lives.
    GHashTable *records, *blocks, *edges;
};

struct trace *trace_new(struct machine *vm) {
    struct trace *trace = g_new(struct trace, 1);
    *trace = (struct trace){g_ptr_array_ref(vm->chunks), g_hash_table_new(NULL, NULL),
                            g_hash_table_new(NULL, NULL), g_hash_table_new(NULL, NULL)};
    return trace;
}

void trace_free(struct trace *trace) {
    g_ptr_array_unref(trace->arena);
    g_hash_table_unref(trace->records);
    g_hash_table_unref(trace->blocks);
    g_hash_table_unref(trace->edges);
    g_free(trace);
}

struct record *trace_record_of(struct machine *vm, LLVMValueRef value) {
    struct record *record = g_hash_table_lookup(vm->trace->records, value);
    if (record)
        return record;
    record = VM_NEW(vm, struct record, 1);
    record->type = vm_type_of(vm, value);
    record->facts.flags_held =
        LLVMIsAInstruction(value) ? ir_settable_flags(value) | ir_flags(value) : 0;
    g_hash_table_insert(vm->trace->records, value, record);
    return record;
}

void trace_add_block(struct trace *trace, struct block *block) {
    g_hash_table_insert(trace->blocks, block->llvm, block);
}

void trace_add_edges(struct trace *trace, LLVMValueRef terminator, struct destinations *to) {
    g_hash_table_insert(trace->edges, terminator, to);
}

static void observe_first(struct machine *vm, struct record *record, const cell *value) {
    struct value_facts *facts = &record->facts;
    facts->invariant = facts->always_writable = true;
    facts->unsigned_min = facts->bytes_after = UINT64_MAX;
    facts->signed_min = INT64_MAX;
    facts->signed_max = INT64_MIN;
    facts->alignment = UINT64_C(1) << 32;
    record->first = VM_NEW(vm, cell, record->type->cells);
    copy_cells(record->first, value, record->type->cells);
    for (uint64_t i = 0; i < record->type->cells; i++) {
        const struct object *object =
            value[i].kind == CELL_ADDRESS ? vm_object(vm, &value[i]) : NULL;
        if (!object || object->kind < OBJECT_GLOBAL || object->kind > OBJECT_FUNCTION)
            continue;
        if (!record->first_bases)
            record->first_bases = VM_NEW(vm, LLVMValueRef, record->type->cells);
        record->first_bases[i] = object->llvm;
    }
}

static void observe_integer(struct value_facts *facts, unsigned bits, const cell *lane) {
    const uint64_t sign = UINT64_C(1) << (bits - 1), open = lane->unfixed & low_bits(bits);
    const uint64_t least = lane->bits & ~open, most = least | open;
    facts->unsigned_min = MIN(facts->unsigned_min, least);
    facts->unsigned_max = MAX(facts->unsigned_max, most);
    facts->signed_min = MIN(facts->signed_min, sign_extend(least | (open & sign), bits));
    facts->signed_max = MAX(facts->signed_max, sign_extend(most & ~(open & sign), bits));
}

static void observe_pointer(struct machine *vm, struct value_facts *facts, const cell *pointer) {
    enum { UNUSABLE = OBSTACLE_NO_DATA | OBSTACLE_DEAD | OBSTACLE_HIDDEN | OBSTACLE_UNCERTAIN };
    const uint64_t open = pointer->bits | pointer->unfixed | facts->alignment;
    const struct provenance *provenance =
        pointer->kind == CELL_ADDRESS ? vm_provenance(vm, pointer) : NULL;
    const struct object *object = provenance ? provenance->object : NULL;
    const unsigned denied = provenance ? vm_denied(vm, provenance) : 0;
    const bool is_usable = object && pointer->bits <= object->size &&
                           !(object->obstacles & UNUSABLE) && object->kind != OBJECT_VARARGS &&
                           !(denied & ACCESS_READ);
    facts->ever_null |= is_null(pointer);
    facts->alignment = open & -open;
    facts->bytes_after = is_usable ? MIN(facts->bytes_after, object->size - pointer->bits) : 0;
    facts->always_writable &= is_usable && !(denied & ACCESS_WRITE) &&
                              !(object->obstacles & (OBSTACLE_CONSTANT | OBSTACLE_INVARIANT));
}

static void observe_lanes(struct value_facts *facts, const struct type *type, const cell *value) {
    for (uint64_t i = 0; type->cells && i < type->count; i++)
        observe_lanes(facts, field_of(type, i).type, value + field_of(type, i).cell);
    for (unsigned i = 0; i < type->lanes; i++, value += type->words) {
        const uint32_t kind = taint_of(value, type->words).kind;
        const bool is_address = type->kind == TYPE_POINTER && value->kind == CELL_ADDRESS;
        facts->ever_poison |= kind == CELL_POISON;
        facts->ever_unfixed |= kind > CELL_POISON && !is_address;
        if (type->kind == TYPE_INTEGER && type->words == 1)
            observe_integer(facts, type->bits, value);
        else if (type->format)
            facts->ever_nan |=
                (vm_float_classes(type->format, real_of(type, value)) & CLASS_NAN) != 0;
    }
}

static bool is_first_value(struct machine *vm, const struct record *record, const cell *value) {
    for (uint64_t i = 0; i < record->type->cells; i++) {
        const cell *first = &record->first[i];
        if (value[i].kind != first->kind || value[i].bits != first->bits)
            return false;
        if (first->kind == CELL_FIXED ||
            (first->kind == CELL_ADDRESS && value[i].tag == first->tag))
            continue;
        // A global has another tag wherever it is an argument with promises.
        const struct object *object = vm_object(vm, &value[i]);
        if (!object || !record->first_bases || !record->first_bases[i] ||
            object->llvm != record->first_bases[i])
            return false;
    }
    return true;
}

void trace_observe(struct machine *vm, struct record *record, const cell *value, uint64_t times) {
    struct value_facts *facts = &record->facts;
    if (!facts->count)
        observe_first(vm, record, value);
    else if (facts->invariant)
        facts->invariant = is_first_value(vm, record, value);
    facts->count += times;
    observe_lanes(facts, record->type, value);
    if (record->type->kind == TYPE_POINTER && !record->type->is_vector)
        observe_pointer(vm, facts, value);
}

static uint64_t poison_with(struct machine *vm, const struct op *op, unsigned flags) {
    struct op trial = *op;
    trial.flags = flags;
    trial.run(vm, &trial);
    uint64_t count = 0;
    for (uint64_t i = 0; i < op->type->cells; i++)
        count += vm_out(vm, op)[i].kind == CELL_POISON;
    return count;
}

// Runs the op again with each flag that has held so far. That costs the program no steps.
static void try_flags(struct machine *vm, struct value_facts *facts, const struct op *op) {
    const int64_t steps_left = vm->steps_left;
    vm->steps_left = INT64_MAX;
    cell *result = vm_transit(vm, op->type->cells);
    copy_cells(result, vm_out(vm, op), op->type->cells);
    const bool has_poison = taint_of(result, op->type->cells).kind == CELL_POISON;
    const uint64_t anyway = has_poison ? poison_with(vm, op, 0) : 0;
    for (unsigned left = facts->flags_held & (has_poison ? ~0U : ~(unsigned)op->flags); left;
         left &= left - 1) {
        const unsigned flag = left & -left;
        if (poison_with(vm, op, flag == FLAG_INBOUNDS ? flag | FLAG_NUSW : flag) > anyway)
            facts->flags_held &= ~flag;
    }
    copy_cells(vm_out(vm, op), result, op->type->cells);
    vm->steps_left = steps_left;
}

void op_trace(struct machine *vm, const struct op *op) {
    struct record *record = op->detail;
    trace_observe(vm, record, vm_in(vm, op, 0), 1);
    if (record->facts.flags_held)
        try_flags(vm, &record->facts, op - 1);
}

const struct value_facts *trace_facts(const struct trace *trace, LLVMValueRef value) {
    const struct record *record = g_hash_table_lookup(trace->records, value);
    const bool ran = record && (record->facts.count || record->facts.ever_unwound ||
                                record->facts.ever_collected);
    return ran ? &record->facts : NULL;
}

static LLVMValueRef constant_pointer(const struct record *record, const struct type *type,
                                     uint64_t at) {
    LLVMContextRef context = LLVMGetTypeContext(type->llvm);
    const cell *pointer = &record->first[at];
    LLVMValueRef offset = LLVMConstInt(LLVMInt64TypeInContext(context), pointer->bits, false);
    LLVMValueRef base = record->first_bases ? record->first_bases[at] : NULL;
    if (is_null(pointer))
        return LLVMConstNull(type->llvm);
    if (!base || LLVMTypeOf(base) != type->llvm ||
        (LLVMIsAGlobalVariable(base) && LLVMIsThreadLocal(base)))
        return NULL;
    return pointer->bits ? LLVMConstGEP2(LLVMInt8TypeInContext(context), base, &offset, 1) : base;
}

static LLVMValueRef constant_at(const struct record *record, const struct type *type, uint64_t at) {
    if (!is_aggregate(type) && !type->is_vector) {
        if (type->kind == TYPE_POINTER)
            return constant_pointer(record, type, at);
        if (!type->cells || taint_of(record->first + at, type->words).kind != CELL_FIXED)
            return NULL;
        g_autofree uint64_t *words = g_new(uint64_t, type->words);
        for (unsigned i = 0; i < type->words; i++)
            words[i] = record->first[at + i].bits;
        return ir_constant_from_bits(type->llvm, words);
    }
    const unsigned count = type->is_vector ? type->lanes : type->count;
    g_autofree LLVMValueRef *parts = g_new(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++) {
        const struct field field =
            type->is_vector ? (struct field){type->scalar, 0, i * type->words} : field_of(type, i);
        parts[i] = constant_at(record, field.type, at + field.cell);
        if (!parts[i])
            return NULL;
    }
    if (type->is_vector)
        return LLVMConstVector(parts, count);
    return type->kind == TYPE_ARRAY ? LLVMConstArray2(type->element->llvm, parts, count)
                                    : LLVMConstNamedStruct(type->llvm, parts, count);
}

LLVMValueRef trace_constant(const struct trace *trace, LLVMValueRef value) {
    const struct record *record = g_hash_table_lookup(trace->records, value);
    return record && record->first ? constant_at(record, record->type, 0) : NULL;
}

uint64_t trace_block_count(const struct trace *trace, LLVMBasicBlockRef block) {
    const struct block *decoded = g_hash_table_lookup(trace->blocks, block);
    return decoded ? decoded->count : 0;
}

uint64_t trace_edge_count(const struct trace *trace, LLVMValueRef terminator, unsigned successor) {
    const struct destinations *to = g_hash_table_lookup(trace->edges, terminator);
    return to && successor < to->count ? to->edges[successor].count : 0;
}
