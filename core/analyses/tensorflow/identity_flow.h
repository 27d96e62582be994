#pragma once

#include "core/analyses/framework/analysis_info.h"
#include "core/analyses/tensorflow/identities.h"
#include "core/formats/mlir/origins.h"

namespace fixscope::resources {

using IdentityCell = Cell<IdentitySets>;

/// The named functions that a request covers, in its order. A region stands for its function.
std::vector<FunctionId> namedFunctions(const Request& request);

/// The parts of anchors, each added to the solver when it is first wanted.
class Parts {
public:
    explicit Parts(Solver& solver) : m_solver(solver) {}

    std::uint32_t operator()(const std::string& name) {
        std::uint32_t& part = m_parts[name];
        return part == 0 ? part = m_solver.addPart(name) : part;
    }

private:
    Solver& m_solver;
    std::unordered_map<std::string, std::uint32_t> m_parts;
};

/// The first phase of both analyses of resources: which resources each handle may name.
///
/// A handle either has an identity of its own, or has all those of some other values. Outside
/// loops one pass would do; a loop that swaps its operands needs the fixpoint.
class IdentityFlow {
public:
    IdentityFlow(Solver& solver, const Request& request, std::span<const FunctionId> functions);

    void begin();
    void visit(TaskId task);

    IdentityDomain& domain() { return m_domain; }
    /// None for a value that is no resource.
    IdentityCell cell(mlir::ValueId value) const { return value ? m_cell[value] : IdentityCell(); }

private:
    /// The right-hand side for one value: an identity, or else the union over some values.
    struct Equation {
        const Rule* rule = nullptr;
        Identity identity = {};
        std::vector<mlir::ValueId> sources = {};
    };

    void declare(mlir::ValueId value, FunctionId function);
    bool isPassedIn(mlir::ValueId argument) const;
    Identity freshIdentity(mlir::ValueId value, FunctionId function);
    Equation equationOf(mlir::ValueId value, FunctionId function);
    Equation throughCallees(OperationId operation, std::uint32_t position);
    Equation roundLoop(OperationId loop, std::uint32_t position);
    Equation ofReplicas(OperationId replicate, std::uint32_t position) const;
    Equation roundRegions(OperationId loop, std::uint32_t position) const;

    Solver& m_solver;
    const mlir::Module& m_module;
    bool m_followsUpstream;
    IdentityDomain& m_domain;
    std::uint32_t m_worklist;
    mlir::Origins m_origins;
    Parts m_parts;
    Table<mlir::ValueId, IdentityCell> m_cell;
    /// These are the run's first tasks, so their ids index the table.
    Table<TaskId, std::pair<IdentityCell, Equation>> m_tasks;
    std::map<std::pair<FunctionId, std::string_view>, Identity> m_marked;
};

} // namespace fixscope::resources
