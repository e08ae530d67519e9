// Run-time type information, as in section 2.9 of the Itanium C++ ABI.
#pragma once

#include "library/runtime.h"

// The virtual tables of its three kinds for classes. An object points past the first two entries.
extern const void *const class_type_table[] __asm__("_ZTVN10__cxxabiv117__class_type_infoE");
extern const void *const one_base_type_table[] __asm__("_ZTVN10__cxxabiv120__si_class_type_infoE");
extern const void *const
    many_bases_type_table[] __asm__("_ZTVN10__cxxabiv121__vmi_class_type_infoE");
enum { TABLE_PREFIX = 2 };

struct type_info {
    const void *const *table;
    const char *name;
};

struct one_base_type {
    struct type_info info;
    const struct type_info *base;
};

// Programs compare the addresses of names, which is open for a string literal.
#define TYPE_INFO(table, name)                                                                     \
    {                                                                                              \
        table + TABLE_PREFIX, (const char[]) {                                                     \
            name                                                                                   \
        }                                                                                          \
    }
#define CLASS_TYPE(name) TYPE_INFO(class_type_table, name)
#define ONE_BASE_TYPE(name, base)                                                                  \
    { TYPE_INFO(one_base_type_table, name), base }
