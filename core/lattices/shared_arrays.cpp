#include "core/lattices/shared_arrays.h"

#include <stdexcept>

namespace fixscope {
namespace {

/// 2 GiB of nodes. The largest real modules need some tens of megabytes.
constexpr std::size_t maxNodes = std::size_t{1} << 26U;

} // namespace

SharedArrays::SharedArrays(std::size_t length) : m_buckets(64, 0), m_memos(4) {
    while ((std::size_t{branches} << m_topShift) < length) {
        m_topShift += levelBits;
    }
}

std::uint32_t SharedArrays::at(Handle array, std::uint32_t position) const {
    auto node = static_cast<std::uint32_t>(array);
    for (int shift = m_topShift; shift >= 0; shift -= levelBits) {
        node = m_nodes[node][(position >> shift) % branches];
    }
    return node;
}

// NOLINTNEXTLINE(misc-no-recursion)
std::uint32_t SharedArrays::withBelow(std::uint32_t id, int shift, std::span<const Entry> entries) {
    if (entries.empty() || shift < 0) {
        return entries.empty() ? id : entries.back().number;
    }
    Node node = m_nodes[id];
    while (!entries.empty()) {
        const std::uint32_t prefix = entries.front().position >> shift;
        const auto end = std::ranges::partition_point(
            entries, [&](const Entry& entry) { return entry.position >> shift == prefix; });
        std::uint32_t& branch = node[prefix % branches];
        branch = withBelow(branch, shift - levelBits, {entries.begin(), end});
        entries = {end, entries.end()};
    }
    return node == m_nodes[id] ? id : intern(node);
}

std::uint32_t& SharedArrays::bucketFor(const Node& node) {
    std::uint64_t hash = 0;
    for (const std::uint32_t number : node) {
        hash = (hash + number) * goldenRatio;
    }
    const std::size_t mask = m_buckets.size() - 1;
    std::size_t bucket = (hash >> 32U) & mask;
    while (m_buckets[bucket] != 0 && m_nodes[m_buckets[bucket]] != node) {
        bucket = (bucket + 1) & mask;
    }
    return m_buckets[bucket];
}

std::uint32_t SharedArrays::intern(const Node& node) {
    if (node == m_nodes.front()) {
        return 0;
    }
    if (2 * m_nodes.size() >= m_buckets.size()) {
        if (m_nodes.size() >= maxNodes) {
            throw std::length_error("the sets of this run need more than the limit of 2 GiB");
        }
        m_buckets.assign(2 * m_buckets.size(), 0);
        m_memos.assign(2 * m_memos.size(), {});
        for (std::uint32_t id = 1; id < m_nodes.size(); ++id) {
            bucketFor(m_nodes[id]) = id;
        }
    }
    std::uint32_t& bucket = bucketFor(node);
    if (bucket == 0) {
        bucket = static_cast<std::uint32_t>(m_nodes.size());
        m_nodes.push_back(node);
    }
    return bucket;
}

} // namespace fixscope
