#include "core/analyses/divergence/pressure.h"

#include "core/analyses/framework/sparse/versions.h"
#include "core/support/text.h"

#include <algorithm>
#include <ranges>
#include <unordered_map>

namespace fixscope::divergence {
namespace {

/// An operation's result or, counting on from the last operation, a version of a variable.
using HeldId = Index<struct HeldTag>;

constexpr std::size_t mostLiveRanges = 50'000'000;

/// Values and versions are both in SSA form, so each is live on the paths that lead back from its
/// uses to where it is made. Loads of variables and addresses take no register of their own: a use
/// of one is a use of what it is made from.
class PressureGauge {
public:
    explicit PressureGauge(const Fixpoint& fixpoint)
        : m_fixpoint(fixpoint), m_program(fixpoint.program), m_storage(m_program.as<Storage>()),
          m_calls(m_program, m_storage), m_variables(m_program, m_storage, m_calls),
          m_versions(m_program, m_storage, m_calls, m_variables),
          m_heldCount(m_program.operations.size() + m_versions.size()),
          m_runs(m_program.blocks.size()), m_visits(m_program.blocks.size()),
          m_slotParts(m_variables.slots.size(), 0) {
        for (const BlockId block : m_program.blocks.ids()) {
            m_runs[block.value] = fixpoint.runs(block);
        }
        for (std::uint32_t part = 0; const std::string& name : fixpoint.history.trace().parts) {
            m_parts.emplace(name, part++);
        }
        m_uses = Lists<HeldId, OperationId>(m_heldCount, [this](auto add) { listUses(add); });
    }

    Pressure measure() {
        // Each range adds to a running sum where it starts, and takes away where it ends.
        const std::size_t size = m_program.operations.size() + std::size_t{1};
        Table<OperationId, Pressure::Amount> before(size);
        Table<OperationId, Pressure::Amount> across(size);
        forEachRange(
            [&](HeldId /*held*/, Pressure::Amount amount, OperationId first, OperationId last) {
                addOver(before, amount, first, OperationId(last.value + 1));
                addOver(across, amount, first, last);
            });
        if (m_rangeCount > mostLiveRanges) {
            return {};
        }
        for (const OperationId operation : m_program.operations.ids()) {
            add(before[OperationId(operation.value + 1)], before[operation]);
            add(across[OperationId(operation.value + 1)], across[operation]);
        }
        Pressure pressure{
            Table<OperationId, Pressure::Amount>(m_program.operations.size()), {}, {}};
        // For each function, the call that keeps the most while it runs, and how much that is.
        Table<FunctionId, std::pair<OperationId, Pressure::Amount>> kept(
            m_program.functions.size());
        for (const FunctionId function : std::views::reverse(m_calls.calleesFirst)) {
            for (const OperationId operation : m_program.functions[function].operations) {
                if (!runs(operation)) {
                    continue;
                }
                Pressure::Amount& here = pressure.before[operation] = before[operation];
                add(here, kept[function].second);
                if (isShown(operation) &&
                    (!pressure.peak || here.scalars > pressure.before[pressure.peak].scalars)) {
                    pressure.peak = operation;
                }
                if (const sparse::CallId call = m_calls.find(operation)) {
                    add(across[operation], kept[function].second);
                    auto& callee = kept[m_calls.calls[call].callee];
                    callee = callee.first && callee.second.scalars >= across[operation].scalars
                                 ? callee
                                 : std::pair(operation, across[operation]);
                }
            }
        }
        std::vector<OperationId> calls;
        for (OperationId call = pressure.peak;
             call && (call = kept[m_program.functionOf(call)].first);) {
            calls.push_back(call);
        }
        listLive(pressure, std::move(calls));
        return pressure;
    }

private:
    struct Visit {
        std::uint32_t stamp = 0;
        /// The last operation of the block that the value at hand is live before.
        OperationId last;
    };

    static void add(Pressure::Amount& sum, Pressure::Amount amount) {
        sum = {sum.scalars + amount.scalars, sum.uniform + amount.uniform};
    }
    static void addOver(Table<OperationId, Pressure::Amount>& steps, Pressure::Amount amount,
                        OperationId first, OperationId end) {
        add(steps[first], amount);
        add(steps[end], {0 - amount.scalars, 0 - amount.uniform});
    }
    bool runs(OperationId operation) const {
        return m_program.operations[operation].block &&
               m_runs[m_program.operations[operation].block.value];
    }
    bool isShown(OperationId operation) const {
        const OperationKind kind = m_program.operations[operation].kind;
        return kind != OperationKind::Label && kind != OperationKind::Annotation &&
               kind != OperationKind::Phi;
    }
    HeldId heldOf(sparse::VersionId version) const {
        return HeldId(m_program.operations.size() + version.value);
    }
    sparse::VersionId versionOf(HeldId held) const {
        return held.value < m_program.operations.size()
                   ? sparse::VersionId()
                   : sparse::VersionId(held.value - m_program.operations.size());
    }
    OperationId makerOf(HeldId held) const {
        return versionOf(held) ? m_versions[versionOf(held)].operation : OperationId(held.value);
    }

