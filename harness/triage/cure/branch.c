#include "harness/triage/cure/branch.h"

#include "harness/code/x86.h"

#include <string.h>

enum opcode { NOP = 0x90, CALL = 0xe8, JMP = 0xe9, JMP_SHORT = 0xeb, INDIRECT = 0xff };

const struct image *loaded_image(void) {
    static struct image image;
    static bool is_sought;
    if (!is_sought && !image_find(&image, NULL))
        image.functions = g_array_new(false, false, sizeof(struct code_range));
    is_sought = true;
    return &image;
}

static bool decode(uint32_t offset, struct x86_instruction *x86) {
    const struct code_range *function = image_function_at(loaded_image(), offset);
    return function && x86_decode(image_code(loaded_image(), offset), function->end - offset, x86);
}

static bool is_conditional(const struct x86_instruction *x86) {
    return (x86->opcode & ~0xf) == 0x70 || (x86->opcode & ~0xf) == 0x180;
}

bool jump_after(uint32_t block, uint32_t *jump) {
    struct x86_instruction x86;
    for (*jump = block; decode(*jump, &x86); *jump += x86.length) {
        if (x86.flow == X86_JUMPS || x86.flow == X86_LEAVES)
            return is_conditional(&x86);
    }
    return false;
}

bool branch_target(struct branch branch, uint32_t *block) {
    struct x86_instruction x86;
    if (!decode(branch.jump, &x86) || !is_conditional(&x86))
        return false;
    *block = branch.jump + x86.length + (branch.taken ? x86.displacement : 0);
    while (decode(*block, &x86) && x86.flow == X86_PADDING)
        *block += x86.length;
    return image_function_at(loaded_image(), *block);
}

bool tests_returned_pointer(uint32_t block, uint32_t jump) {
    static const uint8_t test_rax[] = {0x48, 0x85, 0xc0};
    enum { MOST_MOVES = 3 };
    unsigned since_call = MOST_MOVES + 1;
    bool tests = false;
    struct x86_instruction x86;
    for (uint32_t at = block; at < jump && decode(at, &x86); at += x86.length) {
        if (x86.opcode == CALL || (x86.opcode == INDIRECT && x86.extension == 2)) {
            since_call = 0;
            tests = false;
        } else if (since_call++ <= MOST_MOVES && x86.length == sizeof test_rax) {
            tests |= memcmp(image_code(loaded_image(), at), test_rax, sizeof test_rax) == 0;
        }
    }
    return tests && since_call <= 2 * MOST_MOVES;
}

void branch_block(struct branch branch) {
    struct x86_instruction x86;
    if (!decode(branch.jump, &x86) || !is_conditional(&x86))
        return;
    uint8_t *code = image_code(loaded_image(), branch.jump);
    const unsigned kept = branch.taken ? 0 : x86.displacement_size;
    memset(code, NOP, x86.length - kept);
    if (kept)
        code[x86.length - kept - 1] = kept == 1 ? JMP_SHORT : JMP;
}
