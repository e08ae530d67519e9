#include "harness/import/driver/draw.h"

#include <string.h>

#include "ir/constants.h"
#include "ir/libllvm/collectors.h"

enum {
    ELEMENT_LIMIT = 4096,
    INTEGER_BITS_LIMIT = 1 << 14,
    DEPTH_LIMIT = 4,
    BUFFER_COUNT_LIMIT = 24,
    BUFFER_SIZE_LIMIT = 1 << 17,
    BUFFER_ALIGNMENT = 16,
    ARRAY_LENGTH = 16,
    LONG_ARRAY_LENGTH = 2100,
    LONG_ARRAY_BYTES = 1 << 15,
    FRESH_POINTERS = 3, // In an array. The rest repeat these.
};

static const struct shape no_shape;

static uint64_t scalar_count(LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMStructTypeKind: {
        uint64_t count = LLVMIsOpaqueStruct(type) ? ELEMENT_LIMIT + 1 : 0;
        for (unsigned i = 0; i < ir_element_count(type); i++)
            count += scalar_count(ir_element_type(type, i));
        return MIN(count, ELEMENT_LIMIT + 1);
    }
    case LLVMArrayTypeKind:
    case LLVMVectorTypeKind: {
        uint64_t each = scalar_count(LLVMGetElementType(type));
        return MIN(MIN(ir_element_count(type), ELEMENT_LIMIT + 1) * MAX(each, 1),
                   ELEMENT_LIMIT + 1);
    }
    default:
        return ir_scalar_bits(type) && ir_scalar_bits(type) <= INTEGER_BITS_LIMIT
                   ? 1
                   : ELEMENT_LIMIT + 1;
    }
}

bool can_draw(LLVMTypeRef type) {
    return scalar_count(type) <= ELEMENT_LIMIT;
}

// A pointer into an earlier buffer: the end of its peer's array or, now and then, an alias.
static LLVMValueRef draw_shared_pointer(struct draw *draw, const struct shape *shape) {
    bool wants_peer = shape->peer && rng_percent(&draw->rng, 75);
    bool wants_alias = !draw->depth && !shape->allocator && rng_percent(&draw->rng, 15);
    for (unsigned i = draw->buffers->len; i-- > 0;) {
        const struct buffer *other = &g_array_index(draw->buffers, struct buffer, i);
        bool is_peer = wants_peer && other->shape == shape->peer;
        if (other->exclusive || !(is_peer || (wants_alias && !other->holder)))
            continue;
        uint64_t stride = MAX(shape->stride, other->shape->stride);
        LLVMValueRef offset = word_constant(draw->ctx, stride * rng_below(&draw->rng, 6));
        return LLVMConstGEP2(draw->ctx->i8, other->pointer, &offset, 1);
    }
    return NULL;
}

static LLVMValueRef draw_plain_pointer(struct draw *draw, const struct promises *promises,
                                       const struct shape *shape) {
    LLVMTypeRef type = draw->ctx->pointer;
    unsigned null_percent = promises->nonnull ? 0 : draw->small_percent >= 90 ? 4 : 12;
    if (rng_percent(&draw->rng, null_percent))
        return LLVMConstNull(type);
    if (shape->callee)
        return shape->callee;
    LLVMValueRef shared = promises->noalias ? NULL : draw_shared_pointer(draw, shape);
    if (shared)
        return shared;
    if (draw->depth >= DEPTH_LIMIT || (draw->depth && draw->buffers->len >= BUFFER_COUNT_LIMIT))
        return LLVMConstNull(type);
    return draw_buffer(draw, promises, shape).pointer;
}

// All ordinary address spaces share memory. To the collector, a buffer is an object that stays put.
static LLVMValueRef draw_pointer(struct draw *draw, LLVMTypeRef type,
                                 const struct promises *promises, const struct shape *shape) {
    if (LLVMGetPointerAddressSpace(type) >= FIRST_SPECIAL_ADDRESS_SPACE)
        return LLVMConstNull(type);
    LLVMValueRef pointer = draw_plain_pointer(draw, promises, shape);
    return LLVMIsNull(pointer) ? LLVMConstNull(type) : LLVMConstPointerCast(pointer, type);
}

