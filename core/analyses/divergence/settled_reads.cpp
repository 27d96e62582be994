#include "core/analyses/divergence/settled_reads.h"

#include "core/cfg/dominators.h"
#include "core/formats/spirv/memory.h"

#include <algorithm>

namespace fixscope::divergence {
namespace {

/// A set of workgroup variables. Past 64 they share bits, which only makes reads less settled.
using Written = std::uint64_t;
constexpr Written everything = ~Written{0};

/// Cuts the code into *stretches* at blocks, calls and barriers. Arcs join the stretches that can
/// follow each other with no barrier between.
class Stretches {
public:
    Stretches(const spirv::Module& module, const flow::CallGraph& calls)
        : m_module(module), m_calls(calls), m_writes(module.blocks.size(), 0),
          m_hasBarrier(module.functions.size()), m_returns(module.functions.size()) {
        for (const OperationId operation : module.globals()) {
            if (module.opcode(operation) == spv::OpVariable && isShared(operation)) {
                m_variables.push_back(operation);
                // Blocks in workgroup memory all lie on top of each other.
                const OperationId type = module.contentType(operation);
                m_mayOverlap |= !type || module.decoration(type, spv::DecorationBlock);
            }
        }
    }

    std::vector<OperationId> findSettled() {
        if (m_variables.empty() || m_calls.hasBlindCalls) {
            return {};
        }
        for (const FunctionId function : m_calls.calleesFirst) {
            for (const BlockId block : m_module.functions[function].blocks) {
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
            const Function& function = m_module.functions[id];
            if (function.isEntryPoint || m_calls.isOpen(id) || !m_calls.isCalled(id)) {
                racing[Vertex(function.blocks.first)] = everything;
            }
        }
        spread(racing, graph.successors);
        std::vector<OperationId> settled;
        for (const auto& [load, stretch] : m_loads) {
            if ((racing[stretch] & variablesAt(m_module.operands(load).front())) == 0) {
                settled.push_back(load);
            }
        }
        std::ranges::sort(settled);
        return settled;
    }

private:
    bool isShared(OperationId pointer) const {
        return spirv::storageClassOf(m_module, pointer) == spv::StorageClassWorkgroup;
    }

    Written variablesAt(OperationId pointer) const {
        const OperationId base = spirv::PointerPath(m_module, pointer).base;
        const auto found = std::ranges::lower_bound(m_variables, base);
        return found == m_variables.end() || *found != base || m_mayOverlap
                   ? everything
                   : Written{1} << ((found - m_variables.begin()) % 64);
    }

    bool isWorkgroupBarrier(OperationId operation) const {
        const auto operands = m_module.operands(operation);
        return m_module.opcode(operation) == spv::OpControlBarrier &&
               m_module.literalIndex(operands[0]) == spv::ScopeWorkgroup &&
               (m_module.literalIndex(operands[2]).value_or(0) &
                spv::MemorySemanticsWorkgroupMemoryMask) != 0;
    }

    /// A block's first stretch has the block's own number.
    void cut(BlockId block) {
        const FunctionId function = m_module.blocks[block].function;
        Vertex stretch(block.value);
        for (const OperationId operation : m_module.blocks[block].operations) {
            noteAccesses(operation, stretch);
            if (isWorkgroupBarrier(operation)) {
                stretch = m_afterBarriers.emplace_back(m_writes.add(0));
                m_hasBarrier[function.value] = true;
            } else if (const flow::CallId call = m_calls.find(operation)) {
                const FunctionId callee = m_calls.calls[call].callee;
                m_arcs.push_back({stretch, Vertex(m_module.functions[callee].blocks.first)});
                // Stepping over a callee that has no barrier keeps its callers apart.
                if (m_hasBarrier[callee.value]) {
                    m_hasBarrier[function.value] = true;
                    stretch = m_writes.add(0);
                    m_arcs.push_back({m_returns[callee], stretch});
                }
            }
        }
        for (const EdgeId edge : m_module.blocks[block].successors) {
            m_arcs.push_back({stretch, Vertex(m_module.edges[edge].to.value)});
        }
        Vertex& returned = m_returns[function];
        returned = returned ? returned : m_writes.add(0);
        if (m_module.blocks[block].successors.empty()) {
            m_arcs.push_back({stretch, returned});
        }
    }

    /// Whatever is done with a pointer, other than to load from it or go into it, may write.
    void noteAccesses(OperationId operation, Vertex stretch) {
        const Storage::Role role = m_module.role(operation);
        if (role == Storage::Role::Member ||
            m_module.operations[operation].kind == OperationKind::Annotation) {
            return;
        }
        for (const OperationId operand : m_module.operands(operation)) {
            if (isShared(operand) && role == Storage::Role::Load) {
                m_loads.emplace_back(operation, stretch);
            } else if (isShared(operand)) {
                m_writes[stretch] |= variablesAt(operand);
            } else if (role != Storage::Role::Load &&
                       spirv::storageClassOf(m_module, operand) == spv::StorageClassGeneric) {
                m_writes[stretch] = everything;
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

    const spirv::Module& m_module;
    const flow::CallGraph& m_calls;
    std::vector<OperationId> m_variables;
    bool m_mayOverlap = false;
    Table<Vertex, Written> m_writes;
    std::vector<Digraph::Arc> m_arcs;
    std::vector<Vertex> m_afterBarriers;
    std::vector<std::pair<OperationId, Vertex>> m_loads;
    std::vector<bool> m_hasBarrier;
    /// For each function, a stretch that follows all its returns.
    Table<FunctionId, Vertex> m_returns;
};

} // namespace

std::vector<OperationId> settledReads(const spirv::Module& module, const flow::CallGraph& calls) {
    return Stretches(module, calls).findSettled();
}

} // namespace fixscope::divergence
