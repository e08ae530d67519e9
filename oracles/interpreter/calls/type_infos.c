// Which handlers take which exceptions (C++ [except.handle]), from the run-time type information of
// the Itanium ABI, section 2.9.
#include "ir/instructions.h"
#include "oracles/interpreter/calls/exceptions.h"
#include "oracles/interpreter/machine/library.h"

#define TYPE_INFO_PREFIX "_ZTI"
#define VIRTUAL_TABLE_PREFIX "_ZTVN10__cxxabiv1"

enum shape { PLAIN, FUNCTION, POINTER, MEMBER_POINTER, CLASS, ONE_BASE, MANY_BASES, FOREIGN_CLASS };

enum { QUALIFIED_CONST = 1, QUALIFIERS = 7, FUNCTION_QUALIFIERS = 0x60 };
enum { BASE_IS_VIRTUAL = 1, BASE_IS_PUBLIC = 2, BASE_OFFSET_SHIFT = 8, DEPTH_LIMIT = 256 };

static const struct {
    const char *name;
    enum shape shape;
} shapes[] = {
    {"23__fundamental_type_infoE", PLAIN},    {"16__enum_type_infoE", PLAIN},
    {"17__array_type_infoE", PLAIN},          {"20__function_type_infoE", FUNCTION},
    {"19__pointer_type_infoE", POINTER},      {"29__pointer_to_member_type_infoE", MEMBER_POINTER},
    {"17__class_type_infoE", CLASS},          {"20__si_class_type_infoE", ONE_BASE},
    {"21__vmi_class_type_infoE", MANY_BASES},
};

struct type_info {
    const char *name;
    enum shape shape;
    cell address; // Null for one of the runtime's own.
};

static bool find_shape(const char *symbol, enum shape *shape) {
    for (unsigned i = 0; g_str_has_prefix(symbol, VIRTUAL_TABLE_PREFIX) && i < G_N_ELEMENTS(shapes);
         i++) {
        *shape = shapes[i].shape;
        if (g_str_equal(symbol + strlen(VIRTUAL_TABLE_PREFIX), shapes[i].name))
            return true;
    }
    return false;
}

static const char *without_pointer(const char *name) {
    return name + (g_str_has_prefix(name, "PK") ? 2 : *name == 'P');
}

static struct type_info runtime_type(const char *name) {
    const char *core = without_pointer(name);
    const bool is_fundamental = (strlen(core) == 1 && strchr("vwbcahstijlmxynofdeg", *core)) ||
                                (strlen(core) == 2 && core[0] == 'D' && strchr("nsiu", core[1]));
    if (is_fundamental)
        return (struct type_info){name, core == name ? PLAIN : POINTER, {0}};
    return (struct type_info){name, g_str_equal(name, "St9exception") ? CLASS : FOREIGN_CLASS, {0}};
}

bool vm_knows_type_symbol(const char *name) {
    enum shape shape;
    return g_str_has_prefix(name, TYPE_INFO_PREFIX)
               ? runtime_type(name + strlen(TYPE_INFO_PREFIX)).shape != FOREIGN_CLASS
               : find_shape(name, &shape);
}

static cell field_at(struct machine *vm, cell pointer, int64_t offset, unsigned bits) {
    pointer.bits += offset;
    cell value;
    vm_load(vm, &pointer, vm_integer_type(vm, bits), 1, &value);
    return value;
}

static uint64_t number_at(struct machine *vm, cell pointer, int64_t offset, unsigned bits) {
    const cell value = field_at(vm, pointer, offset, bits);
    return vm_fixed(vm, &value, "a type info");
}

static const char *external_name(struct machine *vm, const cell *pointer) {
    const struct object *object = vm_object(vm, pointer);
    return object && object->kind == OBJECT_EXTERNAL ? ir_name(object->llvm) : "";
}

static struct type_info read_type(struct machine *vm, cell address) {
    const char *symbol = external_name(vm, &address);
    if (g_str_has_prefix(symbol, TYPE_INFO_PREFIX) && !address.bits)
        return runtime_type(symbol + strlen(TYPE_INFO_PREFIX));
    struct type_info type = {.address = address};
    const cell table = field_at(vm, address, 0, 64), name = field_at(vm, address, 8, 64);
    if (!find_shape(external_name(vm, &table), &type.shape) || table.bits != 16)
        vm_unsupported(vm, "the interpreter does not model this type info");
    vm_read_text(vm, &name, UINT64_MAX, vm->text);
    type.name = g_intern_string(vm->text->str);
    return type;
}

// A name that starts with an asterisk is local: only its address tells it from another.
static bool is_same_type(const struct type_info *first, const struct type_info *second) {
    return g_str_equal(first->name, second->name) &&
           (*first->name != '*' || first->address.tag == second->address.tag);
}

