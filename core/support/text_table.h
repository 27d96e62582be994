#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace fixscope {

/// A hash table from text that outlives it to an Index. A reader looks up several names on every
/// line, so it probes linearly in one array of small slots, and allocates nothing for an entry.
template <typename Id>
class TextTable {
public:
    /// None if the key is absent.
    Id find(std::string_view key) const {
        return m_entries[m_slots[slotOf(key, hash(key))].entry].id;
    }

    /// False if the key is taken.
    bool insert(std::string_view key, Id id) {
        if (2 * m_entries.size() > m_slots.size()) {
            grow();
        }
        const std::uint32_t code = hash(key);
        Slot& slot = m_slots[slotOf(key, code)];
        if (slot.entry != 0) {
            return false;
        }
        slot = {code, static_cast<std::uint32_t>(m_entries.size())};
        m_entries.push_back({key, id});
        return true;
    }

    void clear() {
        m_slots.assign(initialSlots, {});
        m_entries.resize(1);
    }

private:
    struct Entry {
        std::string_view key;
        Id id;
    };
    struct Slot {
        std::uint32_t code = 0;
        /// Entry 0 has no id, and stands for a free slot.
        std::uint32_t entry = 0;
    };
    static constexpr std::size_t initialSlots = 64;

    static std::uint32_t hash(std::string_view key) {
        return static_cast<std::uint32_t>(std::hash<std::string_view>()(key));
    }

    std::size_t slotOf(std::string_view key, std::uint32_t code) const {
        const std::size_t mask = m_slots.size() - 1;
        std::size_t slot = code & mask;
        while (m_slots[slot].entry != 0 &&
               (m_slots[slot].code != code || m_entries[m_slots[slot].entry].key != key)) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    void grow() {
        std::vector<Slot> old(4 * m_slots.size());
        old.swap(m_slots);
        for (const Slot& slot : old) {
            if (slot.entry != 0) {
                m_slots[slotOf(m_entries[slot.entry].key, slot.code)] = slot;
            }
        }
    }

    std::vector<Slot> m_slots = std::vector<Slot>(initialSlots);
    std::vector<Entry> m_entries = std::vector<Entry>(1);
};

} // namespace fixscope
