#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <limits>
#include <span>
#include <utility>
#include <vector>

namespace fixscope {

/// A position in one particular table. The tag keeps a block's index from being used for an
/// operation. A default-made index points nowhere and is false.
template <typename Tag>
struct Index {
    static constexpr std::uint32_t nowhere = std::numeric_limits<std::uint32_t>::max();
    std::uint32_t value = nowhere;

    constexpr Index() = default;
    constexpr explicit Index(std::size_t position) : value(static_cast<std::uint32_t>(position)) {}
    constexpr explicit operator bool() const { return value != nowhere; }
    constexpr auto operator<=>(const Index&) const = default;
};

/// Consecutive indices, from `first` up to but not including `last`.
template <typename Id>
struct IndexRange {
    std::uint32_t first = 0;
    std::uint32_t last = 0;

    struct Iterator {
        using value_type = Id;
        using difference_type = std::ptrdiff_t;
        std::uint32_t position = 0;

        Id operator*() const { return Id(position); }
        Iterator& operator++() {
            ++position;
            return *this;
        }
        Iterator operator++(int) { return {position++}; }
        bool operator==(const Iterator&) const = default;
    };

    Iterator begin() const { return {first}; }
    Iterator end() const { return {last}; }
    std::uint32_t size() const { return last - first; }
    bool empty() const { return first == last; }
    bool contains(Id id) const { return id.value >= first && id.value < last; }
    Id front() const { return Id(first); }
    Id back() const { return Id(last - 1); }
    Id operator[](std::size_t offset) const { return Id(first + offset); }
};

/// A flat array that only its own kind of index can address.
template <typename Id, typename Row>
class Table {
public:
    Table() = default;
    explicit Table(std::size_t count, const Row& row = Row()) : m_rows(count, row) {}

    Id add(Row row) {
        m_rows.push_back(std::move(row));
        return Id(m_rows.size() - 1);
    }
    Row& operator[](Id id) { return m_rows[id.value]; }
    const Row& operator[](Id id) const { return m_rows[id.value]; }
    Row& back() { return m_rows.back(); }
    const Row& back() const { return m_rows.back(); }
    std::uint32_t size() const { return static_cast<std::uint32_t>(m_rows.size()); }
    bool empty() const { return m_rows.empty(); }
    void reserve(std::size_t count) { m_rows.reserve(count); }
    IndexRange<Id> ids() const { return {0, size()}; }
    auto begin() const { return m_rows.begin(); }
    auto end() const { return m_rows.end(); }

private:
    std::vector<Row> m_rows;
};

/// A list of items for each key, all in one array.
template <typename Key, typename Item>
class Lists {
public:
    Lists() = default;

    /// Runs `enumerate(add)` twice, to count and then to fill. It must make the same calls of
    /// `add(key, item)` both times. Each list keeps the order of those calls.
    template <typename Enumerate>
    Lists(std::size_t keyCount, Enumerate enumerate) : m_starts(keyCount + 2, 0) {
        enumerate([this](Key key, const Item&) { ++m_starts[key.value + std::size_t{2}]; });
        for (std::size_t key = 2; key < m_starts.size(); ++key) {
            m_starts[key] += m_starts[key - 1];
        }
        m_items.resize(m_starts.back());
        enumerate([this](Key key, const Item& item) {
            m_items[m_starts[key.value + std::size_t{1}]++] = item;
        });
    }

    std::span<const Item> operator[](Key key) const {
        return {m_items.data() + m_starts[key.value], m_items.data() + m_starts[key.value + 1]};
    }

private:
    std::vector<std::uint32_t> m_starts;
    std::vector<Item> m_items;
};

} // namespace fixscope