    /// Whether a result stands for its operands and the versions that it reads.
    bool isFree(OperationId value) const {
        if (m_storage == nullptr || m_program.operations[value].kind != OperationKind::Ordinary) {
            return false;
        }
        const auto isLiteral = [&](OperationId index) {
            return m_storage->literalIndex(index).has_value();
        };
        return m_storage->role(value) == Storage::Role::Member ||
               (!m_versions.readBy(value).empty() &&
                std::ranges::all_of(m_variables.address(m_program.operands(value).front()).indices,
                                    isLiteral));
    }

    void useValue(OperationId value, OperationId user, auto& add) {
        // The bound stops a circle of addresses in an invalid module.
        m_pending.assign(1, value);
        for (std::size_t next = 0; next < std::min<std::size_t>(m_pending.size(), 64); ++next) {
            const OperationId used = m_pending[next];
            if (isFree(used)) {
                std::ranges::copy(m_program.operands(used), std::back_inserter(m_pending));
                useVersions(m_versions.readBy(used), user, add);
            } else {
                add(HeldId(used.value), user);
            }
        }
    }
    void useVersions(std::span<const sparse::VersionId> versions, OperationId user,
                     auto& add) const {
        for (const sparse::VersionId version : versions) {
            if (version && runs(user)) {
                add(heldOf(version), user);
            }
        }
    }

    /// What a phi takes is used at the end of the block that it comes from.
    void listUses(auto add) {
        for (const OperationId user : m_program.operations.ids()) {
            const auto operands = m_program.operands(user);
            const OperationKind kind = m_program.operations[user].kind;
            if (!runs(user) || kind == OperationKind::Annotation || isFree(user)) {
                continue;
            }
            for (std::size_t position = 0; position < operands.size();
                 position += kind == OperationKind::Phi ? 2 : 1) {
                const BlockId from = kind == OperationKind::Phi && position + 1 < operands.size()
                                         ? m_program.operations[operands[position + 1]].block
                                         : BlockId();
                useValue(operands[position], from ? m_program.terminator(from) : user, add);
            }
            useVersions(m_versions.readBy(user), user, add);
        }
        for (const sparse::VersionId id : IndexRange<sparse::VersionId>{0, m_versions.size()}) {
            const OperationId maker = m_versions[id].operation;
            const auto inputs = m_versions.inputs(id);
            for (std::size_t position = 0; position < inputs.size(); ++position) {
                if (m_versions[id].kind == sparse::Version::Kind::Merge) {
                    const EdgeId edge =
                        m_program.predecessors[m_program.operations[maker].block][position];
                    useVersions(inputs.subspan(position, 1),
                                m_program.terminator(m_program.edges[edge].from), add);
                } else if (m_versions[id].kind == sparse::Version::Kind::Exit) {
                    useVersions(inputs.subspan(position, 1),
                                m_program.terminator(
                                    m_versions.returns(m_program.functionOf(maker))[position]),
                                add);
                } else if (m_versions[id].kind == sparse::Version::Kind::Store) {
                    useVersions(inputs, maker, add);
                }
            }
        }
    }

    std::uint64_t scalarsOf(HeldId held) const {
        const Operation& maker = m_program.operations[makerOf(held)];
        if (const sparse::VersionId version = versionOf(held)) {
            const sparse::SlotId slot = m_versions[version].slot;
            const bool holdsNothing = m_versions[version].kind == sparse::Version::Kind::Fresh &&
                                      !m_variables.initializer(slot);
            const auto stored = m_program.operands(makerOf(held));
            const bool holdsLiteral =
                m_versions[version].kind == sparse::Version::Kind::Store &&
                m_versions.inputs(version).empty() &&
                m_program.operations[stored.back()].kind == OperationKind::Constant;
            return holdsNothing || holdsLiteral
                       ? 0
                       : m_fixpoint.model->scalarsOfType(
                             m_variables.shapes[m_variables.slots[slot].shape].type);
        }
        const bool isComputed = maker.kind == OperationKind::Parameter ||
                                (maker.block && maker.kind != OperationKind::Label &&
                                 maker.kind != OperationKind::Variable);
        return isComputed ? m_fixpoint.model->scalarsOf(makerOf(held)) : 0;
    }