struct upcast {
    const struct type_info *wanted;
    cell found;
    unsigned count; // Of distinct subobjects, up to 2.
    bool is_public;
};

static void find_base(struct machine *vm, struct upcast *cast, const struct type_info *type,
                      cell object, bool is_public, unsigned depth) {
    vm_charge(vm, 16);
    if (is_same_type(type, cast->wanted)) {
        cast->count = cast->count && (cast->count > 1 || cast->found.bits != object.bits) ? 2 : 1;
        cast->found = object;
        cast->is_public |= is_public;
        return;
    }
    if (type->shape == FOREIGN_CLASS || depth > DEPTH_LIMIT)
        vm_unsupported(vm, "the interpreter does not know the bases of the type %s", type->name);
    if (type->shape == ONE_BASE) {
        const struct type_info base = read_type(vm, field_at(vm, type->address, 16, 64));
        find_base(vm, cast, &base, object, is_public, depth + 1);
    }
    for (int64_t i = 0;
         type->shape == MANY_BASES && i < (int64_t)number_at(vm, type->address, 20, 32); i++) {
        const struct type_info base = read_type(vm, field_at(vm, type->address, 24 + 16 * i, 64));
        const int64_t flags = (int64_t)number_at(vm, type->address, 32 + 16 * i, 64);
        const int64_t offset = flags >> BASE_OFFSET_SHIFT;
        if (flags & BASE_IS_VIRTUAL && object.kind == CELL_FIXED)
            vm_unsupported(vm, "it throws a null pointer to a class that has virtual bases");
        cell part = object;
        part.bits += flags & BASE_IS_VIRTUAL
                         ? number_at(vm, field_at(vm, object, 0, 64), offset, 64)
                         : (uint64_t)offset;
        find_base(vm, cast, &base, part, is_public && flags & BASE_IS_PUBLIC, depth + 1);
    }
}

static bool converts_to_base(struct machine *vm, const struct type_info *wanted,
                             const struct type_info *thrown, cell *object) {
    if (wanted->shape < CLASS || thrown->shape < CLASS)
        return false;
    struct upcast cast = {.wanted = wanted};
    find_base(vm, &cast, thrown, *object, true, 0);
    if (cast.count != 1 || !cast.is_public)
        return false;
    if (!is_null(object))
        *object = cast.found;
    return true;
}

static struct type_info pointee_of(struct machine *vm, const struct type_info *pointer,
                                   unsigned *flags) {
    if (is_null(&pointer->address)) {
        *flags = pointer->name[1] == 'K' ? QUALIFIED_CONST : 0;
        return runtime_type(without_pointer(pointer->name));
    }
    *flags = number_at(vm, pointer->address, 16, 32);
    return read_type(vm, field_at(vm, pointer->address, 24, 64));
}

static bool converts_to_pointer(struct machine *vm, struct type_info wanted,
                                struct type_info thrown, cell *value) {
    for (unsigned level = 0;
         level < DEPTH_LIMIT && wanted.shape == POINTER && thrown.shape == POINTER; level++) {
        unsigned wanted_flags, thrown_flags;
        wanted = pointee_of(vm, &wanted, &wanted_flags);
        thrown = pointee_of(vm, &thrown, &thrown_flags);
        if (thrown_flags & ~wanted_flags & QUALIFIERS ||
            wanted_flags & ~thrown_flags & FUNCTION_QUALIFIERS)
            return false;
        if (is_same_type(&wanted, &thrown))
            return true;
        if (!level &&
            (g_str_equal(wanted.name, "v") ? thrown.shape != FUNCTION
                                           : converts_to_base(vm, &wanted, &thrown, value)))
            return true;
        if (!(wanted_flags & QUALIFIED_CONST))
            return false;
    }
    return false;
}

bool vm_catches(struct machine *vm, const cell *wanted_type, const cell *thrown_type,
                const cell *thrown, cell *adjusted) {
    const struct type_info actual = read_type(vm, *thrown_type);
    *adjusted = actual.shape == POINTER ? field_at(vm, *thrown, 0, 64) : *thrown;
    if (is_null(wanted_type))
        return true;
    const struct type_info wanted = read_type(vm, *wanted_type);
    if (is_same_type(&wanted, &actual))
        return true;
    if (wanted.shape == MEMBER_POINTER)
        vm_unsupported(vm, "the interpreter does not model conversions of pointers to members");
    if (wanted.shape == POINTER && g_str_equal(actual.name, "Dn")) {
        *adjusted = fixed_cell(0);
        return true;
    }
    return wanted.shape == POINTER ? converts_to_pointer(vm, wanted, actual, adjusted)
                                   : converts_to_base(vm, &wanted, &actual, adjusted);
}
