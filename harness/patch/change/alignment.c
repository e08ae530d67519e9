#include "harness/patch/change/alignment.h"

#include "harness/code/image.h"

#include <string.h>

#define UNMATCHED UINT32_MAX

// An edit changes registers, stack slots and the layout all over a function, so blocks are first
// compared without those.
enum strictness { LOOSE, EXACT, STRICTNESS_COUNT };

struct block {
    uint32_t offset;
    uint32_t successor; // The offset that it jumps to, or UNMATCHED.
    uint32_t match;
    bool differs;
    uint64_t keys[STRICTNESS_COUNT]; // The loose one is 0 for a block that only moves and jumps.
};

struct version {
    struct block *blocks;
    uint32_t count;
};

// The same for the short and the near form.
static unsigned jump_opcode(const struct x86_instruction *x86) {
    return x86->opcode == 0xeb ? 0xe9 : x86->opcode >> 8 ? 0x70 | (x86->opcode & 0xf) : x86->opcode;
}

static bool only_moves(const struct x86_instruction *x86) {
    switch (x86->opcode) {
    case 0x50 ... 0x5f: // push, pop
        return true;
    case 0x88 ... 0x8b: // mov
    case 0x0110 ... 0x0111:
    case 0x0128 ... 0x0129:
        return x86->base == X86_NO_BASE || x86->base == X86_FROM_STACK;
    default:
        return false;
    }
}

static uint64_t loose_key(const struct step *step, const uint8_t *code) {
    const struct x86_instruction *x86 = &step->x86;
    unsigned opcode = x86->opcode;
    switch (opcode) {
    case 0xb0 ... 0xbf: // These name a register.
        opcode &= ~7U;
        break;
    case 0x80 ... 0x83: // For these, the extension is part of the opcode.
    case 0xc0 ... 0xc1:
    case 0xd0 ... 0xd3:
    case 0xf6 ... 0xf7:
    case 0xfe ... 0xff:
        opcode |= x86->extension << 12;
        break;
    default:
        break;
    }
    uint64_t immediate = 0;
    if (step->target || !step->incidental_size)
        memcpy(&immediate, code + x86->length - x86->immediate_size, x86->immediate_size);
    const uint32_t field = x86->base == X86_FROM_REGISTER ? x86->displacement : 0;
    return key_mix((uint64_t)field << 32 | opcode, immediate << 16) ^ immediate >> 48;
}

static uint64_t exact_key(const struct step *step, const uint8_t *code) {
    uint64_t words[2] = {0};
    memcpy(words, code, step->x86.length);
    memset((uint8_t *)words + step->incidental_at, 0, step->incidental_size);
    return key_mix(key_mix(0, words[0]), words[1]);
}

static void add_step(struct block *block, const struct step *step, const uint8_t *code) {
    uint64_t *keys = block->keys;
    if (step->x86.flow == X86_JUMPS) {
        const unsigned opcode = jump_opcode(&step->x86);
        keys[EXACT] = key_mix(keys[EXACT], opcode);
        if (opcode != 0xe9)
            keys[LOOSE] += key_mix(0, opcode | 1); // Its opposite has the other low bit.
        return;
    }
    keys[EXACT] = key_mix(keys[EXACT], exact_key(step, code));
    if (!only_moves(&step->x86))
        keys[LOOSE] += loose_key(step, code);
}

static struct version read_version(const struct pairing *pairs, enum side side, uint32_t index) {
    const program *build = pairs->builds[side];
    const struct node *function = node_of(build, index);
    g_autoptr(GArray) starts = g_array_new(false, false, sizeof(uint32_t));
    append_blocks(starts, function->bytes, (struct code_range){0, function->size});
    const struct version version = {g_new(struct block, starts->len), starts->len};
    for (uint32_t i = 0; i < version.count; i++) {
        struct block *block = &version.blocks[i];
        *block =
            (struct block){.offset = g_array_index(starts, uint32_t, i), .successor = UNMATCHED};
        const uint32_t end =
            i + 1 < version.count ? g_array_index(starts, uint32_t, i + 1) : function->size;
        struct step step;
        for (uint32_t at = block->offset; at < end && program_step(build, function, at, &step);
             at += step.x86.length) {
            if (step.x86.flow == X86_PADDING)
                continue;
            add_step(block, &step, function->bytes + at);
            if (step.target)
                block->keys[LOOSE] += target_key(pairs, side, step.target);
            else if (step.x86.flow == X86_JUMPS)
                block->successor = at + step.x86.length + step.x86.displacement;
        }
    }
    return version;
}

struct alignment {
    struct version new, old;
    enum strictness strictness;
};

static void match_if_equal(struct alignment *it, uint32_t new, uint32_t old) {
    if (new >= it->new.count || old >= it->old.count)
        return;
    struct block *a = &it->new.blocks[new], *b = &it->old.blocks[old];
    if (a->match == UNMATCHED && b->match == UNMATCHED &&
        a->keys[it->strictness] == b->keys[it->strictness]) {
        a->match = old;
        b->match = new;
    }
}