    /// The worst over all contexts.
    CellId cellOf(HeldId held) {
        if (!versionOf(held)) {
            return m_fixpoint.cellOf(makerOf(held));
        }
        const sparse::SlotId slot = m_versions[versionOf(held)].slot;
        if (m_slotParts[slot] == 0) {
            const auto found = m_parts.find(m_variables.partName(slot));
            m_slotParts[slot] = found == m_parts.end() ? CellId::nowhere : found->second;
        }
        CellId worst;
        const Trace& trace = m_fixpoint.history.trace();
        for (const CellId cell : m_fixpoint.history.cellsOf(makerOf(held))) {
            if (trace.cells[cell].anchor.part == m_slotParts[slot] &&
                LevelDomain::read(*trace.cells[cell].domain, trace.finalValues[cell])) {
                worst = m_fixpoint.worse(worst, cell);
            }
        }
        return worst;
    }

    /// Visits each run of operations within a block that something is live before.
    void forEachRange(auto visit) {
        m_rangeCount = 0;
        for (HeldId held(0); held.value < m_heldCount && m_rangeCount <= mostLiveRanges;
             ++held.value) {
            const std::uint64_t scalars = m_uses[held].empty() ? 0 : scalarsOf(held);
            if (scalars == 0) {
                continue;
            }
            const CellId cell = cellOf(held);
            const bool isUniform =
                cell && isWithin(m_fixpoint.levelOf(cell).actual, Level::Subgroup);
            const OperationId maker = makerOf(held);
            findLiveBlocks(held);
            for (const BlockId block : m_liveBlocks) {
                const bool isHome = block == m_program.operations[maker].block;
                const OperationId first =
                    isHome ? OperationId(maker.value + 1) : m_program.label(block);
                if (first <= m_visits[block].last) {
                    visit(held, {scalars, isUniform ? scalars : 0}, first, m_visits[block].last);
                }
            }
            m_rangeCount += m_liveBlocks.size();
        }
    }

    void findLiveBlocks(HeldId held) {
        ++m_stamp;
        m_liveBlocks.clear();
        const auto extend = [&](OperationId user) {
            const BlockId block = m_program.operations[user].block;
            Visit& visit = m_visits[block];
            if (m_runs[block.value] && visit.stamp != m_stamp) {
                m_liveBlocks.push_back(block);
            }
            visit = {m_stamp, visit.stamp == m_stamp ? std::max(visit.last, user) : user};
        };
        std::ranges::for_each(m_uses[held], extend);
        const BlockId home = m_program.operations[makerOf(held)].block;
        // The list grows as it is walked.
        for (std::size_t next = 0; next < m_liveBlocks.size();) {
            if (const BlockId block = m_liveBlocks[next++]; block != home) {
                for (const EdgeId edge : m_program.predecessors[block]) {
                    extend(m_program.terminator(m_program.edges[edge].from));
                }
            }
        }
    }

    std::string nameOf(HeldId held) const {
        if (const sparse::VersionId version = versionOf(held)) {
            return std::string(withoutSigil(m_variables.name(m_versions[version].slot)));
        }
        const bool isLoad =
            m_storage != nullptr && m_storage->role(makerOf(held)) == Storage::Role::Load;
        return isLoad ? m_fixpoint.model->accessedName(makerOf(held))
                      : m_program.text(makerOf(held), Verbosity::Brief);
    }

    /// `calls` lead to the peak, and each keeps what is live after it.
    void listLive(Pressure& pressure, std::vector<OperationId> calls) {
        std::ranges::sort(calls);
        forEachRange(
            [&](HeldId held, Pressure::Amount amount, OperationId first, OperationId last) {
                const auto call = std::ranges::lower_bound(calls, first);
                if ((first <= pressure.peak && pressure.peak <= last) ||
                    (call != calls.end() && *call < last)) {
                    pressure.liveAtPeak.push_back(
                        {makerOf(held), nameOf(held), cellOf(held), amount.scalars});
                }
            });
        std::ranges::stable_sort(pressure.liveAtPeak, std::greater(), &Pressure::Item::scalars);
    }

    const Fixpoint& m_fixpoint;
    const Program& m_program;
    const Storage* m_storage;
    const sparse::CallGraph m_calls;
    const sparse::Variables m_variables;
    const sparse::Versions m_versions;
    std::uint32_t m_heldCount;
    std::vector<bool> m_runs;
    Lists<HeldId, OperationId> m_uses;
    Table<BlockId, Visit> m_visits;
    std::unordered_map<std::string, std::uint32_t> m_parts;
    Table<sparse::SlotId, std::uint32_t> m_slotParts;
    std::uint32_t m_stamp = 0;
    std::size_t m_rangeCount = 0;
    std::vector<BlockId> m_liveBlocks;
    std::vector<OperationId> m_pending;
};

} // namespace

Pressure measurePressure(const Fixpoint& fixpoint) {
    return PressureGauge(fixpoint).measure();
}

} // namespace fixscope::divergence
