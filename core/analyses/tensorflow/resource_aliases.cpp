// Which resource values of a TensorFlow function may name the same resource.
//
// The work is in resources/identity_flow.cpp, which finds each value's identities. A second phase
// reads off the answer: values may alias if they share an identity, or if either is unknown.

#include "core/analyses/tensorflow/resource_aliases.h"

#include "core/analyses/tensorflow/identity_flow.h"
#include "core/lattices/flat.h"
#include "core/support/text.h"

#include <fmt/format.h>

namespace fixscope::resource_aliases {
namespace {

using mlir::ValueId;
using resources::Identity;
using resources::IdentitySets;

constexpr Rule notListed{"not-listed", "the identities are not final",
                         "The aliases of {self} are listed once every identity is known."};
constexpr Rule sharesIdentity{
    "shares-identity", "they share an identity, or are unknown",
    "{0} is {0.value}. The values that may be that too, unknown ones included, are {new}."};
constexpr Rule aliasesAll{"aliases-all", "its resource is unknown",
                          "{0} is unknown, so it may alias every resource value."};

std::string resultPart(const mlir::Module& module, ValueId value) {
    const bool isArgument =
        module.operations[module.values[value].definition].kind == OperationKind::Parameter;
    return isArgument ? "" : fmt::format(":{}", module.position(value));
}

/// A known value's aliases are listed on demand, since all the lists together may be quadratic.
class AliasDomain final : public LatticeDomain<Flat> {
public:
    AliasDomain(const mlir::Module& module, const IdentitySets& sets)
        : m_module(module), m_sets(sets) {}

    /// Takes note of a value's identities, and gives the element that stands for its aliases.
    /// The values of a function must come in the order in which they are to be listed.
    Element add(FunctionId function, ValueId value, IdentitySets::Element identities) {
        for (const std::uint32_t identity : m_sets.items(identities)) {
            m_holders[{function, Identity(identity)}].push_back(m_values.size());
        }
        m_values.push_back(value);
        if (identities == m_sets.top) {
            return Flat::top();
        }
        const auto [known, isNew] = m_numbers.try_emplace({function, identities}, m_classes.size());
        if (isNew) {
            m_classes.push_back(known->first);
        }
        return Flat::item(known->second);
    }

    Report report() const override { return Report::WithValue; }
    std::span<const State> states() const override { return allStates; }
    const State& state(Value value) const override {
        return allStates[Flat::isItem(element(value)) ? 1
                                                      : (element(value) == Flat::top() ? 2 : 0)];
    }
    std::vector<Value> landmarks() const override {
        return {erase(Flat::bottom()), erase(Flat::top())};
    }

    std::string detail(Value value, ValueStyle style) const override {
        if (!Flat::isItem(element(value))) {
            return {};
        }
        const auto [function, identities] = m_classes[Flat::number(element(value))];
        std::vector<std::size_t> places;
        const auto addHolders = [&, function = function](Identity identity) {
            if (const auto found = m_holders.find({function, identity}); found != m_holders.end()) {
                std::copy_n(found->second.begin(), std::min(found->second.size(), style.limit),
                            std::back_inserter(places));
            }
        };
        addHolders(resources::unknown);
        for (const std::uint32_t identity : m_sets.items(identities)) {
            addHolders(Identity(identity));
        }
        std::ranges::sort(places);
        places.erase(std::ranges::unique(places).begin(), places.end());
        std::string text;
        for (std::size_t next = 0; next < places.size() && text.size() <= style.limit; ++next) {
            const ValueId alias = m_values[places[next]];
            text += (next == 0 ? "" : " ") + m_module.id(m_module.values[alias].definition) +
                    resultPart(m_module, alias);
        }
        return oneLine(text, style.limit);
    }

private:
    using Class = std::pair<FunctionId, IdentitySets::Element>;
    static constexpr std::array<State, 3> allStates{
        {{"pending", Tone::Absent}, {"known", Tone::Precise}, {"unknown", Tone::Coarse}}};

