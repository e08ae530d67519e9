// std::string, as libstdc++ lays it out.
#pragma once

#include "library/runtime.h"

#define STRING "St7__cxx1112basic_stringIcSt11char_traitsIcESaIcEE"

struct string {
    char *bytes;
    size_t length;
    union {
        char local[16];
        size_t capacity; // Without the terminator.
    };
};

void string_clear(struct string *string);
void string_push(struct string *string, char c);
