#include "oracles/interpreter/calls/collector.h"

#include "oracles/interpreter/machine/frames.h"
#include "oracles/interpreter/machine/recording.h"

enum { OBJECT_ALIGNMENT = 16 };

void op_gc_alloc(struct machine *vm, const struct op *op) {
    const uint64_t size = vm_fixed(vm, vm_in(vm, op, 0), "the size of an allocation");
    struct object *object = vm_new_object(vm, OBJECT_COLLECTED, size, OBJECT_ALIGNMENT);
    object->number = vm->allocations++;
    g_ptr_array_add(vm->collected, object);
    vm_mark_bytes(vm, (struct place){object, 0, false}, size, BYTE_FIXED);
    *vm_out(vm, op) = pointer_to(object, 0);
}

static struct object *collected_object(const struct machine *vm, const cell *pointer) {
    struct object *object = pointer->kind == CELL_ADDRESS ? vm_object(vm, pointer) : NULL;
    return object && object->kind == OBJECT_COLLECTED ? object : NULL;
}

// A collector finds an object only from an address within it.
static struct object *object_around(const struct machine *vm, const cell *pointer) {
    struct object *object = collected_object(vm, pointer);
    return object && pointer->bits <= object->size ? object : NULL;
}

static void add_root(struct machine *vm, const cell *pointer, uint32_t *tag) {
    const struct root root = {tag, vm_provenance(vm, pointer)};
    root.provenance->object->is_reached = true;
    g_array_append_val(vm->roots, root);
}

void vm_log_deopt_value(struct machine *vm, enum dv_occasion occasion, unsigned number,
                        const struct type *type, const cell *value) {
    struct deopt_value entry = {.occasion = occasion, .number = number, .kind = DEOPT_ANY};
    const bool is_scalar = type->lanes && !type->is_vector;
    const struct object *object =
        is_scalar && type->holds_reference ? object_around(vm, value) : NULL;
    if (object) {
        entry.kind = DEOPT_REFERENCE;
        entry.object = object->number;
        entry.offset = (int64_t)value->bits;
    } else if (is_scalar && type->bits <= 8 * sizeof entry.bytes &&
               taint_of(value, type->words).kind == CELL_FIXED) {
        entry.kind = DEOPT_BITS;
        entry.bits = type->bits;
        for (unsigned i = 0; i < type->words; i++)
            memcpy(entry.bytes + 8 * i, &value[i].bits, 8);
    }
    vm_reserve(vm, sizeof entry);
    g_array_append_val(vm->result->behaviour.deopt, entry);
}

static void visit_deopt_state(struct machine *vm, const struct frame *frame,
                              const struct call_site *site) {
    for (const struct held_operand *held = site->deopt; held < site->deopt + site->deopt_count;
         held++) {
        cell *value = vm_frame_slot(vm, frame, held->copy);
        vm_log_deopt_value(vm, DV_AT_COLLECTION, vm->collections, held->source.type, value);
        if (held->source.type->holds_reference && held->source.type->cells == 1 &&
            object_around(vm, value) &&
            (site->is_statepoint || frame->function->follows_references))
            add_root(vm, value, &value->tag);
    }
}

// An alloca in "gc-live" holds one reference, which is updated in place.
static void visit_stack_slot(struct machine *vm, const cell *pointer) {
    struct object *holder = vm_object(vm, pointer);
    if (!holder || holder->size < sizeof(uint64_t) || holder->obstacles & OBSTACLE_DEAD)
        return;
    cell value;
    vm_read(vm, (struct place){holder, 0, false}, vm_pointer_type(vm), &value);
    if (object_around(vm, &value))
        add_root(vm, &value, &holder->tags[0]);
}

static void visit_live_values(struct machine *vm, const struct frame *frame,
                              const struct call_site *site) {
    for (const struct held_operand *held = site->live; held < site->live + site->live_count;
         held++) {
        cell *lanes = vm_frame_slot(vm, frame, held->copy);
        if (held->is_stack_slot)
            visit_stack_slot(vm, lanes);
        for (unsigned i = 0; held->source.type->holds_reference && i < held->source.type->lanes;
             i++) {
            if (collected_object(vm, &lanes[i]))
                add_root(vm, &lanes[i], &lanes[i].tag);
        }
    }
}

