// What the dynamic linker would make of a build's relocations, PLT and GOT.
#pragma once

#include "harness/code/elf_file.h"

// This bit marks a target that none of the files defines. The other bits are then a hash of its
// name.
#define EXTERNAL 0x80000000U

struct placed_file {
    const elf_file *file;
    uint32_t base;
};

struct reference {
    uint32_t from, target;
};

typedef struct linkage linkage;

// `files` holds struct placed_file, in order. Without `with_data`, only the GOT is read.
linkage *linkage_new(const GArray *files, bool with_data);
void linkage_free(linkage *links);

uint32_t external_target(const char *name);
bool is_plt(const elf_file *file, const Elf64_Shdr *section);

// Every relocated pointer (struct reference), in order.
const GArray *linkage_pointers(const linkage *links);

// What an entry of the PLT or the GOT stands for. Any other address stands for itself.
uint32_t linkage_target(const linkage *links, uint32_t address);

// Whether the GOT holds the target.
bool linkage_uses(const linkage *links, uint32_t target);

// Appends the addresses (uint32_t) at which a function is called: its own, and those in the PLT.
void linkage_append_entries(const linkage *links, GArray *entries, uint32_t function);