static void match_neighbours(struct alignment *it) {
    for (uint32_t i = 0; i < it->new.count; i++) {
        if (it->new.blocks[i].match != UNMATCHED)
            match_if_equal(it, i + 1, it->new.blocks[i].match + 1);
    }
    for (uint32_t i = it->new.count; i-- > 0;) {
        if (it->new.blocks[i].match != UNMATCHED)
            match_if_equal(it, i - 1, it->new.blocks[i].match - 1);
    }
}

// Heckel's algorithm, which takes linear time and allows for blocks that have moved. Returns how
// often each key occurs.
static key_table match_blocks(struct alignment *it) {
    key_table table = key_table_new(it->new.count + it->old.count);
    for (enum side side = NEW; side < SIDE_COUNT; side++) {
        const struct version *version = side == NEW ? &it->new : &it->old;
        for (uint32_t i = 0; i < version->count; i++) {
            version->blocks[i].match = UNMATCHED;
            key_add(&table, version->blocks[i].keys[it->strictness], side, i);
        }
    }
    for (const struct key_slot *slot = table.slots; slot <= table.slots + table.mask; slot++) {
        if (key_is_unique(slot))
            match_if_equal(it, slot->item[NEW], slot->item[OLD]);
    }
    match_if_equal(it, 0, 0);
    match_if_equal(it, it->new.count - 1, it->old.count - 1);
    match_neighbours(it);
    return table;
}

// Whether the block is unmatched, and its version has more blocks like it than the other has.
static bool is_surplus(const struct alignment *it, const key_table *table, enum side side,
                       const struct block *block) {
    const uint64_t key = block->keys[it->strictness];
    if (block->match != UNMATCHED || key == 0)
        return false;
    const struct key_slot *slot = key_slot(table, key);
    return slot->count[side] > slot->count[side == NEW ? OLD : NEW];
}

static bool differs_at(const struct version *version, uint32_t index) {
    return index < version->count && version->blocks[index].differs;
}

// `before` and `after` are the new blocks that lay on each side of it, where there are any.
static void mark_deletion(struct version *new, uint32_t before, uint32_t after) {
    const uint32_t last = after == UNMATCHED ? new->count - 1 : after - 1;
    if (differs_at(new, before + 1) || differs_at(new, last))
        return;
    if (before != UNMATCHED)
        new->blocks[before].differs = true;
    if (after != UNMATCHED)
        new->blocks[after].differs = true;
}

static void mark_by_alignment(struct alignment *it, enum strictness strictness) {
    it->strictness = strictness;
    g_auto(key_table) table = match_blocks(it);
    for (uint32_t i = 0; i < it->new.count; i++)
        it->new.blocks[i].differs = is_surplus(it, &table, NEW, &it->new.blocks[i]);
    uint32_t before = UNMATCHED;
    bool deleted = false;
    for (uint32_t i = 0; i < it->old.count; i++) {
        const struct block *block = &it->old.blocks[i];
        deleted |= is_surplus(it, &table, OLD, block);
        if (block->match == UNMATCHED)
            continue;
        if (deleted)
            mark_deletion(&it->new, before, block->match);
        before = block->match;
        deleted = false;
    }
    if (deleted)
        mark_deletion(&it->new, before, UNMATCHED);
}

// The first block at or after an offset.
static uint32_t block_from(const struct version *version, uint32_t offset) {
    uint32_t low = 0, high = version->count;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        if (version->blocks[middle].offset < offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void mark_by_position(struct alignment *it) {
    for (uint32_t i = 0; i < it->new.count; i++) {
        struct block *a = &it->new.blocks[i], *b = &it->old.blocks[i];
        a->differs = a->keys[EXACT] != b->keys[EXACT] ||
                     block_from(&it->new, a->successor) != block_from(&it->old, b->successor);
    }
}

static bool append_marked(GArray *offsets, const struct version *version) {
    const unsigned before = offsets->len;
    for (uint32_t i = 0; i < version->count; i++) {
        if (version->blocks[i].differs)
            g_array_append_val(offsets, version->blocks[i].offset);
    }
    return offsets->len > before;
}

void append_differing_blocks(GArray *offsets, const struct pairing *pairs, uint32_t new,
                             uint32_t old) {
    struct alignment it = {read_version(pairs, NEW, new), read_version(pairs, OLD, old), LOOSE};
    mark_by_alignment(&it, LOOSE);
    if (!append_marked(offsets, &it.new)) {
        const bool as_many = it.new.count == it.old.count &&it.new.count > 0;
        if (as_many)
            mark_by_position(&it);
        else
            mark_by_alignment(&it, EXACT);
        const uint32_t entry = 0;
        if (!append_marked(offsets, &it.new) && !as_many)
            g_array_append_val(offsets, entry);
    }
    g_free(it.new.blocks);
    g_free(it.old.blocks);
}
