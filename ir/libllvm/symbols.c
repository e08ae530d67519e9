// libLLVM is never linked: its symbols are versioned, so a linked program would silently keep using
// the library it was built with. Each C API name is a hidden jump through a slot instead.
#include "ir/libllvm/symbols.h"

#include "support/error.h"

#include <dlfcn.h>
#include <string.h>

enum symbol_index {
#define SYMBOL(name) INDEX_##name,
#include "llvm_symbols.def"
#undef SYMBOL
    SYMBOL_COUNT
};

static const char *const names[] = {
#define SYMBOL(name) #name,
#include "llvm_symbols.def"
#undef SYMBOL
};

__attribute__((used, visibility("hidden"))) void *llvm_slots[SYMBOL_COUNT];

// R11 carries no argument, so it can tell call_missing_symbol which slot led there.
__asm__(".pushsection .text\n.set slot_offset, 0\n"
#define SYMBOL(name)                                                                               \
    ".globl " #name "\n.hidden " #name "\n.type " #name ", @function\n" #name ":\n"                \
    "lea llvm_slots+slot_offset(%rip), %r11\njmp *(%r11)\n.set slot_offset, slot_offset+8\n"
#include "llvm_symbols.def"
#undef SYMBOL
        "call_missing_symbol:\nmov %r11, %rdi\njmp report_missing_symbol\n.popsection");

__attribute__((visibility("hidden"))) void call_missing_symbol(void);

__attribute__((used)) static _Noreturn void report_missing_symbol(void **slot) {
    complain("this libLLVM has no %s", names[slot - llvm_slots]);
    exit(2);
}

void bind_llvm_symbols(void *library) {
    for (unsigned i = 0; i < SYMBOL_COUNT; i++) {
        void *address = dlsym(library, names[i]);
        llvm_slots[i] = address ? address : (void *)call_missing_symbol;
    }
}

void **llvm_slot(const char *name) {
    for (unsigned i = 0; i < SYMBOL_COUNT; i++) {
        if (strcmp(names[i], name) == 0)
            return &llvm_slots[i];
    }
    return NULL;
}
