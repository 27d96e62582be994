#include "core/graph/layout/arranger.h"

#include "core/support/bytes.h"

#include <algorithm>

namespace fixscope {
namespace {

constexpr std::size_t rememberedAnswers = 20'000;
/// Graphviz 2.42 keeps state between layouts, and reads freed memory after about a hundred.
constexpr std::size_t requestsForOneWorker = 40;

} // namespace

Arranger::Arranger(std::string workerPath, std::chrono::milliseconds deadline)
    : m_workerPath(std::move(workerPath)), m_deadline(deadline) {
    // The first worker starts while the module loads.
    m_idle.push_back({std::make_unique<Process>(m_workerPath)});
}

std::vector<std::int32_t> Arranger::arrange(const FlatGraph& graph, const std::stop_token& stop) {
    std::vector<std::int32_t> xs(static_cast<std::size_t>(graph.nodeCount));
    // So few edges cannot cross.
    if (graph.edges.size() < 3 || stop.stop_requested()) {
        return xs;
    }
    std::unique_lock lock(m_mutex);
    if (const auto known = m_answers.find(graph); known != m_answers.end()) {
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
    std::vector<std::int32_t> request{graph.nodeCount};
    for (const auto& [from, to] : graph.edges) {
        request.insert(request.end(), {from, to});
    }
    const auto reply =
        unpackNumbers(worker.process->ask(packNumbers(request), {{}, m_deadline}).value_or(""));
    const bool isWhole = reply.size() == xs.size();
    if (!isWhole || ++worker.requestCount == requestsForOneWorker) {
        worker = {std::make_unique<Process>(m_workerPath)};
    }

    lock.lock();
    m_idle.push_back(std::move(worker));
    m_failures += isWhole ? 0U : 1U;
    if (m_answers.size() >= rememberedAnswers) {
        m_answers.clear();
    }
    return m_answers[graph] = isWhole ? reply : xs;
}

std::size_t Arranger::failureCount() const {
    const std::scoped_lock lock(m_mutex);
    return m_failures;
}

} // namespace fixscope
