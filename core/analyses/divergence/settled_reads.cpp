#include "core/analyses/divergence/settled_reads.h"

#include "core/cfg/dominators.h"

#include <algorithm>

namespace fixscope::divergence {
namespace {

using Written = ExecutionModel::SharedVariables;
constexpr Written everything = ~Written{0};

/// Cuts the code into *segments* at blocks, calls and barriers. Arcs join the segments that can
/// follow each other with no barrier between.
class Segments {
public:
    Segments(const sparse::Flow& flow, const ExecutionModel& model)
        : m_program(flow.program), m_flow(flow), m_model(model), m_calls(flow.calls),
          m_writes(m_program.blocks.size(), 0), m_hasBarrier(m_program.functions.size()),
          m_returns(m_program.functions.size()) {}

    std::vector<OperationId> findSettled() {
        const auto isBarrier = [&](OperationId id) { return m_model.isWorkgroupBarrier(id); };
        if (m_calls.hasBlindCalls || std::ranges::none_of(m_program.operations.ids(), isBarrier)) {
            return {};
        }
        for (const FunctionId function : m_calls.calleesFirst) {
            for (const BlockId block : m_program.functions[function].blocks) {
                cut(block);
            }
        }
        const Digraph graph(m_writes.size(), m_arcs);
        spread(m_writes, graph.predecessors);
        // All invocations set out from the same barrier, and may then be anywhere short of the
        // next.
        Table<Vertex, Written> racing(graph.size, 0);
        for (const Vertex start : m_afterBarriers) {
            racing[start] = m_writes[start];
        }
        for (const FunctionId id : m_calls.calleesFirst) {
            const Function& function = m_program.functions[id];
            if (function.isEntryPoint || m_calls.isOpen(id) || !m_calls.isCalled(id)) {
                racing[Vertex(function.blocks.first)] = everything;
            }
        }
        spread(racing, graph.successors);
        std::vector<OperationId> settled;
        for (const auto& [load, segment] : m_loads) {
            if ((racing[segment] & m_model.sharedVariablesAt(m_program.operands(load).front())) ==
                0) {
                settled.push_back(load);
            }
        }
        std::ranges::sort(settled);
        return settled;
    }

private:
    /// A block's first segment has the block's own number.
    void cut(BlockId block) {
        const FunctionId function = m_program.blocks[block].function;
        Vertex segment(block.value);
        for (const OperationId operation : m_program.blocks[block].operations) {
            noteAccesses(operation, segment);
            if (m_model.isWorkgroupBarrier(operation)) {
                segment = m_afterBarriers.emplace_back(m_writes.add(0));
                m_hasBarrier[function.value] = true;
            } else if (const sparse::CallId call = m_calls.find(operation)) {
                const FunctionId callee = m_calls.calls[call].callee;
                m_arcs.push_back({segment, Vertex(m_program.functions[callee].blocks.first)});
                // Stepping over a callee that has no barrier keeps its callers apart.
                if (m_hasBarrier[callee.value]) {
                    m_hasBarrier[function.value] = true;
                    segment = m_writes.add(0);
                    m_arcs.push_back({m_returns[callee], segment});
                }
            }
        }
        for (const EdgeId edge : m_program.blocks[block].successors) {
            m_arcs.push_back({segment, Vertex(m_program.edges[edge].to.value)});
        }
        Vertex& returned = m_returns[function];
        returned = returned ? returned : m_writes.add(0);
        if (m_program.blocks[block].successors.empty()) {
            m_arcs.push_back({segment, returned});
        }
    }

    /// Whatever is done with a pointer, other than to load from it or go into it, may write.
    void noteAccesses(OperationId operation, Vertex segment) {
        const Storage::Role role = m_flow.storage->role(operation);
        if (role == Storage::Role::Member ||
            m_program.operations[operation].kind == OperationKind::Annotation) {
            return;
        }
        for (const OperationId operand : m_program.operands(operation)) {
            const Written variables = m_model.sharedVariablesAt(operand);
            if (role != Storage::Role::Load) {
                m_writes[segment] |= variables;
            } else if (variables != 0) {
                m_loads.emplace_back(operation, segment);
            }
        }
    }

    static void spread(Table<Vertex, Written>& sets, const Lists<Vertex, Vertex>& neighbours) {
        std::vector<Vertex> pending;
        std::ranges::copy(sets.ids(), std::back_inserter(pending));
        while (!pending.empty()) {
            const Vertex from = pending.back();
            pending.pop_back();
            for (const Vertex to : neighbours[from]) {
                if ((sets[from] & ~sets[to]) != 0) {
                    sets[to] |= sets[from];
                    pending.push_back(to);
                }
            }
        }
    }

    const Program& m_program;
    const sparse::Flow& m_flow;
    const ExecutionModel& m_model;
    const sparse::CallGraph& m_calls;

    Table<Vertex, Written> m_writes;
    std::vector<Digraph::Arc> m_arcs;
    std::vector<Vertex> m_afterBarriers;
    std::vector<std::pair<OperationId, Vertex>> m_loads;
    std::vector<bool> m_hasBarrier;
    /// For each function, a segment that follows all its returns.
    Table<FunctionId, Vertex> m_returns;
};

} // namespace

std::vector<OperationId> settledReads(const sparse::Flow& flow, const ExecutionModel& model) {
    return Segments(flow, model).findSettled();
}

} // namespace fixscope::divergence
