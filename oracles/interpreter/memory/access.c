// Decides whether an access to memory is defined.
#include "ir/instructions.h"
#include "oracles/interpreter/machine/machine.h"
#include "oracles/interpreter/machine/outside.h"

static const char *verb(unsigned access) {
    return access & ACCESS_FREE ? "frees" : access & ACCESS_WRITE ? "writes" : "reads";
}

static unsigned lost_by(const struct provenance *provenance) {
    unsigned lost = 0;
    for (; provenance->is_expired; provenance = provenance->parent)
        lost |= ((const struct argument_provenance *)provenance)->lost;
    return lost;
}

unsigned vm_denied(const struct machine *vm, const struct provenance *provenance) {
    unsigned denied = lost_by(provenance);
    while (provenance->is_expired)
        provenance = provenance->parent;
    const struct restrictions *restrictions = &vm->frame->restrictions;
    denied |= provenance->denied;
    if (provenance->created_at < restrictions->read_floor)
        denied |= ACCESS_READ;
    if (provenance->created_at < restrictions->write_floor)
        denied |= ACCESS_WRITE;
    if (provenance->created_at < restrictions->free_floor)
        denied |= ACCESS_FREE;
    return denied;
}

static const struct provenance *find_provenance(struct machine *vm, const cell *pointer,
                                                unsigned access) {
    if (pointer->kind == CELL_FIXED)
        vm_surely_undefined(vm, "it %s through %s", verb(access),
                            pointer->bits ? "a pointer to no object" : "a null pointer");
    if (pointer->kind != CELL_ADDRESS)
        vm_reject(vm, pointer, "the address of an access");
    const struct provenance *provenance = vm_provenance(vm, pointer);
    if (!provenance)
        vm_surely_undefined(vm, "it %s an object that %s", verb(access),
                            vm->collections ? "a collection has moved, or that is gone"
                                            : "has been freed, or whose frame has ended");
    return provenance;
}

static void check_data(struct machine *vm, const struct object *object, unsigned access) {
    if (object->kind == OBJECT_EXTERNAL)
        vm_unsupported(vm, "it %s the external variable @%s", verb(access), ir_name(object->llvm));
    if (object->obstacles & OBSTACLE_NO_DATA)
        vm_unsupported(vm, "it %s code or the runtime's own data", verb(access));
}

static void check_write(struct machine *vm, struct place place, uint64_t size) {
    struct object *object = place.object;
    if (object->obstacles & OBSTACLE_CONSTANT)
        vm_surely_undefined(vm, "it writes a constant");
    if (object->obstacles & OBSTACLE_DEAD)
        vm_surely_undefined(vm, "it writes a stack slot outside its lifetime");
    if (object->obstacles & OBSTACLE_INVARIANT && place.offset < object->invariant_to &&
        object->invariant_from < place.offset + size)
        vm_undefined(vm, "it writes an object that is promised to be invariant");
    object->obstacles &= ~OBSTACLE_PRISTINE;
}

// Returns whether a read gives poison.
static bool check_obstacles(struct machine *vm, struct place place, uint64_t size,
                            unsigned access) {
    struct object *object = place.object;
    if (object->obstacles & OBSTACLE_UNLOADED)
        vm_load_initializer(vm, object);
    if (object->obstacles & OBSTACLE_HIDDEN)
        vm_surely_undefined(vm, "a tail call %s its caller's stack", verb(access));
    if (object->obstacles & OBSTACLE_UNCERTAIN && !(access & ACCESS_VA_ARG))
        vm_unsupported(vm, "it reads variadic arguments whose layout the psABI does not give");
    if (access & ACCESS_WRITE)
        check_write(vm, place, size);
    if (object->obstacles & OBSTACLE_SETJMP)
        vm_log_access(vm, place, size, access);
    return object->obstacles & OBSTACLE_DEAD;
}

