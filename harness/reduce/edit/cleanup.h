// Removes what an edit left unused. What was unused before the edit stays, since a compiler can
// fail on dead code too: only a step that is checked on its own may remove that.
#pragma once

#include "harness/reduce/edit/edit.h"

// Call before the edit.
void cleanup_note_unused(edit *work);

// Call after it.
void cleanup_code(edit *work);
void cleanup_symbols(edit *work);

// Functions, global variables, aliases and ifuncs.
GPtrArray *all_symbols(LLVMModuleRef module);

// The set of symbols (and constants) that the roots refer to, directly or not.
typedef bool symbol_test(const edit *work, LLVMValueRef symbol);
GHashTable *reachable_symbols(const edit *work, symbol_test *is_root);

// main and the llvm.* globals.
bool is_entry_point(const edit *work, LLVMValueRef symbol);

// Any uses become null.
void delete_symbol(LLVMValueRef symbol);

// Takes away a function's body or a variable's initializer.
void make_declaration(LLVMValueRef symbol);