LLVMValueRef draw_value(struct draw *draw, LLVMTypeRef type, const struct promises *promises,
                        const struct shape *shape) {
    if (is_pointer(type))
        return draw_pointer(draw, type, promises, shape ? shape : &no_shape);
    if (ir_scalar_bits(type))
        return draw_number(draw, type, promises);
    unsigned count = ir_element_count(type);
    g_autofree LLVMValueRef *elements = g_new(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        elements[i] = draw_value(draw, ir_element_type(type, i), promises, shape);
    return ir_constant_of_elements(type, elements, count);
}

// An object being filled. Plain numbers become bytes, which keeps a case's text short; the rest
// stay constants of their own type.
struct byte_image {
    uint64_t size;
    uint8_t *bytes;
    bool *taken;
    LLVMValueRef *members; // By offset.
};

// Bytes that no field claims may be copied, compared or read as a string.
static void fill_background(struct draw *draw, struct byte_image *byte_image) {
    bool text = rng_percent(&draw->rng, 50);
    uint64_t filled = MIN(byte_image->size, 256);
    for (uint64_t i = 0; i + 1 < filled; i++) {
        if (text)
            byte_image->bytes[i] = rng_percent(&draw->rng, 12) ? 0 : 'a' + rng_below(&draw->rng, 6);
        else
            byte_image->bytes[i] = rng_next(&draw->rng);
    }
}

static bool claim(struct byte_image *byte_image, int64_t offset, uint64_t size) {
    if (offset < 0 || !size || offset + size > byte_image->size ||
        memchr(byte_image->taken + offset, true, size))
        return false;
    memset(byte_image->taken + offset, true, size);
    return true;
}

static void write_bytes(struct byte_image *byte_image, uint64_t offset, LLVMValueRef value) {
    LLVMTypeRef type = LLVMTypeOf(value);
    unsigned bits = ir_scalar_bits(type);
    if (!is_pointer(type) && (bits == 8 || bits == 16 || bits == 32 || bits == 64)) {
        uint64_t word;
        ir_constant_bits(value, &word);
        memcpy(byte_image->bytes + offset, &word, bits / 8);
    } else {
        byte_image->members[offset] = value;
    }
}

// Paints the fields of one array element, where there is room.
static void fill_fields(struct draw *draw, struct byte_image *byte_image, const struct shape *shape,
                        uint64_t lead, unsigned element) {
    for (unsigned i = 0; shape->fields && i < shape->fields->len; i++) {
        const struct field *field = &g_array_index(shape->fields, struct field, i);
        int64_t first = lead + field->offset, offset = first + element * shape->stride;
        if (!can_draw(field->type) ||
            !claim(byte_image, offset, LLVMABISizeOfType(draw->ctx->layout, field->type)))
            continue;
        LLVMValueRef value = NULL;
        if (field->pointee && element >= FRESH_POINTERS && first >= 0)
            value = byte_image->members[first + element % FRESH_POINTERS * shape->stride];
        if (!value || LLVMTypeOf(value) != field->type)
            value = draw_value(draw, field->type, &field->promises, field->pointee);
        write_bytes(byte_image, offset, value);
    }
}

static LLVMValueRef byte_image_constant(const driver_context *ctx,
                                        const struct byte_image *byte_image) {
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    for (uint64_t start = 0; start < byte_image->size;) {
        LLVMValueRef part = byte_image->members[start];
        if (!part) {
            uint64_t end = start;
            while (end < byte_image->size && !byte_image->members[end])
                end++;
            part = LLVMConstStringInContext2(ctx->context, (const char *)byte_image->bytes + start,
                                             end - start, true);
        }
        g_ptr_array_add(parts, part);
        start += LLVMABISizeOfType(ctx->layout, LLVMTypeOf(part));
    }
    return LLVMConstStructInContext(ctx->context, (LLVMValueRef *)parts->pdata, parts->len, true);
}

static LLVMValueRef draw_object(struct draw *draw, const struct shape *shape, uint64_t lead,
                                uint64_t size) {
    g_autofree uint8_t *bytes = g_new0(uint8_t, size);
    g_autofree bool *taken = g_new0(bool, size);
    g_autofree LLVMValueRef *members = g_new0(LLVMValueRef, size);
    struct byte_image byte_image = {size, bytes, taken, members};
    fill_background(draw, &byte_image);
    draw->depth++;
    fill_fields(draw, &byte_image, shape, lead, 0);
    // The last byte stays zero, to end any string.
    if (shape->stride && size && claim(&byte_image, size - 1, 1)) {
        for (unsigned element = 1; element * shape->stride < size; element++)
            fill_fields(draw, &byte_image, shape, lead, element);
    }
    draw->depth--;
    return byte_image_constant(draw->ctx, &byte_image);
}

LLVMValueRef draw_contents(struct draw *draw, const struct shape *shape, uint64_t size) {
    return draw_object(draw, shape ? shape : &no_shape, 0, size);
}

static void adopt_buffers(struct draw *draw, unsigned first, LLVMValueRef holder) {
    LLVMValueRef contents = LLVMGetInitializer(holder);
    LLVMTypeRef type = LLVMTypeOf(contents);
    for (unsigned i = first; i < draw->buffers->len; i++) {
        struct buffer *buffer = &g_array_index(draw->buffers, struct buffer, i);
        for (unsigned part = 0; !buffer->holder && part < ir_element_count(type); part++) {
            if (ir_constant_element(contents, part) == buffer->pointer) {
                buffer->holder = holder;
                buffer->holder_offset = LLVMOffsetOfElement(draw->ctx->layout, type, part);
            }
        }
    }
}

static uint64_t round_up(uint64_t value, uint64_t step) {
    return (value + step - 1) / step * step;
}

struct buffer draw_buffer(struct draw *draw, const struct promises *promises,
                          const struct shape *shape) {
    shape = shape ? shape : &no_shape;
    uint64_t alignment = MAX(MAX(shape->alignment, promises->alignment), BUFFER_ALIGNMENT);
    alignment = MIN(alignment, 4096);
    uint64_t lead = round_up(-shape->low, alignment);
    uint64_t size = MAX(MAX((uint64_t)shape->high, MIN(promises->bytes, BUFFER_SIZE_LIMIT)), 8);
    if (shape->stride && draw->has_long_arrays && !draw->depth)
        size += MIN(LONG_ARRAY_LENGTH * shape->stride, LONG_ARRAY_BYTES);
    else if (shape->stride)
        size += CLAMP(ARRAY_LENGTH * shape->stride, 64, 2048);

    unsigned first_child = draw->buffers->len;
    LLVMValueRef contents = draw_object(draw, shape, lead, lead + round_up(size, 8));
    LLVMValueRef global = add_driver_global(draw->ctx, "buffer", contents);
    LLVMSetAlignment(global, alignment);
    adopt_buffers(draw, first_child, global);
    LLVMValueRef offset = word_constant(draw->ctx, lead);
    struct buffer buffer = {.global = global,
                            .pointer = LLVMConstGEP2(draw->ctx->i8, global, &offset, 1),
                            .lead = lead,
                            .shape = shape,
                            .exclusive = promises->noalias || shape->allocator};
    g_array_append_val(draw->buffers, buffer);
    return buffer;
}
