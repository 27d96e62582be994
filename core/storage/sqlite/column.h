#pragma once

// A trace has millions of entries, too many for a row each. So a session packs each field of each
// of its tables into one BLOB, a *column*, as docs/session-format.md describes.

#include "core/support/index.h"

#include <string>

namespace fixscope {

/// Compressing adds a checksum, and expanding checks it.
std::string compress(std::string_view bytes);
std::string expand(std::string_view compressed);

/// This is twice the size that the solver lets a whole trace grow to.
constexpr std::size_t mostTableBytes = std::size_t{2} << 30U;

class ColumnWriter {
public:
    void add(std::uint32_t number);
    void add(std::size_t count) { add(static_cast<std::uint32_t>(count)); }
    template <typename Tag>
    void add(Index<Tag> index) {
        add(index.value);
    }
    void add(std::string_view text);
    std::string packed() const { return compress(m_bytes); }

private:
    void addVariable(std::uint32_t number);

    std::string m_bytes;
    std::uint32_t m_last = 0;
};

/// Its functions throw InputError for a column that ends early or holds what cannot be.
class ColumnReader {
public:
    ColumnReader(std::string name, std::string_view packed)
        : m_name(std::move(name)), m_bytes(expand(packed)) {}

    bool hasMore() const { return m_position < m_bytes.size(); }
    /// Reads a number, which must be below `bound`.
    std::uint32_t number(std::uint64_t bound = std::uint64_t{1} << 32U);
    /// Reads an id, which must be either null or below `bound`.
    template <typename Id>
    Id indexOrNone(std::uint32_t bound) {
        const Id index(number());
        check(!index || index.value < bound);
        return index;
    }
    std::string text();
    /// Refuses, before anything is built, a column whose entries would make too large a table.
    void checkNumbersFit(std::size_t rowBytes) const;
    void checkTextsFit();
    void check(bool isSound) const;

private:
    void checkFits(std::size_t tableBytes) const;
    std::uint32_t variable();

    std::string m_name;
    std::string m_bytes;
    std::size_t m_position = 0;
    std::uint32_t m_last = 0;
};

} // namespace fixscope
