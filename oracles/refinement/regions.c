// Gives a run the memory that its input describes, and learns from the run what memory it reads.
#include "ir/functions.h"
#include "ir/instructions.h"
#include "oracles/interpreter/ops/ops.h"
#include "oracles/refinement/pair.h"

enum { LONGEST_REACH = 1 << 14, LARGEST_GLOBAL = 1 << 21, LARGEST_FIELD = 64, SMALL_WORD = 7 };

static struct extent extent_of(const struct pair *pair, unsigned region) {
    return unpack_extent(&pair->input.cells[pair->space.regions[region].extent_cell]);
}

uint64_t region_lead(const struct pair *pair, unsigned region) {
    return pair->space.regions[region].global ? 0 : extent_of(pair, region).lead;
}

// The pattern starts at the anchor, so two regions with one fill agree from their pointers on.
static void fill_bytes(struct object *object, uint64_t lead, uint64_t fill) {
    memset(object->states, BYTE_FIXED, object->size);
    if (fill <= FILL_ONES) {
        memset(object->data, fill == FILL_ONES ? UINT8_MAX : 0, object->size);
        return;
    }
    const uint64_t mask =
        fill == FILL_SMALL_WORDS ? (uint64_t)SMALL_WORD << 32 | SMALL_WORD : UINT64_MAX;
    for (uint64_t at = 0; at < object->size; at += sizeof(uint64_t)) {
        const uint64_t word = rng_next(&(struct rng){fill + at - lead}) & mask;
        memcpy(object->data + at, &word, sizeof word); // Storage comes in whole words.
    }
}

static void fill_as(struct side *side, struct object *object, unsigned region) {
    const struct pair *pair = side->pair;
    const struct space *space = &pair->space;
    const uint64_t lead = region_lead(pair, region);
    vm_charge(side->vm, object->size / 64);
    fill_bytes(object, lead, pair->input.cells[space->regions[region].fill_cell].bits);
    for (unsigned i = space->argument_count; i < pair->input.variable_count; i++) {
        const struct variable field = *space_variable(space, i);
        const uint64_t offset = lead + field.position;
        if (field.kind != VARIABLE_FIELD || field.owner != region || offset > object->size ||
            field.type->size > object->size - offset)
            continue;
        cell value[LARGEST_FIELD];
        side_take_value(side, &field, value);
        vm_write(side->vm, (struct place){object, offset, false}, field.type, value);
    }
}

void fill_region(struct machine *vm, struct object *object) {
    side_of(vm)->objects[object->input] = object;
    fill_as(side_of(vm), object, object->input);
}

static struct object *new_buffer(struct side *side, unsigned number) {
    const struct region *region = &side->pair->space.regions[number];
    const struct extent extent = extent_of(side->pair, number);
    struct object *object = side->objects[number] =
        vm_new_object(side->vm, OBJECT_INPUT, extent.lead + extent.size, extent.alignment);
    object->input = number;
    object->provenance.created_at = 0; // It was there before any call.
    object->obstacles |= OBSTACLE_INPUT | OBSTACLE_UNLOADED | OBSTACLE_PRISTINE;
    if (region->is_collected) {
        object->kind = OBJECT_COLLECTED;
        g_ptr_array_add(side->vm->collected, object);
    } else if (extent.is_constant && !region->promises->pointee) {
        object->obstacles |= OBSTACLE_CONSTANT;
    }
    return object;
}

struct object *side_region(struct side *side, unsigned number) {
    const char *name = side->pair->space.regions[number].global;
    if (side->objects[number] || !name)
        return side->objects[number] ? side->objects[number] : new_buffer(side, number);
    LLVMValueRef global = LLVMGetNamedGlobal(side->vm->module, name);
    struct object *object = global ? vm_global(side->vm, global) : NULL;
    return side->objects[number] = object && object->input ? object : NULL;
}

struct object *side_initial_region(struct side *side, unsigned region) {
    struct object *copy = vm_new_object(side->vm, OBJECT_INPUT, side_region(side, region)->size, 1);
    vm_give_storage(side->vm, copy);
    fill_as(side, copy, region);
    return copy;
}

void side_take_value(struct side *side, const struct variable *variable, cell *out) {
    const uint64_t count = variable->type->cells;
    copy_cells(out, &side->pair->input.cells[variable->cell], count);
    for (cell *at = out; at < out + count; at++) {
        if (at->kind != CELL_ADDRESS)
            continue;
        const struct object *object = side_region(side, at->tag);
        if (!object)
            vm_unsupported(side->vm, "an input points to a global that this module does not have");
        *at = pointer_to(object, region_lead(side->pair, at->tag) + at->bits);
    }
}