    const mlir::Module& m_module;
    const IdentitySets& m_sets;
    std::vector<ValueId> m_values;
    /// Positions in m_values.
    std::map<std::pair<FunctionId, Identity>, std::vector<std::size_t>> m_holders;
    std::map<Class, std::uint32_t> m_numbers;
    std::vector<Class> m_classes;
};

class ResourceAliases final : public Analysis {
public:
    ResourceAliases(Solver& solver, const Request& request)
        : m_solver(solver), m_module(request.program.require<mlir::Module>()),
          m_functions(resources::namedFunctions(request)), m_flow(solver, request, m_functions),
          m_aliases(solver.addDomain<AliasDomain>(m_module, m_flow.domain().lattice)),
          m_worklist(solver.addWorklist("value")), m_parts(solver) {
        m_flow.domain().isShown = true;
        for (const FunctionId function : m_functions) {
            for (const OperationId operation : m_module.postOrder(function)) {
                for (const FunctionId region : m_module.details[operation].regions) {
                    declareArguments(region, function);
                }
                declareResults(operation, function);
            }
            declareArguments(function, function);
        }
    }

    bool beginNextPhase() override {
        if (++m_phasesBegun == 1) {
            m_flow.begin();
        } else if (m_phasesBegun == 2) {
            beginListing();
        }
        return m_phasesBegun <= 2;
    }

    void visit(TaskId task, const Anchor& /*anchor*/) override {
        if (m_phasesBegun == 1) {
            m_flow.visit(task);
            return;
        }
        const Entry& entry = m_entries[task.value - m_firstTask.value];
        m_solver.consult(m_flow.cell(entry.value));
        m_solver.replace(entry.cell, entry.aliases,
                         {entry.aliases == Flat::top() ? aliasesAll : sharesIdentity,
                          {m_flow.cell(entry.value)}});
    }

private:
    struct Entry {
        ValueId value;
        FunctionId function;
        Cell<Flat> cell;
        Flat::Element aliases = Flat::bottom();
    };

    void beginListing() {
        m_solver.beginPhase("Aliases", Phase::Kind::Sweep);
        for (std::uint32_t rank = 0; Entry & entry : m_entries) {
            const auto identities =
                m_flow.domain().lattice.orUnknown(m_solver.peek(m_flow.cell(entry.value)));
            entry.aliases = m_aliases.add(entry.function, entry.value, identities);
            const TaskId task = m_solver.addTask(m_solver.anchorOf(entry.cell), m_worklist, rank++);
            m_firstTask = std::min(m_firstTask, task);
            m_solver.queue(task);
        }
    }

    void declareArguments(FunctionId region, FunctionId function) {
        for (const OperationId operation : m_module.functions[region].operations) {
            if (m_module.operations[operation].kind == OperationKind::Parameter) {
                declareResults(operation, function);
            }
        }
    }

    void declareResults(OperationId operation, FunctionId function) {
        for (const ValueId value : m_module.details[operation].results) {
            if (m_module.isResource(value)) {
                const std::string part = resultPart(m_module, value);
                const Anchor anchor{operation, part.empty() ? 0 : m_parts(part)};
                m_entries.push_back(
                    {value, function,
                     m_solver.addCell(m_aliases, anchor, Flat::bottom(), notListed)});
            }
        }
    }

    Solver& m_solver;
    const mlir::Module& m_module;
    std::vector<FunctionId> m_functions;
    resources::IdentityFlow m_flow;
    AliasDomain& m_aliases;
    std::uint32_t m_worklist;
    resources::Parts m_parts;
    std::vector<Entry> m_entries;
    TaskId m_firstTask;
    int m_phasesBegun = 0;
};

} // namespace

const AnalysisInfo info{"resource-aliases", "Resource aliases", implements<mlir::Module>,
                        construct<ResourceAliases>};

} // namespace fixscope::resource_aliases
