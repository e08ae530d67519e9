// The functions of an object file that LLVM has made, as assembly.
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

struct assembly_line {
    char *text;
    size_t offset;   // Of the instruction, in the file.
    unsigned length; // 0 for a label.
    bool is_plain;   // It passes control to the next instruction, and has no relocation.
};

// A GArray of struct assembly_line that owns their text. No line has an address, so two objects
// differ only where their code does. It is empty if the object cannot be read.
GArray *disassemble(GBytes *object);
