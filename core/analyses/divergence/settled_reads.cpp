#include "core/analyses/divergence/settled_reads.h"

#include "core/cfg/dominators.h"

#include <algorithm>

namespace fixscope::divergence {
namespace {

using Written = ExecutionModel::SharedVariables;
constexpr Written everything = ~Written{0};

/// Cuts the code into *segments* at blocks, calls and barriers. Arcs join the segments that can
/// follow each other with no barrier between. Each context has its own, so that a helper which
/// holds a barrier returns only to the call that it came from.
class Segments {
public:
    Segments(const sparse::Flow& flow, const ExecutionModel& model)
        : m_program(flow.program), m_flow(flow), m_model(model), m_calls(flow.calls),
          m_hasBarrier(m_program.functions.size()) {}

    std::vector<sparse::SiteId> findSettled() {
        for (const FunctionId function : m_calls.calleesFirst) {
            m_hasBarrier[function.value] =
                std::ranges::any_of(m_program.functions[function].operations, [&](OperationId id) {
                    const sparse::CallId call = m_calls.find(id);
                    return call ? m_hasBarrier[m_calls.calls[call].callee.value]
                                : m_model.isWorkgroupBarrier(id);
                });
        }
        if (m_calls.hasBlindCalls || std::ranges::count(m_hasBarrier, true) == 0) {
            return {};
        }
        std::uint32_t count = 0;
        for (const sparse::Context& context : m_flow.contexts) {
            m_firstSegments.add(std::exchange(
                count, count + m_program.functions[context.function].blocks.size() + 1));
        }
        m_writes = Table<Vertex, Written>(count, 0);
        for (const sparse::ContextId context : m_flow.contexts.ids()) {
            for (const BlockId block :
                 m_program.functions[m_flow.contexts[context].function].blocks) {
                cut(context, block);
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
        for (const sparse::ContextId root : m_flow.roots) {
            racing[entryOf(root)] = everything;
        }
        spread(racing, graph.successors);
        std::vector<sparse::SiteId> settled;
        for (const auto& [load, segment, variables] : m_loads) {
            if ((racing[segment] & variables) == 0) {
                settled.push_back(load);
            }
        }
        std::ranges::sort(settled);
        return settled;
    }

private:
    struct Load {
        sparse::SiteId site;
        Vertex segment;
        Written variables = 0;
    };

    // A context has a segment that follows all its returns, and then one that starts each block.
    Vertex returnOf(sparse::ContextId context) const { return Vertex(m_firstSegments[context]); }
    Vertex entryOf(sparse::ContextId context) const { return Vertex(m_firstSegments[context] + 1); }
    Vertex startOf(sparse::ContextId context, BlockId block) const {
        return Vertex(entryOf(context).value + block.value -
                      m_program.functions[m_program.blocks[block].function].blocks.first);
    }

    void cut(sparse::ContextId context, BlockId block) {
        Vertex segment = startOf(context, block);
        for (const OperationId operation : m_program.blocks[block].operations) {
            noteAccesses({context, operation}, segment);
            if (m_model.isWorkgroupBarrier(operation)) {
                segment = m_afterBarriers.emplace_back(m_writes.add(0));
            } else if (const sparse::ContextId callee = m_flow.callee({context, operation})) {
                m_arcs.push_back({segment, entryOf(callee)});
                // Stepping over a callee that has no barrier keeps apart calls that share a
                // context.
                if (m_hasBarrier[m_flow.contexts[callee].function.value]) {
                    segment = m_writes.add(0);
                    m_arcs.push_back({returnOf(callee), segment});
                }
            }
        }
        for (const EdgeId edge : m_program.blocks[block].successors) {
            m_arcs.push_back({segment, startOf(context, m_program.edges[edge].to)});
        }
        if (m_program.blocks[block].successors.empty()) {
            m_arcs.push_back({segment, returnOf(context)});
        }
    }

    /// Whatever is done with a pointer, other than to load from it or go into it, may write.
    void noteAccesses(const sparse::Site& site, Vertex segment) {
        const OperationId operation = site.operation;
        const OperationKind kind = m_program.operations[operation].kind;
        const bool isLoad = m_model.memoryAccess(operation).kind == MemoryAccess::Kind::Load;
        if (kind == OperationKind::Annotation || kind == OperationKind::Terminator ||
            (kind == OperationKind::Ordinary && !m_model.memoryAccess(operation) &&
             m_model.sharedVariablesAt(operation) != 0)) {
            return;
        }
        for (const OperationId operand : m_program.operands(operation)) {
            const Written variables = m_model.sharedVariablesAt(operand);
            if (!isLoad) {
                m_writes[segment] |= variables;
            } else if (variables != 0) {
                m_loads.push_back({m_flow.id(site), segment, variables});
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
    std::vector<Load> m_loads;
    std::vector<bool> m_hasBarrier;
    Table<sparse::ContextId, std::uint32_t> m_firstSegments;
};

} // namespace

std::vector<sparse::SiteId> settledReads(const sparse::Flow& flow, const ExecutionModel& model) {
    return Segments(flow, model).findSettled();
}

} // namespace fixscope::divergence
