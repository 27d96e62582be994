// Which branches choose the edge by which invocations enter a block, and so what its phis take.

#include "core/analyses/divergence/reconvergence.h"
#include "core/analyses/divergence/rules.h"

#include <algorithm>

namespace fixscope::divergence {

void Reconvergence::describeJoin(BlockId to) {
    const std::uint32_t first = m_control.influences.size();
    for (const Vertex branch : m_sync->joins[vertex(to)]) {
        m_control.influences.add({Influence::Kind::Condition, block(branch), &choosesPath});
    }
    m_control.blocks[to].isPlainLoop = first == m_control.influences.size();
    for (const Vertex branch : m_sync->exits[vertex(to)]) {
        m_control.influences.add({Influence::Kind::Condition, block(branch), &choosesIteration});
    }
    m_control.blocks[to].paths = {first, m_control.influences.size()};
}

/// Control dependence gives a few more branches than really choose, but serves any graph.
void Reconvergence::describePaths(BlockId to) {
    const OperationId label = m_program.label(to);
    const auto isPhi = [&](OperationId operation) {
        return m_program.operations[operation].kind == OperationKind::Phi;
    };
    const auto incoming = m_graph.predecessors[vertex(to)];
    if (incoming.size() < 2 ||
        (m_control.blocks[to].loop != to && m_flow.versions.madeBy(label).empty() &&
         std::ranges::none_of(m_program.blocks[to].operations, isPhi))) {
        return;
    }
    // With one way into a loop, only the ways round it are a choice.
    const bool hasOneEntry = forwardPredecessors(to).size() == 1;
    std::vector<BlockId> sources;
    for (const Vertex from : incoming) {
        if (!hasOneEntry || dominates(to, block(from))) {
            sources.push_back(block(from));
        }
    }
    const Vertex parent = m_dominators.parent(vertex(to));
    m_control.blocks[to].isPlainLoop =
        hasOneEntry && sources.size() == 1 && m_control.blocks[to].loop == to;
    IndexRange<InfluenceId>& paths = m_control.blocks[to].paths;
    paths = addChoices(sources, hasOneEntry || !parent ? to : block(parent),
                       hasOneEntry ? choosesIteration : choosesPath);
    for (const BlockId from : sources) {
        m_control.influences.add({Influence::Kind::Control, from, &pathRaises, Weight::Secondary});
    }
    paths.last = m_control.influences.size();
}

IndexRange<InfluenceId> Reconvergence::addChoices(const std::vector<BlockId>& sources,
                                                  BlockId limit, const Rule& rule) {
    const std::uint32_t first = m_control.influences.size();
    if (m_ifDemoted) {
        searchChoices(*m_ifDemoted, sources, limit, {Influence::Kind::Condition, {}, &rule});
    }
    searchChoices(
        m_dependence, sources, limit,
        {Influence::Kind::Condition, {}, &rule, m_ifDemoted ? Weight::OnPaper : Weight::Plain});
    return {first, m_control.influences.size()};
}

void Reconvergence::searchChoices(const Dependence& dependence, std::vector<BlockId> sources,
                                  BlockId limit, Influence choice) {
    const bool goesRound = choice.rule == &choosesIteration;
    ++m_searches;
    while (!sources.empty()) {
        const BlockId source = sources.back();
        sources.pop_back();
        if (!m_control.blocks[source].runs || (limit && !dominates(limit, source)) ||
            std::exchange(m_lastSearch[vertex(source)], m_searches) == m_searches) {
            continue;
        }
        if (chooses(source)) {
            choice.block = source;
            m_control.influences.add(choice);
        }
        if (source != limit || goesRound) {
            std::ranges::copy(dependence.deciders[vertex(source)], std::back_inserter(sources));
        }
        // Nothing is known of what decides a block that never ends, so any way to it may.
        if (source != limit && !dependence.postDominators[vertex(source)]) {
            for (const Vertex from : m_graph.predecessors[vertex(source)]) {
                sources.push_back(block(from));
            }
        }
    }
}

} // namespace fixscope::divergence
