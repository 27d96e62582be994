#include "core/analyses/framework/sparse/renamer.h"

#include "core/cfg/phi_placement.h"

#include <algorithm>

namespace fixscope::sparse {

Renamer::Renamer(Versions& versions, const Program& program, const Storage& storage,
                 const CallGraph& calls, const Variables& variables)
    : m_versions(versions), m_program(program), m_storage(storage), m_calls(calls),
      m_variables(variables), m_usage(variables.slots.size()) {}

void Renamer::rename(FunctionId function) {
    m_function = function;
    const ControlFlow flow(m_program, function);
    const Graph graph{flow, DominatorTree(flow.graph())};
    m_events.clear();
    for (const Vertex vertex : graph.dominators.preorder()) {
        const BlockId block = flow.block(vertex);
        const std::size_t first = m_events.size();
        for (const OperationId operation : m_program.blocks[block].operations) {
            listEvents(operation);
        }
        for (const Event& event : std::span(m_events).subspan(first)) {
            noteUse(graph, vertex, event);
        }
    }
    addExits();
    linkVersions(graph, placeMerges(graph));
    for (const SlotId slot : std::exchange(m_used, {})) {
        m_usage[slot] = {};
    }
    m_replaced.clear();
}

void Renamer::listEvents(OperationId operation) {
    if (const CallId call = m_calls.find(operation)) {
        return listCallEvents(m_calls.calls[call]);
    }
    const Storage::Role role = m_storage.role(operation);
    const auto operands = m_program.operands(operation);
    if (role == Storage::Role::Return) {
        m_versions.m_functions[m_function].returns.push_back(m_program.operations[operation].block);
        if (const SlotId result = m_variables.resultOf(m_function); result && !operands.empty()) {
            m_events.push_back({Event::Kind::Overwrite, operation, result});
        }
    } else if (role == Storage::Role::Load || role == Storage::Role::Store) {
        const Variables::Address address = m_variables.address(operands.front());
        m_touched.clear();
        const bool isExact = address.variable && m_variables.listSlots(address, m_touched);
        const auto write = isExact ? Event::Kind::Overwrite : Event::Kind::Amend;
        for (const SlotId slot : m_touched) {
            m_events.push_back(
                {role == Storage::Role::Load ? Event::Kind::Read : write, operation, slot});
        }
    }
}

void Renamer::listCallEvents(const CallGraph::Call& call) {
    const Versions::Interface& callee = m_versions.m_functions[call.callee];
    const auto parameters = m_calls.parameters(call.callee);
    // The caller's slot for one of the callee's.
    const auto actual = [&](VersionId version) {
        const SlotId slot = m_versions[version].slot;
        const auto& formal = m_variables.variables[m_variables.slots[slot].variable];
        if (!formal.function) {
            return slot;
        }
        const auto position = std::ranges::lower_bound(parameters, formal.operation);
        const OperationId argument = m_program.operands(
            call.operation)[1 + static_cast<std::size_t>(position - parameters.begin())];
        const auto& passed = m_variables.variables[m_variables.address(argument).variable];
        return SlotId(passed.firstSlot.value + slot.value - formal.firstSlot.value);
    };
    for (const VersionId entry : callee.entries) {
        m_events.push_back({Event::Kind::Read, call.operation, actual(entry)});
    }
    for (const VersionId exit : callee.exits) {
        if (exit != callee.result) {
            m_events.push_back({Event::Kind::Receive, call.operation, actual(exit), exit});
        }
    }
}

void Renamer::noteUse(const Graph& graph, Vertex vertex, const Event& event) {
    Usage& usage = m_usage[event.slot];
    if (!std::exchange(usage.isUsed, true)) {
        m_used.push_back(event.slot);
        const bool overwrites =
            event.kind == Event::Kind::Overwrite || event.kind == Event::Kind::Receive;
        usage.scope = overwrites && isLocal(event.slot) ? vertex : Vertex();
    } else if (usage.scope && !graph.dominators.dominates(usage.scope, vertex)) {
        usage.scope = {};
    }
    if (event.kind != Event::Kind::Read &&
        (usage.writers.empty() || usage.writers.back() != vertex)) {
        usage.writers.push_back(vertex);
    }
}

/// The caller sees every slot that the function may write, its locals aside.
void Renamer::addExits() {
    Versions::Interface& function = m_versions.m_functions[m_function];
    for (const SlotId slot : m_used) {
        if (m_calls.isCalled(m_function) && !isLocal(slot) && !m_usage[slot].writers.empty()) {
            function.exits.push_back(add(Version::Kind::Exit, slot,
                                         m_program.functions[m_function].header,
                                         function.returns.size()));
            if (slot == m_variables.resultOf(m_function)) {
                function.result = function.exits.back();
            }
        }
    }
}

/// A slot needs a merge wherever the dominance of a block that writes it ends, within its scope.
Lists<Vertex, VersionId> Renamer::placeMerges(const Graph& graph) {
    const std::uint32_t blockCount = graph.flow.graph().size;
    PhiPlacement placement(graph.flow.graph(), graph.dominators);
    const std::uint32_t first = m_versions.size();
    for (const SlotId slot : m_used) {
        for (const Vertex join : placement.place(m_usage[slot].writers, m_usage[slot].scope)) {
            const BlockId block = graph.flow.block(join);
            add(Version::Kind::Merge, slot, m_program.label(block),
                m_program.predecessors[block].size());
        }
    }
    return {blockCount, [&](auto addTo) {
                for (const VersionId merge : IndexRange<VersionId>{first, m_versions.size()}) {
                    const BlockId block = m_program.operations[m_versions[merge].operation].block;
                    addTo(graph.flow.vertex(block), merge);
                }
            }};
}

/// Goes down the dominator tree, keeping the version of each slot that is current.
void Renamer::linkVersions(const Graph& graph, const Lists<Vertex, VersionId>& merges) {
    const Versions::Interface& function = m_versions.m_functions[m_function];
    std::vector<std::pair<Vertex, std::size_t>> open;
    auto event = m_events.begin();
    std::size_t returnsMet = 0;
    for (const Vertex vertex : graph.dominators.preorder()) {
        for (; !open.empty() && open.back().first != graph.dominators.parent(vertex);
             open.pop_back()) {
            for (; m_replaced.size() > open.back().second; m_replaced.pop_back()) {
                m_usage[m_replaced.back().first].current = m_replaced.back().second;
            }
        }
        open.emplace_back(vertex, m_replaced.size());
        const BlockId block = graph.flow.block(vertex);
        for (const VersionId merge : merges[vertex]) {
            define(merge);
        }
        for (; event != m_events.end() && m_program.operations[event->operation].block == block;
             ++event) {
            apply(*event);
        }
        const auto supply = [&](std::span<const VersionId> receivers, std::size_t position) {
            for (const VersionId receiver : receivers) {
                const VersionId supplied = current(m_versions[receiver].slot);
                input(receiver, position) = supplied;
            }
        };
        for (const EdgeId edge : m_program.blocks[block].successors) {
            const BlockId to = m_program.edges[edge].to;
            const auto incoming = m_program.predecessors[to];
            supply(merges[graph.flow.vertex(to)],
                   static_cast<std::size_t>(std::ranges::lower_bound(incoming, edge) -
                                            incoming.begin()));
        }
        if (returnsMet < function.returns.size() && function.returns[returnsMet] == block) {
            supply(function.exits, returnsMet++);
        }
    }
}

void Renamer::apply(const Event& event) {
    if (event.kind == Event::Kind::Read) {
        reads.push_back({event.operation, current(event.slot)});
        return;
    }
    const VersionId source = event.kind == Event::Kind::Amend ? current(event.slot) : event.exit;
    const auto kind = event.exit ? Version::Kind::Call : Version::Kind::Store;
    const VersionId version = add(kind, event.slot, event.operation, source ? 1 : 0);
    if (source) {
        input(version, 0) = source;
    }
    define(version);
}

void Renamer::define(VersionId version) {
    const SlotId slot = m_versions[version].slot;
    m_replaced.emplace_back(slot, std::exchange(m_usage[slot].current, version));
}

VersionId Renamer::current(SlotId slot) {
    Usage& usage = m_usage[slot];
    if (!usage.current && !usage.initial) {
        const bool isFresh = isLocal(slot) || slot == m_variables.resultOf(m_function);
        usage.initial = add(isFresh ? Version::Kind::Fresh : Version::Kind::Entry, slot,
                            m_program.label(m_program.functions[m_function].blocks.front()), 0);
        if (!isFresh) {
            m_versions.m_functions[m_function].entries.push_back(usage.initial);
        }
    }
    return usage.current ? usage.current : usage.initial;
}

VersionId Renamer::add(Version::Kind kind, SlotId slot, OperationId operation,
                       std::size_t inputCount) {
    auto& inputs = m_versions.m_inputs;
    const auto first = static_cast<std::uint32_t>(inputs.size());
    inputs.resize(first + inputCount);
    return m_versions.m_versions.add(
        {kind, slot, operation, first, static_cast<std::uint32_t>(inputCount)});
}

VersionId& Renamer::input(VersionId version, std::size_t position) {
    return m_versions.m_inputs[m_versions[version].firstInput + position];
}

bool Renamer::isLocal(SlotId slot) const {
    const auto& variable = m_variables.variables[m_variables.slots[slot].variable];
    return variable.function &&
           m_program.operations[variable.operation].kind == OperationKind::Variable;
}

} // namespace fixscope::sparse
