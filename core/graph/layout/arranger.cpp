#include "core/graph/layout/arranger.h"

#include "core/support/bytes.h"

#include <algorithm>
#include <optional>
#include <span>

namespace fixscope {
namespace {

constexpr std::size_t rememberedPieces = 20'000;
/// Graphviz 2.42 keeps state between layouts, and reads freed memory after about a hundred.
constexpr std::size_t piecesForOneWorker = 40;
constexpr std::int32_t lastRow = 1 << 22;

std::string encode(const Piece& piece) {
    std::vector<std::int32_t> message{static_cast<std::int32_t>(piece.items.size())};
    for (const auto [width, pin] : piece.items) {
        message.insert(message.end(), {width, static_cast<std::int32_t>(pin)});
    }
    for (const auto [from, to, length] : piece.bundles) {
        message.insert(message.end(),
                       {static_cast<std::int32_t>(from), static_cast<std::int32_t>(to), length});
    }
    return packNumbers(message);
}

/// None unless every item and every bundle came back, and each bundle leads down.
std::optional<Arrangement> decode(const Piece& piece, std::span<const std::int32_t> reply) {
    Arrangement arrangement;
    for (; arrangement.rows.size() < piece.items.size(); reply = reply.subspan(2)) {
        if (reply.size() < 2 || reply[0] < 0 || reply[0] > lastRow) {
            return std::nullopt;
        }
        arrangement.rows.push_back(reply[0]);
        arrangement.middles.push_back(reply[1]);
    }
    for (const Piece::Bundle& bundle : piece.bundles) {
        const auto between = arrangement.rows[bundle.to] - arrangement.rows[bundle.from] - 1;
        if (between < 0 || between > std::ssize(reply)) {
            return std::nullopt;
        }
        arrangement.crossings.emplace_back(reply.begin(), reply.begin() + between);
        reply = reply.subspan(static_cast<std::size_t>(between));
    }
    return reply.empty() ? std::optional(arrangement) : std::nullopt;
}

} // namespace

Arranger::Arranger(std::string workerPath, std::chrono::milliseconds deadline)
    : m_workerPath(std::move(workerPath)), m_deadline(deadline) {
    // The first starts while the module loads.
    m_idle.push_back({std::make_unique<Process>(m_workerPath)});
}

Arrangement Arranger::arrange(const Piece& piece) {
    std::unique_lock lock(m_mutex);
    if (const auto known = m_answers.find(piece); known != m_answers.end()) {
        return known->second;
    }
    Worker worker;
    if (!m_idle.empty()) {
        worker = std::move(m_idle.back());
        m_idle.pop_back();
    }
    lock.unlock();

    if (!worker.process) {
        worker.process = std::make_unique<Process>(m_workerPath);
    }
    const auto reply = worker.process->ask(encode(piece), {{}, m_deadline});
    const auto answer = reply ? decode(piece, unpackNumbers(*reply)) : std::nullopt;
    if (!answer || ++worker.piecesAsked == piecesForOneWorker) {
        worker = {std::make_unique<Process>(m_workerPath)};
    }

    lock.lock();
    m_idle.push_back(std::move(worker));
    m_failures += answer ? 0U : 1U;
    if (m_answers.size() >= rememberedPieces) {
        m_answers.clear();
    }
    return m_answers[piece] = answer ? *answer : arrangePlainly(piece);
}

std::size_t Arranger::failureCount() const {
    const std::scoped_lock lock(m_mutex);
    return m_failures;
}

} // namespace fixscope
