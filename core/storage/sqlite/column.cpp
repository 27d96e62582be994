#include "core/storage/sqlite/column.h"

#include "core/storage/sqlite/database.h"
#include "core/support/error.h"
#include "core/support/system/file.h"

#include <algorithm>
#include <zlib.h>

namespace fixscope {
namespace {

constexpr std::size_t sizeBytes = 4;
/// Deflate shrinks nothing further than this.
constexpr std::size_t bestRatio = 1032;
/// This leaves room for the largest module, or for the values of a run with their lengths.
constexpr std::size_t mostColumnBytes = maxFileBytes + maxFileBytes / 2;

} // namespace

std::string compress(std::string_view bytes) {
    uLongf size = compressBound(bytes.size());
    std::string compressed(sizeBytes + size, '\0');
    for (std::size_t byte = 0; byte < sizeBytes; ++byte) {
        compressed[byte] = static_cast<char>(bytes.size() >> (8 * byte));
    }
    if (bytes.size() > mostColumnBytes ||
        compress2(reinterpret_cast<Bytef*>(&compressed[sizeBytes]), &size,
                  reinterpret_cast<const Bytef*>(bytes.data()), bytes.size(),
                  Z_BEST_SPEED) != Z_OK) {
        throw InputError("the session is too large");
    }
    compressed.resize(sizeBytes + size);
    return compressed;
}

std::string expand(std::string_view compressed) {
    std::size_t size = 0;
    for (std::size_t byte = 0; byte < std::min(sizeBytes, compressed.size()); ++byte) {
        size |= std::size_t{static_cast<unsigned char>(compressed[byte])} << (8 * byte);
    }
    if (compressed.size() <= sizeBytes ||
        size > std::min(mostColumnBytes, bestRatio * compressed.size())) {
        refuseDamaged("a packed field has an impossible size");
    }
    std::string bytes(size, '\0');
    uLongf filled = size;
    if (uncompress(reinterpret_cast<Bytef*>(bytes.data()), &filled,
                   reinterpret_cast<const Bytef*>(&compressed[sizeBytes]),
                   compressed.size() - sizeBytes) != Z_OK ||
        filled != size) {
        refuseDamaged("a packed field fails its checksum");
    }
    return bytes;
}

void ColumnWriter::addVariable(std::uint32_t number) {
    for (; number >= 0x80U; number >>= 7U) {
        m_bytes += static_cast<char>(number | 0x80U);
    }
    m_bytes += static_cast<char>(number);
}

void ColumnWriter::add(std::uint32_t number) {
    // Neighbours are near each other, so the difference is small. Its sign goes in the lowest bit.
    const std::uint32_t difference = number - std::exchange(m_last, number);
    addVariable((difference << 1U) ^ (0U - (difference >> 31U)));
}

void ColumnWriter::add(std::string_view text) {
    addVariable(static_cast<std::uint32_t>(text.size()));
    m_bytes += text;
}

void ColumnReader::check(bool isSound) const {
    if (!isSound) {
        refuseDamaged("the column " + m_name + " does not fit the others");
    }
}

void ColumnReader::checkFits(std::size_t tableBytes) const {
    if (tableBytes > mostTableBytes) {
        refuseDamaged("the column " + m_name + " is longer than that of any run");
    }
}

void ColumnReader::checkNumbersFit(std::size_t rowBytes) const {
    if (m_bytes.size() * rowBytes > mostTableBytes) {
        const auto endsNumber = [](char byte) { return static_cast<unsigned char>(byte) < 0x80U; };
        checkFits(static_cast<std::size_t>(std::ranges::count_if(m_bytes, endsNumber)) * rowBytes);
    }
}

void ColumnReader::checkTextsFit() {
    for (std::size_t count = 0; hasMore(); checkFits(++count * sizeof(std::string))) {
        const std::size_t size = variable();
        m_position += size;
    }
    m_position = 0;
}

std::uint32_t ColumnReader::variable() {
    std::uint32_t number = 0;
    for (unsigned shift = 0;; shift += 7) {
        check(hasMore() && shift < 32);
        const std::uint32_t byte = static_cast<unsigned char>(m_bytes[m_position++]);
        number |= (byte & 0x7FU) << shift;
        if (byte < 0x80U) {
            return number;
        }
    }
}

std::uint32_t ColumnReader::number(std::uint64_t bound) {
    const std::uint32_t folded = variable();
    m_last += (folded >> 1U) ^ (0U - (folded & 1U));
    check(m_last < bound);
    return m_last;
}

std::string ColumnReader::text() {
    const std::size_t size = variable();
    check(size <= m_bytes.size() - m_position);
    return m_bytes.substr(std::exchange(m_position, m_position + size), size);
}

} // namespace fixscope
