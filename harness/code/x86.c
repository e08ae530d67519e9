#include "harness/code/x86.h"

#include <string.h>

enum { LONGEST_INSTRUCTION = 15, LOOK_AHEAD = 32 };

// What follows each opcode (Intel SDM volume 2, appendix A), sixteen to a row:
//   .  nothing             m  ModRM               p  it is a prefix      x  invalid
//   b  8-bit immediate     B  ModRM and b         r  it is a REX prefix  +  another opcode byte
//   z  16 or 32 bits       Z  ModRM and z         v  16, 32 or 64 bits   V  it starts VEX or EVEX
//   w  16 bits             e  24 bits             d  32 bits             a  an address
//   j  8-bit jump          J  32-bit jump         t, T  ModRM, and b or z if it is a `test`
static const char one_byte_forms[] = "mmmmbzxxmmmmbzx+"
                                     "mmmmbzxxmmmmbzxx"
                                     "mmmmbzpxmmmmbzpx"
                                     "mmmmbzpxmmmmbzpx"
                                     "rrrrrrrrrrrrrrrr"
                                     "................"
                                     "xxVmppppzZbB...."
                                     "jjjjjjjjjjjjjjjj"
                                     "BZxBmmmmmmmmmmmm"
                                     "..........x....."
                                     "aaaa....bz......"
                                     "bbbbbbbbvvvvvvvv"
                                     "BBw.VVBZe.w..bx."
                                     "mmmmxxx.mmmmmmmm"
                                     "jjjjbbbbdJxj...."
                                     "p.pp..tT......mm";

static const char two_byte_forms[] = "mmmmx.....x.xmxx"
                                     "mmmmmmmmmmmmmmmm"
                                     "xxxxxxxxmmmmmmmm"
                                     "......x.+x+xxxxx"
                                     "mmmmmmmmmmmmmmmm"
                                     "mmmmmmmmmmmmmmmm"
                                     "mmmmmmmmmmmmmmmm"
                                     "BBBBmmm.xxxxmmmm"
                                     "JJJJJJJJJJJJJJJJ"
                                     "mmmmmmmmmmmmmmmm"
                                     "...mBmxx...mBmmm"
                                     "mmmmmmmmmmBmmmmm"
                                     "mmBmBBBm........"
                                     "mmmmmmmmmmmmmmmm"
                                     "mmmmmmmmmmmmmmmm"
                                     "mmmmmmmmmmmmmmmm";

enum opcode_map { MAP_PLAIN, MAP_0F, MAP_0F38, MAP_0F3A };

struct decoder {
    const uint8_t *next;
    bool short_operand, short_address, wide;
    uint8_t rex;
    enum opcode_map map;
    uint8_t opcode;
    unsigned extension; // ModRM's middle field.
    enum x86_base base;
    unsigned displacement_size;
};

static void read_prefixes(struct decoder *decoder) {
    for (unsigned count = 0; count < LONGEST_INSTRUCTION; count++, decoder->next++) {
        uint8_t byte = *decoder->next;
        char form = one_byte_forms[byte];
        if (form != 'p' && form != 'r')
            break;
        decoder->rex = form == 'r' ? byte : 0;
        decoder->short_operand |= byte == 0x66;
        decoder->short_address |= byte == 0x67;
    }
    decoder->wide = decoder->rex & 8;
}

// Returns the opcode's form.
static char read_opcode(struct decoder *decoder) {
    uint8_t first = *decoder->next++;
    char form = one_byte_forms[first];
    decoder->opcode = first;
    if (form == '+') {
        decoder->map = MAP_0F;
        if (two_byte_forms[*decoder->next] == '+')
            decoder->map = *decoder->next++ == 0x38 ? MAP_0F38 : MAP_0F3A;
    } else if (form == 'V') {
        decoder->map = first == 0xc5 ? MAP_0F : *decoder->next & (first == 0xc4 ? 0x1f : 0x07);
        decoder->next += first == 0xc5 ? 1 : first == 0xc4 ? 2 : 3;
    } else {
        return form;
    }
    decoder->opcode = *decoder->next++;
    switch (decoder->map) {
    case MAP_0F:
        return two_byte_forms[decoder->opcode];
    case MAP_0F38:
        return 'm';
    case MAP_0F3A:
        return 'B';
    default:
        return 'x';
    }
}

