#include "support/fields.h"

#include "support/names.h"

void set_text(char **member, const char *text) {
    char *copy = g_utf8_make_valid(text ? text : "", -1);
    g_free(*member);
    *member = copy;
}

static bool read_text(void *member, const json_t *value) {
    set_text(member, json_string_value(value));
    return !value || json_is_string(value) || json_is_null(value);
}

static json_t *write_text(const void *member) {
    return json_text(*(char *const *)member, -1);
}

static json_t *write_nullable_text(const void *member) {
    return **(char *const *)member ? write_text(member) : json_null();
}

static void clear_text(void *member) {
    g_clear_pointer((char **)member, g_free);
}

static bool read_number(void *member, const json_t *value) {
    *(json_int_t *)member = json_integer_value(value);
    return !value || json_is_integer(value);
}

static json_t *write_number(const void *member) {
    return json_integer(*(const json_int_t *)member);
}

static bool read_flag(void *member, const json_t *value) {
    *(bool *)member = json_is_true(value);
    return !value || json_is_boolean(value);
}

static json_t *write_flag(const void *member) {
    return json_boolean(*(const bool *)member);
}

static bool read_names(void *member, const json_t *value) {
    GPtrArray *names = *(GPtrArray **)member = names_new();
    for (size_t i = 0; i < json_array_size(value); i++) {
        const char *name = json_string_value(json_array_get(value, i));
        if (!name)
            return false;
        g_ptr_array_add(names, g_strdup(name));
    }
    return !value || json_is_array(value);
}

static json_t *write_names(const void *member) {
    const GPtrArray *names = *(GPtrArray *const *)member;
    json_t *array = json_array();
    for (unsigned i = 0; i < names->len; i++)
        json_array_append_new(array, json_text(names->pdata[i], -1));
    return array;
}

static void clear_names(void *member) {
    g_clear_pointer((GPtrArray **)member, g_ptr_array_unref);
}

const struct field_type text_field = {read_text, write_text, clear_text};
const struct field_type nullable_text_field = {read_text, write_nullable_text, clear_text};
const struct field_type number_field = {read_number, write_number, NULL};
const struct field_type flag_field = {read_flag, write_flag, NULL};
const struct field_type names_field = {read_names, write_names, clear_names};

const char *fields_read(const struct field *fields, void *record, const json_t *object) {
    fields_clear(fields, record);
    const char *wrong = NULL;
    for (const struct field *field = fields; field->key; field++) {
        const json_t *value = json_object_get(object, field->key);
        const bool sound = field->type->read((char *)record + field->offset, value) &&
                           (value || field->presence != FIELD_REQUIRED);
        wrong = wrong || sound ? wrong : field->key;
    }
    return wrong;
}

static bool is_empty(const json_t *value) {
    return !json_is_true(value) && !json_integer_value(value) && !json_string_length(value) &&
           !json_array_size(value) && !json_object_size(value);
}

json_t *fields_write(const struct field *fields, const void *record, json_t *object) {
    for (const struct field *field = fields; field->key; field++) {
        g_autoptr(json_t) value = field->type->write((const char *)record + field->offset);
        if (field->presence != FIELD_SPARSE || !is_empty(value))
            json_object_set(object, field->key, value);
    }
    return object;
}

void fields_copy(const struct field *fields, void *record, const void *from) {
    g_autoptr(json_t) object = fields_write(fields, from, json_object());
    fields_read(fields, record, object);
}

void fields_clear(const struct field *fields, void *record) {
    for (const struct field *field = fields; field->key; field++) {
        if (field->type->clear)
            field->type->clear((char *)record + field->offset);
    }
}
