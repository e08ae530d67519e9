// dynamic_cast, and the type information of the built-in types.
#include "library/cxx/types.h"

enum { BASE_IS_VIRTUAL = 1, BASE_IS_PUBLIC = 2, BASE_OFFSET_SHIFT = 8 };

struct many_bases_type {
    struct type_info info;
    unsigned flags, count;
    struct base {
        const struct type_info *type;
        long flags;
    } bases[];
};

// Parts of one type within an object. Several paths may lead to one part.
struct parts {
    const char *last;
    bool are_several, is_public;
};

struct cast {
    const char *source;
    const struct type_info *source_type, *target_type;
    bool is_source_public;
    struct parts targets, targets_around_source;
};

// The way down from the whole object, and from the target that it has passed, if any.
struct path {
    const char *target;
    bool is_public, is_public_from_target;
};

// A name that starts with an asterisk is local: only its address tells it from another.
static bool is_same_type(const struct type_info *first, const struct type_info *second) {
    return strcmp(first->name, second->name) == 0 && (*first->name != '*' || first == second);
}

static void add_part(struct parts *parts, const char *part, bool is_public) {
    parts->are_several |= parts->last && parts->last != part;
    parts->is_public |= is_public;
    parts->last = part;
}

static long table_entry(const char *object, long offset) {
    return *(const long *)(*(const char *const *)object + offset);
}

static void visit_part(struct cast *cast, const char *part, const struct type_info *type,
                       struct path path) {
    if (is_same_type(type, cast->target_type)) {
        add_part(&cast->targets, part, path.is_public);
        path.target = part;
        path.is_public_from_target = true;
    }
    if (part == cast->source && is_same_type(type, cast->source_type)) {
        cast->is_source_public |= path.is_public;
        if (path.target)
            add_part(&cast->targets_around_source, path.target, path.is_public_from_target);
    }
    const void *const *kind = type->table - TABLE_PREFIX;
    if (kind == one_base_type_table)
        visit_part(cast, part, ((const struct one_base_type *)type)->base, path);
    const struct many_bases_type *many = (const struct many_bases_type *)type;
    for (unsigned i = 0; kind == many_bases_type_table && i < many->count; i++) {
        const long flags = many->bases[i].flags, offset = flags >> BASE_OFFSET_SHIFT;
        const bool is_public = flags & BASE_IS_PUBLIC;
        visit_part(cast, part + (flags & BASE_IS_VIRTUAL ? table_entry(part, offset) : offset),
                   many->bases[i].type,
                   (struct path){path.target, path.is_public && is_public,
                                 path.is_public_from_target && is_public});
    }
}

static const char *only_public(const struct parts *parts) {
    return parts->is_public && !parts->are_several ? parts->last : NULL;
}

// C++ [expr.dynamic.cast]: down to a class around the source, or else across the whole object.
static const char *cast_dynamically(const char *source, const struct type_info *source_type,
                                    const struct type_info *target_type, UNUSED long hint) {
    struct cast cast = {.source = source, .source_type = source_type, .target_type = target_type};
    const struct type_info *whole_type = (*(const struct type_info *const *const *)source)[-1];
    visit_part(&cast, source + table_entry(source, -TABLE_PREFIX * (long)sizeof(long)), whole_type,
               (struct path){NULL, true, false});
    const char *around = only_public(&cast.targets_around_source);
    return around ? around : cast.is_source_public ? only_public(&cast.targets) : NULL;
}
EXPORT(cast_dynamically, "__dynamic_cast");

// The interpreter can match these in a handler, but has no bytes for typeid to read.
extern const void *const
    built_in_type_table[] __asm__("_ZTVN10__cxxabiv123__fundamental_type_infoE");
extern const void *const pointer_type_table[] __asm__("_ZTVN10__cxxabiv119__pointer_type_infoE");

#define BUILT_IN_TYPE(name, letter)                                                                \
    static const struct type_info name##_type = TYPE_INFO(built_in_type_table, letter);            \
    EXPORT_IN(typeid, name##_type, "_ZTI" letter)

BUILT_IN_TYPE(void, "v");
BUILT_IN_TYPE(bool, "b");
BUILT_IN_TYPE(char, "c");
BUILT_IN_TYPE(signed_char, "a");
BUILT_IN_TYPE(unsigned_char, "h");
BUILT_IN_TYPE(short, "s");
BUILT_IN_TYPE(unsigned_short, "t");
BUILT_IN_TYPE(int, "i");
BUILT_IN_TYPE(unsigned, "j");
BUILT_IN_TYPE(long, "l");
BUILT_IN_TYPE(unsigned_long, "m");
BUILT_IN_TYPE(long_long, "x");
BUILT_IN_TYPE(unsigned_long_long, "y");
BUILT_IN_TYPE(float, "f");
BUILT_IN_TYPE(double, "d");
BUILT_IN_TYPE(long_double, "e");

static const struct {
    struct type_info info;
    unsigned is_constant;
    const struct type_info *pointee;
} text_type = {TYPE_INFO(pointer_type_table, "PKc"), true, &char_type};
EXPORT_IN(typeid, text_type, "_ZTIPKc");
