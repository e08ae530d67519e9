// Making and freeing objects, and the table that finds a provenance by its tag.
#include "oracles/interpreter/machine/machine.h"

enum { FIRST_TABLE_SIZE = 64, SMALL_OBJECT = 4096 };

// Fills the table's free entries. No pointer has its tag.
static struct provenance no_provenance = {.tag = UINT32_MAX};

static struct provenance **new_table(uint32_t size) {
    struct provenance **table = g_new(struct provenance *, size);
    for (uint32_t i = 0; i < size; i++)
        table[i] = &no_provenance;
    return table;
}

void vm_init_memory(struct machine *vm) {
    vm->provenances = new_table(FIRST_TABLE_SIZE);
    vm->provenance_mask = FIRST_TABLE_SIZE - 1;
    vm->next_tag = 1;
}

void vm_free_memory(struct machine *vm) {
    for (uint32_t i = 0; i <= vm->provenance_mask; i++) {
        if (vm->provenances[i] != &no_provenance)
            vm_free_object(vm, vm->provenances[i]->object);
    }
    g_free(vm->provenances);
}

static void drop_storage(struct object *object) {
    if (object->data != (uint8_t *)(object + 1))
        g_free(object->data);
    object->data = NULL;
}

static void reset_global(struct machine *vm, struct object *object) {
    if (object->arguments)
        vm_free_arguments(vm, object);
    object->arguments = object->watchers = NULL;
    object->provenance.shallowest = UINT32_MAX;
    object->obstacles &= ~(OBSTACLE_WATCHED | OBSTACLE_INVARIANT);
    if (object->kind == OBJECT_GLOBAL &&
        (object->input || !(object->obstacles & (OBSTACLE_PRISTINE | OBSTACLE_CONSTANT)))) {
        drop_storage(object);
        object->obstacles |= OBSTACLE_UNLOADED | OBSTACLE_PRISTINE;
    }
}

static bool outlives_a_run(const struct machine *vm, const struct object *object) {
    return (object->kind >= OBJECT_GLOBAL && object->kind <= OBJECT_BLOCK) ||
           object == vm->stream || object == vm->va_offsets;
}

void vm_reset_memory(struct machine *vm) {
    for (uint32_t i = 0, left = vm->provenance_count; left && i <= vm->provenance_mask; i++) {
        if (vm->provenances[i] == &no_provenance || vm->provenances[i]->parent)
            continue;
        left--;
        struct object *object = vm->provenances[i]->object;
        if (outlives_a_run(vm, object))
            reset_global(vm, object);
        else
            vm_free_object(vm, object);
    }
}

// Tags that differ modulo a size also differ modulo its double, so nothing collides.
static void grow_table(struct machine *vm) {
    const uint32_t mask = 2 * vm->provenance_mask + 1;
    struct provenance **table = new_table(mask + 1);
    for (uint32_t i = 0; i <= vm->provenance_mask; i++) {
        if (vm->provenances[i] != &no_provenance)
            table[vm->provenances[i]->tag & mask] = vm->provenances[i];
    }
    g_free(vm->provenances);
    vm->provenances = table;
    vm->provenance_mask = mask;
}

void vm_issue_tag(struct machine *vm, struct provenance *provenance) {
    if (2 * ++vm->provenance_count > vm->provenance_mask)
        grow_table(vm);
    while (vm->provenances[vm->next_tag & vm->provenance_mask] != &no_provenance)
        vm->next_tag++;
    provenance->tag = vm->next_tag++;
    vm->provenances[provenance->tag & vm->provenance_mask] = provenance;
    // Running out of steps ends the run long before tags could wrap.
    if (vm->next_tag > INT32_MAX)
        vm->steps_left = 0;
}

void vm_retire_tag(struct machine *vm, uint32_t tag) {
    vm->provenances[tag & vm->provenance_mask] = &no_provenance;
    vm->provenance_count--;
}

static uint64_t storage_size(uint64_t size) {
    return 4 * ((size + 7) & ~UINT64_C(7));
}

static void lay_out_storage(struct object *object, uint8_t *storage) {
    const uint64_t room = storage_size(object->size) / 4;
    object->data = storage;
    object->states = storage + room;
    object->masks = storage + 2 * room;
    object->tags = (uint32_t *)(storage + 3 * room);
    object->origins = object->tags + room / 8;
}

// Large storage comes zeroed from the kernel, and costs nothing until it is touched.
void vm_give_storage(struct machine *vm, struct object *object) {
    vm_reserve(vm, object->size);
    uint8_t *storage = g_try_malloc0(storage_size(object->size) + 1);
    if (!storage)
        vm_stop(vm, VERDICT_TOO_LONG, "it needs more memory than this machine has");
    lay_out_storage(object, storage);
    vm_charge(vm, object->size / 256);
}

static bool has_data(enum object_kind kind) {
    return kind != OBJECT_EXTERNAL && kind != OBJECT_FUNCTION && kind != OBJECT_BLOCK &&
           kind != OBJECT_UNWIND_HEADER && kind != OBJECT_OPAQUE;
}

struct object *vm_new_object(struct machine *vm, enum object_kind kind, uint64_t size,
                             uint64_t alignment) {
    const bool needs_storage = has_data(kind) && kind != OBJECT_GLOBAL && kind != OBJECT_INPUT;
    const bool is_inline = needs_storage && size <= SMALL_OBJECT;
    vm_reserve(vm, sizeof(struct object) + (is_inline ? size : 0));
    struct object *object = g_malloc(sizeof *object + (is_inline ? storage_size(size) + 1 : 0));
    *object = (struct object){
        .provenance = {.created_at = vm->next_tag, .shallowest = UINT32_MAX, .object = object},
        .size = size,
        .kind = kind,
        .alignment = MAX(alignment, 1),
        .obstacles = has_data(kind) ? 0 : OBSTACLE_NO_DATA,
    };
    vm_issue_tag(vm, &object->provenance);
    if (is_inline) {
        lay_out_storage(object, memset(object + 1, 0, storage_size(size)));
        vm_charge(vm, size / 256);
    } else if (needs_storage) {
        vm_give_storage(vm, object);
    }
    return object;
}

struct object *vm_new_stack_object(struct machine *vm, uint64_t size, uint64_t alignment) {
    struct object *object = vm_new_object(vm, OBJECT_STACK, size, alignment);
    struct frame *frame = vm->frame;
    object->depth = vm->depth;
    object->next = frame->objects;
    frame->objects = object;
    frame->stack_bytes += size + MAX(alignment, 16);
    vm->result->stack_bytes = MAX(vm->result->stack_bytes, frame->stack_bytes);
    return object;
}

void vm_free_object(struct machine *vm, struct object *object) {
    if (object->arguments)
        vm_free_arguments(vm, object);
    vm_retire_tag(vm, object->provenance.tag);
    vm->memory_left += sizeof *object + (object->data ? object->size : 0);
    if (object->changes)
        vm_drop_changes(vm, object);
    drop_storage(object);
    g_free(object);
}