static bool check_promises(struct machine *vm, const struct provenance *provenance,
                           unsigned access) {
    const unsigned denied = vm_denied(vm, provenance);
    if (!(denied & access))
        return false;
    vm->result->has_read_unread |= !(denied & access & ~ACCESS_READ);
    if (lost_by(provenance) & access)
        vm_surely_undefined(
            vm,
            "it %s through a pointer that a call promised not to capture, or that comes "
            "from ptrtoaddr",
            verb(access));
    if (!(denied & access & ~ACCESS_READ)) {
        if (provenance->object->obstacles & OBSTACLE_CONSTANT) {
            // LangRef does not say whether a constant that a caller supplies counts as memory.
            if (provenance->object->kind == OBJECT_INPUT)
                vm->result->deviations |= DEVIATION_UNCLEAR;
            return false;
        }
        // LangRef, memory(write): reading the location results in poison.
        if (!(denied & ACCESS_WRITE))
            return true;
    }
    vm_surely_undefined(
        vm, "it %s memory against a call's memory, readonly, readnone or nofree attribute",
        verb(denied & access));
}

struct place vm_access(struct machine *vm, const cell *pointer, uint64_t size, uint64_t alignment,
                       unsigned access) {
    const struct provenance *provenance = find_provenance(vm, pointer, access);
    struct object *object = provenance->object;
    struct place place = {object, pointer->bits, false};
    check_data(vm, object, access);
    if (object->input)
        vm->outside->access(vm, place, size, alignment, access);
    if (place.offset > object->size || size > object->size - place.offset) {
        // LLVM widens a load as far as its alignment, which cannot reach another page.
        vm_guess_if(vm, !(access & ACCESS_WRITE) && place.offset < object->size &&
                            size <= MAX(alignment, 1));
        if (object->kind == OBJECT_VARARGS)
            vm_undefined(vm, "it %s past the last variadic argument", verb(access));
        vm_surely_undefined(vm,
                            "it %s %" G_GUINT64_FORMAT " bytes at offset %" G_GINT64_FORMAT
                            " of an object of %" G_GUINT64_FORMAT,
                            verb(access), size, (int64_t)place.offset, object->size);
    }
    if ((pointer->bits | pointer->unfixed) & (MAX(alignment, 1) - 1)) {
        // LangRef lets the target choose the alignment of a global that states none.
        vm_guess_if(vm, object->kind == OBJECT_GLOBAL && !LLVMGetAlignment(object->llvm) &&
                            !(pointer->bits & (alignment - 1)));
        vm_surely_undefined(
            vm, "the address is not sure to be aligned to %" G_GUINT64_FORMAT " bytes", alignment);
    }
    if (object->obstacles)
        place.reads_poison = check_obstacles(vm, place, size, access);
    // To LLVM, va_arg accesses the list alone.
    if (!(access & ACCESS_VA_ARG) || object->kind != OBJECT_VARARGS)
        place.reads_poison |= check_promises(vm, provenance, access);
    if (access & ACCESS_VA_ARG && object->kind != OBJECT_VARARGS)
        vm->result->deviations |= DEVIATION_UNCLEAR;
    if (object->watchers)
        place.reads_poison |= vm_watch(vm, provenance, place.offset, size, access);
    return place;
}

void vm_load(struct machine *vm, const cell *pointer, const struct type *type, uint64_t alignment,
             cell *out) {
    vm_read(vm, vm_access(vm, pointer, type->size, alignment, ACCESS_READ), type, out);
}

void vm_store(struct machine *vm, const cell *pointer, const struct type *type, uint64_t alignment,
              const cell *value) {
    vm_write(vm, vm_access(vm, pointer, type->size, alignment, ACCESS_WRITE), type, value);
}

bool vm_is_dereferenceable(struct machine *vm, const cell *pointer, uint64_t size) {
    const struct object *object = pointer->kind == CELL_ADDRESS ? vm_object(vm, pointer) : NULL;
    if (object && object->kind == OBJECT_EXTERNAL) {
        if (pointer->bits && size)
            vm_unsupported(vm, "the size of @%s is not known", ir_name(object->llvm));
        return true;
    }
    return !size ||
           (object && pointer->bits <= object->size && size <= object->size - pointer->bits &&
            !(lost_by(vm_provenance(vm, pointer)) & ACCESS_READ));
}
