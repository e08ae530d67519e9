#pragma once

#include "library/cxx/types.h"

typedef void destructor(void *object);

void *__cxa_allocate_exception(size_t size);
_Noreturn void __cxa_throw(void *thrown, const struct type_info *type, destructor *destroy);

// Throws std::ios_base::failure.
void throw_stream_failure(const char *text);