static bool can_be_supplied(struct machine *vm, LLVMValueRef global) {
    const uint64_t size = vm_type(vm, LLVMGlobalGetValueType(global))->stride;
    return is_input_global(global) && size && size <= LARGEST_GLOBAL;
}

unsigned input_for_global(struct machine *vm, LLVMValueRef global) {
    struct pair *pair = side_of(vm)->pair;
    struct machine *source = pair->source.vm;
    LLVMValueRef original =
        vm == source ? global : LLVMGetNamedGlobal(source->module, ir_name(global));
    const bool is_input = can_be_supplied(vm, global);
    // As after `internalize`. The two sides would start from different contents.
    if (original ? is_input != can_be_supplied(source, original) ||
                       (is_input && !same_shape(vm_type(source, LLVMGlobalGetValueType(original)),
                                                vm_type(vm, LLVMGlobalGetValueType(global))))
                 : is_input && !LLVMIsDeclaration(global))
        vm_unsupported(vm, "the linkage or the type of @%s has changed", ir_name(global));
    if (!is_input)
        return 0;
    const unsigned region = space_global(&pair->space, ir_name(global));
    if (!region)
        vm_unsupported(vm, "it uses too many globals and buffers");
    complete_input(&pair->drawing, &pair->input);
    return region;
}

static bool overlaps_a_field(const struct space *space, const struct variable *field) {
    for (unsigned i = space->argument_count; i < space->variables->len; i++) {
        const struct variable *known = space_variable(space, i);
        // A pointer is laid over numbers, since no number would do in its place.
        if (known->kind == VARIABLE_FIELD && known->owner == field->owner &&
            known->position < field->position + (int64_t)field->type->size &&
            field->position < known->position + (int64_t)known->type->size &&
            (known->type->kind == TYPE_POINTER || field->type->kind != TYPE_POINTER))
            return true;
    }
    return false;
}

// What is read through another's pointer lies at offsets that mean nothing to later inputs.
static bool is_aliased(const struct pair *pair, unsigned region) {
    for (unsigned i = 0; i < pair->input.lane_count; i++) {
        const struct lane *lane = space_lane(&pair->space, i);
        const cell *value = &pair->input.cells[lane->cell];
        if (value->kind == CELL_ADDRESS && value->tag == region &&
            (lane->region != region || value->bits))
            return true;
    }
    return false;
}

// Later inputs give the field values of its own, where this one gave it only the fill.
static void learn_field(struct machine *vm, struct pair *pair, unsigned region, int64_t position) {
    struct space *space = &pair->space;
    const struct variable field = {VARIABLE_FIELD, vm->op->type, region, position, 0};
    if (vm->op->run == op_load && space->field_count < MOST_FIELDS && field.type->cells &&
        field.type->cells <= LARGEST_FIELD && !overlaps_a_field(space, &field) &&
        !is_aliased(pair, region))
        space_add(space, field, NULL);
}

void note_access(struct machine *vm, struct place place, uint64_t size, uint64_t alignment,
                 unsigned access) {
    struct side *side = side_of(vm);
    const unsigned number = place.object->input;
    const bool is_within =
        place.offset <= place.object->size && size <= place.object->size - place.offset;
    if (access & ACCESS_WRITE && is_within && size) {
        const bool is_first = !side->written[number].to;
        side->written[number].from =
            is_first ? place.offset : MIN(side->written[number].from, place.offset);
        side->written[number].to = MAX(side->written[number].to, place.offset + size);
    }
    const int64_t position = (int64_t)(place.offset - region_lead(side->pair, number));
    if (is_target(side) || position < -LONGEST_REACH || position > LONGEST_REACH ||
        size > LONGEST_REACH)
        return;
    struct region *region = &side->pair->space.regions[number];
    // An index that is far out says more about the input than about the buffer.
    const int64_t slack = 64 + 4 * (int64_t)size;
    if (position + (int64_t)size > (int64_t)region->reach &&
        (is_within || position < 2 * (int64_t)region->reach + 8 * slack))
        region->reach = position + size;
    if (-position > (int64_t)region->reach_back && -position < (int64_t)region->reach_back + slack)
        region->reach_back = -position;
    region->alignment = MAX(region->alignment, alignment);
    if (access & ACCESS_READ && is_within)
        learn_field(vm, side->pair, number, position);
}
