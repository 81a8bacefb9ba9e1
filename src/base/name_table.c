#include "base/name_table.h"

#include <string.h>

static NameSlot *find_slot(const NameTable *table, const char *name, size_t length) {
    uint32_t hash = 2166136261U; // FNV-1a
    for (size_t i = 0; i < length; i++) {
        hash = (hash ^ (uint8_t)name[i]) * 16777619U;
    }
    for (hash ^= hash >> 15;; hash++) {
        NameSlot *slot = &table->slots[hash & (table->capacity - 1)];
        if (!slot->name || (slot->length == length && memcmp(slot->name, name, length) == 0)) {
            return slot;
        }
    }
}

int32_t odori_name_find(const NameTable *table, const char *name, size_t length) {
    const NameSlot *slot = table->count > 0 ? find_slot(table, name, length) : NULL;
    return slot && slot->name ? slot->index : ODORI_NONE;
}

static bool enlarge(NameTable *table) {
    NameTable larger = *table;
    larger.capacity = table->capacity ? 4 * table->capacity : 256;
    larger.slots = NEW(table->arena, NameSlot, larger.capacity);
    if (!larger.slots) {
        return false;
    }
    for (uint32_t i = 0; i < table->capacity; i++) {
        const NameSlot *slot = &table->slots[i];
        if (slot->name) {
            *find_slot(&larger, slot->name, slot->length) = *slot;
        }
    }
    *table = larger;
    return true;
}

int32_t odori_name_add(NameTable *table, const char *name, size_t length, int32_t index) {
    if (2 * table->count >= table->capacity && !enlarge(table)) {
        return ODORI_NONE;
    }
    NameSlot *slot = find_slot(table, name, length);
    if (!slot->name) {
        *slot = (NameSlot){name, (uint32_t)length, index};
        table->count++;
    }
    return slot->index;
}
