#include "core/analyses/divergence/reconvergence.h"

#include "core/analyses/divergence/rules.h"
#include "core/cfg/control_dependence.h"

#include <algorithm>
#include <ranges>

namespace fixscope::divergence {

Reconvergence::Reconvergence(Control& control, const sparse::Flow& flow, FunctionId function)
    : m_control(control), m_flow(flow), m_program(control.program), m_function(function),
      m_blocks(m_program.functions[function].blocks), m_graph(liveGraph()), m_dominators(m_graph),
      m_headers(m_blocks.size()), m_entryEnds(m_blocks.size(), 0), m_isMerge(m_blocks.size()),
      m_lastSearch(m_blocks.size(), 0) {}

/// Marks the blocks that run, and gives the graph of the edges that are live.
Digraph Reconvergence::liveGraph() const {
    std::vector<Digraph::Arc> arcs;
    m_control.blocks[m_blocks.front()].runs = true;
    for (std::vector pending{m_blocks.front()}; !pending.empty();) {
        const BlockId from = pending.back();
        pending.pop_back();
        for (const EdgeId edge : m_program.blocks[from].successors) {
            const BlockId to = m_program.edges[edge].to;
            if (m_control.isLive(edge)) {
                arcs.push_back({vertex(from), vertex(to)});
                if (!std::exchange(m_control.blocks[to].runs, true)) {
                    pending.push_back(to);
                }
            }
        }
    }
    return {m_blocks.size(), arcs};
}

void Reconvergence::describe() {
    std::vector<BlockId>& order = m_control.functions[m_function].order;
    const DepthFirstSearch search(m_graph, Vertex(0));
    for (const Vertex finished : std::views::reverse(search.postorder)) {
        order.push_back(block(finished));
    }
    findConstructs();
    m_control.model.isStructured ? findDeclaredLoops() : findNaturalLoops();
    m_dependence = findDependence(true);
    if (m_control.model.killsStandForDemotion) {
        m_ifDemoted = findDependence(false);
    }
    for (const BlockId block : order) {
        describeReaching(block);
        m_sync ? describeJoin(block) : describePaths(block);
    }
    const auto returns = m_flow.versions.returns(m_function);
    if (returns.size() > 1) {
        m_control.functions[m_function].returnPaths =
            addChoices({returns.begin(), returns.end()}, {}, choosesReturn);
        m_control.mayRunApart |=
            m_flow.calls.isCalled(m_function) && !m_control.model.callsReconverge;
    }
    describeKills();
}

std::vector<BlockId> Reconvergence::forwardPredecessors(BlockId to) const {
    std::vector<BlockId> sources;
    for (const Vertex from : m_graph.predecessors[vertex(to)]) {
        if (!dominates(to, block(from))) {
            sources.push_back(block(from));
        }
    }
    return sources;
}

bool Reconvergence::hasBackEdge(BlockId to) const {
    return std::ranges::any_of(m_graph.predecessors[vertex(to)],
                               [&](Vertex from) { return dominates(to, block(from)); });
}

void Reconvergence::findConstructs() {
    for (const BlockId header : m_control.functions[m_function].order) {
        if (const BlockId merge = m_program.blocks[header].merge) {
            m_isMerge[vertex(merge).value] = true;
        }
        for (const BlockId meeting : {m_program.blocks[header].merge, continueTarget(header)}) {
            if (meeting && meeting != header && dominates(header, meeting) &&
                !m_headers[vertex(meeting)]) {
                m_headers[vertex(meeting)] = header;
            }
        }
    }
}

/// A loop holds what its header dominates and its merge block does not.
void Reconvergence::findDeclaredLoops() {
    for (const Vertex inner : m_dominators.preorder()) {
        Control::OfBlock& facts = m_control.blocks[block(inner)];
        if (const Vertex parent = m_dominators.parent(inner)) {
            facts.loop = m_control.blocks[block(parent)].loop;
        }
        const BlockId header = m_headers[inner];
        if (header && m_program.blocks[header].merge == block(inner)) {
            const Control::OfBlock& start = m_control.blocks[header];
            facts.loop = start.loop == header ? start.outerLoop : start.loop;
        }
        if (continueTarget(block(inner)) && hasBackEdge(block(inner))) {
            facts.outerLoop = std::exchange(facts.loop, block(inner));
            facts.loopDepth =
                1 + (facts.outerLoop ? m_control.blocks[facts.outerLoop].loopDepth : 0);
        }
    }
}

void Reconvergence::findNaturalLoops() {
    const LoopForest loops(m_graph);
    for (const Vertex inner : m_dominators.preorder()) {
        Control::OfBlock& facts = m_control.blocks[block(inner)];
        facts.loop = loops.enclosing[inner] ? block(loops.enclosing[inner]) : BlockId();
        if (loops.isHeader[inner.value]) {
            facts.outerLoop = std::exchange(facts.loop, block(inner));
            facts.loopDepth = loops.depth[inner] + 1;
        }
    }
    m_sync = SyncDependence::of(m_graph, m_dominators, loops);
}

bool Reconvergence::kills(BlockId block) const {
    const auto ending = m_control.model.ending(block);
    return ending == ExecutionModel::Ending::Kill || (ending == ExecutionModel::Ending::Unknown &&
                                                      m_program.blocks[block].successors.empty());
}

/// Control dependence, in a graph where any loop may end at its header and a call that can kill
/// may leave the function.
Reconvergence::Dependence Reconvergence::findDependence(bool killsLeave) const {
    const Vertex exit(m_blocks.size());
    std::vector<Digraph::Arc> arcs;
    for (const BlockId from : m_control.functions[m_function].order) {
        const auto successors = m_graph.successors[vertex(from)];
        for (const Vertex to : successors) {
            arcs.push_back({vertex(from), to});
        }
        if (killsLeave ? successors.empty() || m_control.hasKillingCall(m_flow, from)
                       : successors.empty() && !kills(from)) {
            arcs.push_back({vertex(from), exit});
        }
        if (const BlockId merge = m_program.blocks[from].merge; continueTarget(from)) {
            arcs.push_back({vertex(from), m_control.blocks[merge].runs ? vertex(merge) : exit});
        }
    }
    const PostDominance relation(Digraph(m_blocks.size() + 1, arcs));
    Lists<Vertex, BlockId> deciders(m_blocks.size(), [&](auto add) {
        Table<Vertex, Vertex> lastAdded(m_blocks.size());
        for (const Digraph::Arc arc : arcs) {
            relation.forEachDependent(arc, [&](Vertex on) {
                const bool isNew = std::exchange(lastAdded[on], arc.from) != arc.from;
                if (isNew) {
                    add(on, block(arc.from));
                }
                return isNew;
            });
        }
    });
    return {relation.parents, std::move(deciders)};
}

bool Reconvergence::mayBypass(BlockId header, BlockId meeting) const {
    return std::ranges::any_of(m_graph.successors[vertex(header)], [&](Vertex on) {
        while (on && on != vertex(meeting) && on != m_dependence.postDominators[vertex(header)]) {
            on = m_dependence.postDominators[on];
        }
        return on != vertex(meeting);
    });
}

void Reconvergence::addBranch(BlockId from, const Rule& controlRule, Weight weight) {
    if (chooses(from)) {
        m_control.influences.add({Influence::Kind::Condition, from, &conditionRaises, weight});
    }
    m_control.influences.add({Influence::Kind::Control, from, &controlRule, weight});
}

void Reconvergence::describeReaching(BlockId to) {
    const std::uint32_t first = m_control.influences.size();
    const BlockId header = m_headers[vertex(to)];
    const bool reachesExit = static_cast<bool>(m_dependence.postDominators[vertex(to)]);
    if (header && reachesExit) {
        describeMeeting(to, header);
    } else if (!m_control.model.isStructured && reachesExit && to != m_blocks.front()) {
        m_control.influences.add({Influence::Kind::Control, m_blocks.front(), &follows});
        for (const BlockId decider : m_dependence.deciders[vertex(to)]) {
            addBranch(decider, sourceRaises);
        }
    } else {
        const std::vector<BlockId> sources = forwardPredecessors(to);
        m_control.mayRunApart |= sources.size() > 1;
        for (const BlockId from : sources) {
            addBranch(from, sources.size() > 1 ? notDeclaredMerge : follows);
        }
    }
    m_entryEnds[vertex(to)] = m_control.influences.size();
    for (const Vertex from : m_graph.predecessors[vertex(to)]) {
        if (dominates(to, block(from))) {
            addBranch(block(from), loopsBack);
        }
    }
    m_control.blocks[to].reaching = {first, m_control.influences.size()};
}

void Reconvergence::describeMeeting(BlockId meeting, BlockId header) {
    auto& influences = m_control.influences;
    const std::vector<BlockId> sources = forwardPredecessors(meeting);
    const bool endsLoop = m_program.blocks[header].merge == meeting && continueTarget(header);
    if (endsLoop && header != m_blocks.front()) {
        for (const InfluenceId id : IndexRange<InfluenceId>{m_control.blocks[header].reaching.first,
                                                            m_entryEnds[vertex(header)]}) {
            Influence entering = influences[id];
            entering.weight =
                entering.weight == Weight::Plain ? Weight::Escalating : entering.weight;
            if (entering.weight != Weight::Secondary) {
                influences.add(entering);
            }
        }
    } else {
        // What is promised goes by the module as it is written, whichever edges constants close.
        const bool isJoin = m_program.predecessors[meeting].size() > 1;
        influences.add({Influence::Kind::Control, header, &rejoins,
                        isJoin ? Weight::Escalating : Weight::Plain});
    }
    for (const BlockId decider : m_dependence.deciders[vertex(meeting)]) {
        if (!dominates(header, decider)) {
            continue;
        }
        const bool isReal =
            !m_ifDemoted ||
            std::ranges::count(m_ifDemoted->deciders[vertex(meeting)], decider) != 0;
        const Weight weight = isReal ? Weight::Plain : Weight::OnPaper;
        if (chooses(decider) && (decider != header || mayBypass(header, meeting))) {
            influences.add(
                {Influence::Kind::Condition, decider, isReal ? &someLeave : &discardKills, weight});
        }
        influences.add(
            {Influence::Kind::Control, decider, isReal ? &sourceRaises : &discardKills, weight});
    }
    if (!m_isMerge[vertex(meeting).value] && sources.size() > 1 && hasBackEdge(header) &&
        m_control.model.promised != Level::Divergent) {
        for (const BlockId from : sources) {
            addBranch(from, continuesApart, Weight::OnPaper);
        }
    }
    // With one way in nothing meets here, but nor is anything promised unless control was uniform.
    if (sources.size() == 1) {
        influences.add({Influence::Kind::Control, sources.front(), &follows, Weight::Secondary});
    }
}

void Reconvergence::describeKills() {
    const std::uint32_t first = m_control.influences.size();
    for (const BlockId last : m_control.functions[m_function].order) {
        if (kills(last)) {
            m_control.influences.add({Influence::Kind::Control, last, &killsHere});
        }
        if (m_control.hasKillingCall(m_flow, last)) {
            m_control.influences.add({Influence::Kind::Kills, last, &someAreKilled});
        }
    }
    m_control.functions[m_function].kills = {first, m_control.influences.size()};
}

} // namespace fixscope::divergence
