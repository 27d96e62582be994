#include "core/formats/bril/ssa.h"

#include "core/cfg/phi_placement.h"

#include <algorithm>

namespace fixscope::bril {
namespace {

class SsaBuilder {
public:
    SsaBuilder(const Digraph& graph, const Table<SourceId, Access>& accesses,
               std::uint32_t variableCount)
        : m_graph(graph), m_accesses(accesses), m_dominators(graph),
          m_placement(graph, m_dominators), m_current(variableCount), m_mergesOf(graph.size),
          m_form{Table<SourceId, SourceId>(accesses.size()), {}} {
        m_accessesIn = Lists<Vertex, SourceId>(graph.size, [&](auto add) {
            for (const SourceId access : accesses.ids()) {
                add(accesses[access].block, access);
            }
        });
    }

    SsaForm build() && {
        const Lists<VariableId, SourceId> accessesOf(m_current.size(), [&](auto add) {
            for (const Vertex block : m_dominators.preorder()) {
                for (const SourceId access : m_accessesIn[block]) {
                    add(m_accesses[access].variable, access);
                }
            }
        });
        for (const VariableId variable : m_current.ids()) {
            placeMerges(variable, accessesOf[variable]);
        }
        rename();
        markUsedMerges();
        return std::move(m_form);
    }

private:
    /// `accesses` are in the preorder of the dominator tree.
    void placeMerges(VariableId variable, std::span<const SourceId> accesses) {
        std::vector<Vertex> pending;
        bool crossesBlocks = false;
        for (const SourceId id : accesses) {
            const Access& access = m_accesses[id];
            const bool isWrittenHere = !pending.empty() && pending.back() == access.block;
            crossesBlocks |= !access.isWrite && !isWrittenHere;
            if (access.isWrite && !isWrittenHere) {
                pending.push_back(access.block);
            }
        }
        if (!crossesBlocks) {
            return;
        }
        // Where one assignment comes before every other access, the variable is dead outside what
        // that assignment dominates. This keeps a loop's counter out of the loops around it.
        const Access& first = m_accesses[accesses.front()];
        const Vertex home =
            first.isWrite && m_dominators.dominates(first.block, m_accesses[accesses.back()].block)
                ? first.block
                : Vertex(0);
        for (const Vertex block : m_placement.place(std::move(pending), home)) {
            m_mergesOf[block].emplace_back(m_accesses.size() + m_form.merges.size());
            m_form.merges.push_back({block, variable, {}});
        }
    }

    void rename() {
        for (const Vertex block : m_dominators.preorder()) {
            while (!m_undo.empty() && !m_dominators.dominates(m_undo.back().block, block)) {
                undo();
            }
            renameIn(block);
            for (const Vertex successor : m_graph.successors[block]) {
                for (const SourceId source : m_mergesOf[successor]) {
                    if (const SourceId input = m_current[merge(source).variable]) {
                        merge(source).inputs.push_back({block, input});
                    }
                }
            }
        }
        for (const Vertex block : m_mergesOf.ids()) {
            if (!m_dominators.dominates(Vertex(0), block)) {
                while (!m_undo.empty()) {
                    undo();
                }
                renameIn(block);
            }
        }
    }

    void renameIn(Vertex block) {
        const auto assign = [&](VariableId variable, SourceId source) {
            m_undo.push_back({block, variable, std::exchange(m_current[variable], source)});
        };
        for (const SourceId source : m_mergesOf[block]) {
            assign(merge(source).variable, source);
        }
        for (const SourceId id : m_accessesIn[block]) {
            if (const Access& access = m_accesses[id]; access.isWrite) {
                assign(access.variable, id);
            } else {
                m_form.sources[id] = m_current[access.variable];
            }
        }
    }

    void undo() {
        m_current[m_undo.back().variable] = m_undo.back().previous;
        m_undo.pop_back();
    }

    void markUsedMerges() {
        std::vector<SourceId> pending(m_form.sources.begin(), m_form.sources.end());
        while (!pending.empty()) {
            const SourceId source = pending.back();
            pending.pop_back();
            if (source && source.value >= m_accesses.size() &&
                !std::exchange(merge(source).isUsed, true)) {
                std::ranges::sort(merge(source).inputs, {}, &Merge::Input::from);
                for (const Merge::Input& input : merge(source).inputs) {
                    pending.push_back(input.source);
                }
            }
        }
    }

    Merge& merge(SourceId source) { return m_form.merges[source.value - m_accesses.size()]; }

    struct Overwritten {
        Vertex block;
        VariableId variable;
        SourceId previous;
    };

    const Digraph& m_graph;
    const Table<SourceId, Access>& m_accesses;
    Lists<Vertex, SourceId> m_accessesIn;
    DominatorTree m_dominators;
    PhiPlacement m_placement;
    Table<VariableId, SourceId> m_current;
    std::vector<Overwritten> m_undo;
    Table<Vertex, std::vector<SourceId>> m_mergesOf;

    SsaForm m_form;
};

} // namespace

SsaForm buildSsa(const Digraph& graph, const Table<SourceId, Access>& accesses,
                 std::uint32_t variableCount) {
    return SsaBuilder(graph, accesses, variableCount).build();
}

} // namespace fixscope::bril
