// Resolves the symbols that compiled code leaves undefined: those of oracles/runtime/library.def,
// and the compiler's helpers. None of them can reach a file, a process or a socket.
#pragma once

enum { RUNTIME_DATA_SIZE = 128 };

// In the parent. Opens the system's libraries, once.
void runtime_prepare(void);

// NULL for a name that the runtime lacks.
void *runtime_function(const char *name);

// Constant data, of which a copy of the first RUNTIME_DATA_SIZE bytes serves as well.
const void *runtime_data(const char *name);