// The rewriting pass takes an argument or a loaded value for a base. If one lies outside its
// object, what derives from it is not relocated; here, nothing into that object is.
static void visit_registers(struct machine *vm, const struct frame *frame) {
    const struct reference_slot *first = frame->function->references,
                                *end = first + frame->function->reference_count;
    const unsigned first_root = vm->roots->len;
    for (const struct reference_slot *reference = first; reference < end; reference++) {
        cell *value = vm_frame_slot(vm, frame, reference->slot);
        if (collected_object(vm, value))
            add_root(vm, value, &value->tag);
    }
    for (const struct reference_slot *reference = first; reference < end; reference++) {
        const cell *value = vm_frame_slot(vm, frame, reference->slot);
        const struct object *object = reference->is_base ? collected_object(vm, value) : NULL;
        for (unsigned i = vm->roots->len;
             object && value->bits > object->size && i-- > first_root;) {
            if (g_array_index(vm->roots, struct root, i).provenance->object == object)
                g_array_remove_index_fast(vm->roots, i);
        }
    }
    vm_charge(vm, frame->function->reference_count);
}

static void note_collection(const struct frame *frame, const struct call_site *site) {
    site->record->facts.ever_collected = true;
    for (unsigned i = 0; frame[1].replaced && i < frame[1].replaced->len; i++)
        g_array_index(frame[1].replaced, struct replaced_call, i)
            .site->record->facts.ever_collected = true;
}

static void renew_tag(struct machine *vm, struct provenance *provenance) {
    vm_retire_tag(vm, provenance->tag);
    vm_issue_tag(vm, provenance);
}

static void move_objects(struct machine *vm) {
    vm_charge(vm, 2 * vm->collected->len + vm->roots->len);
    for (unsigned i = vm->collected->len; i-- > 0;) {
        struct object *object = vm->collected->pdata[i];
        if (!object->is_reached && !object->input) {
            g_ptr_array_remove_index_fast(vm->collected, i);
            vm_free_object(vm, object);
            continue;
        }
        object->is_reached = false;
        renew_tag(vm, &object->provenance);
        for (struct argument_provenance *argument = object->arguments; argument;
             argument = argument->next_in_object)
            renew_tag(vm, &argument->provenance);
    }
    for (unsigned i = 0; i < vm->roots->len; i++) {
        const struct root *root = &g_array_index(vm->roots, struct root, i);
        *root->tag = root->provenance->tag;
    }
}

void op_gc_collect(struct machine *vm, G_GNUC_UNUSED const struct op *op) {
    const struct restrictions *restrictions = &vm->frame->restrictions;
    if (restrictions->must_not_collect)
        vm_undefined(vm, "it collects inside a \"gc-leaf-function\"");
    if (restrictions->write_floor || restrictions->free_floor)
        vm_undefined(vm, "it collects inside a call that promised not to write or free memory");
    vm->result->families |= FAMILY_BIT(FAMILY_STATEPOINT);
    vm_charge(vm, 16 + 2 * vm->depth);
    g_array_set_size(vm->roots, 0);
    for (const struct frame *frame = vm->frames + 1; frame < vm->frame; frame++) {
        const struct call_site *site = waiting_site(frame);
        if (!site)
            continue;
        if (site->record)
            note_collection(frame, site);
        if (site->has_deopt)
            visit_deopt_state(vm, frame, site);
        if (site->live)
            visit_live_values(vm, frame, site);
        visit_registers(vm, frame);
    }
    move_objects(vm);
    vm->collections++;
}

// A derived pointer moves as far as its base does, which is right only if they share an object.
void op_relocate(struct machine *vm, const struct op *op) {
    const bool has_moved = vm_in(vm, op, 2)->bits != vm->collections;
    for (unsigned i = 0; i < op->type->lanes; i++) {
        const cell *base = vm_in(vm, op, 0) + i, *derived = vm_in(vm, op, 1) + i;
        const bool is_right = collected_object(vm, derived) == object_around(vm, base);
        vm_out(vm, op)[i] = is_right || !has_moved ? *derived : vm_poison(vm);
    }
}
