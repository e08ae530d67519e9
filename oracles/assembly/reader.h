// The steps of asm_read. Each returns false once the statement is unsupported.
#pragma once

#include "oracles/assembly/statement.h"

// statement.c
bool asm_refuse(asm_statement *statement, const char *what);
// The location of a named register, or a new one for NO_REGISTER. ASM_NONE if there are too many.
int asm_location_for(asm_statement *statement, int fixed, unsigned places);

// constraints.c
bool asm_read_constraints(asm_statement *statement, LLVMValueRef call);

// text.c
bool asm_read_text(asm_statement *statement, const char *text, bool is_intel);

// forms.c: completes an instruction that has its written arguments, by the first row that fits.
bool asm_choose_form(asm_statement *statement, const char *mnemonic, bool is_intel,
                     struct asm_instruction *instruction);