static void read_modrm(struct decoder *decoder) {
    uint8_t modrm = *decoder->next++;
    unsigned mode = modrm >> 6, base = modrm & 7;
    decoder->extension = (modrm >> 3) & 7;
    if (mode == 3)
        return;
    const bool from_end = mode == 0 && base == 5;
    if (base == 4)
        base = *decoder->next++ & 7;
    decoder->displacement_size = mode == 1 ? 1 : mode == 2 || base == 5 ? 4 : 0;
    decoder->next += decoder->displacement_size;
    const bool on_stack =
        !(decoder->rex & 1) && (base == 4 || (base == 5 && mode && decoder->next[-1] & 0x80));
    decoder->base = from_end ? X86_FROM_END : on_stack ? X86_FROM_STACK : X86_FROM_REGISTER;
}

// Reads any ModRM, and returns the size of the immediate, or -1 for an invalid form.
static int read_operands(struct decoder *decoder, char form) {
    int operand = decoder->short_operand && !decoder->wide ? 2 : 4;
    if (form == 'm' || form == 'B' || form == 'Z' || form == 't' || form == 'T')
        read_modrm(decoder);
    switch (form) {
    case '.':
    case 'm':
        return 0;
    case 'b':
    case 'B':
    case 'j':
        return 1;
    case 'w':
        return 2;
    case 'e':
        return 3;
    case 'd':
    case 'J':
        return 4;
    case 'z':
    case 'Z':
        return operand;
    case 'v':
        return decoder->wide ? 8 : operand;
    case 'a':
        return decoder->short_address ? 4 : 8;
    case 't':
        return decoder->extension < 2 ? 1 : 0;
    case 'T':
        return decoder->extension < 2 ? operand : 0;
    default:
        return -1;
    }
}

static enum x86_flow flow_without_target(const struct decoder *decoder) {
    uint8_t opcode = decoder->opcode;
    if (decoder->map == MAP_0F)
        return opcode == 0x1f ? X86_PADDING : opcode == 0x0b ? X86_LEAVES : X86_CONTINUES;
    if (decoder->map != MAP_PLAIN)
        return X86_CONTINUES;
    if (opcode == 0xcc || (opcode == 0x90 && !decoder->rex))
        return X86_PADDING;
    if (opcode == 0xc2 || opcode == 0xc3 || (opcode == 0xff && decoder->extension == 4))
        return X86_LEAVES;
    return X86_CONTINUES;
}

bool x86_decode(const uint8_t *code, size_t size, struct x86_instruction *instruction) {
    uint8_t padded[LOOK_AHEAD];
    if (size < LOOK_AHEAD) {
        memset(padded, 0, sizeof padded);
        code = memcpy(padded, code, size);
    }
    struct decoder decoder = {.next = code};
    read_prefixes(&decoder);
    char form = read_opcode(&decoder);
    int immediate = read_operands(&decoder, form);
    size_t length = decoder.next - code + immediate;
    if (immediate < 0 || length > size || length > LONGEST_INSTRUCTION)
        return false;

    const bool jumps = form == 'j' || form == 'J';
    if (jumps || form == 'd') {
        decoder.base = X86_FROM_END;
        decoder.displacement_size = immediate;
        immediate = 0;
    }
    *instruction = (struct x86_instruction){
        .length = length,
        .flow = jumps ? X86_JUMPS : flow_without_target(&decoder),
        .base = decoder.base,
        .opcode = decoder.map << 8 | decoder.opcode,
        .extension = decoder.extension,
        .displacement_size = decoder.displacement_size,
        .immediate_size = immediate,
    };
    const uint8_t *field = code + length - immediate - decoder.displacement_size;
    if (decoder.displacement_size == 1)
        instruction->displacement = *field - (*field & 0x80 ? 0x100 : 0);
    else if (decoder.displacement_size)
        memcpy(&instruction->displacement, field, sizeof instruction->displacement);
    return true;
}
