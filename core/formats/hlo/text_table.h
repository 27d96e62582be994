#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace fixscope::hlo {

/// A hash table from text that outlives it to an Index. A reader looks up several names on every
/// line, so it is one flat array with linear probing and allocates nothing for an entry.
template <typename Id>
class TextTable {
public:
    /// None if the key is absent.
    Id find(std::string_view key) const { return m_slots[slotOf(key, hash(key))].id; }

    /// False if the key is taken.
    bool insert(std::string_view key, Id id) {
        if (2 * m_count >= m_slots.size()) {
            grow();
        }
        const std::uint32_t code = hash(key);
        Slot& slot = m_slots[slotOf(key, code)];
        if (slot.id) {
            return false;
        }
        slot = {key, code, id};
        ++m_count;
        return true;
    }

    void clear() {
        m_slots.assign(initialSlots, {});
        m_count = 0;
    }

private:
    struct Slot {
        std::string_view key;
        std::uint32_t code = 0;
        Id id;
    };
    static constexpr std::size_t initialSlots = 32;

    static std::uint32_t hash(std::string_view key) {
        return static_cast<std::uint32_t>(std::hash<std::string_view>()(key));
    }

    std::size_t slotOf(std::string_view key, std::uint32_t code) const {
        const std::size_t mask = m_slots.size() - 1;
        std::size_t slot = code & mask;
        while (m_slots[slot].id && (m_slots[slot].code != code || m_slots[slot].key != key)) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    void grow() {
        std::vector<Slot> old(2 * m_slots.size());
        old.swap(m_slots);
        for (const Slot& slot : old) {
            if (slot.id) {
                m_slots[slotOf(slot.key, slot.code)] = slot;
            }
        }
    }

    std::vector<Slot> m_slots = std::vector<Slot>(initialSlots);
    std::size_t m_count = 0;
};

} // namespace fixscope::hlo
