#pragma once

#include "core/analyses/tensorflow/operation_effects.h"

namespace fixscope::resources {

/// The cells that hold the answer, one for each operation. They are declared before any others, so
/// that they are the ones that views show and explain first.
struct OrderCells {
    OrderCells(Solver& solver, const Request& request, std::span<const FunctionId> functions,
               const Suspects& suspects);

    OrderDomain& domain;
    /// Only an operation that may have effects has a cell here.
    Table<OperationId, Cell<Rows>> cell;
    /// The suspects, region by region. Those in an island round one operation are kept apart: there
    /// may be thousands of them, and they only ever put a yield after that operation.
    std::vector<OperationId> wrapped;
    std::vector<OperationId> others;
};

/// Orders the operations of each region, in one pass over its text. For each resource it keeps the
/// last writer and the readers since. A read follows that writer; a write follows those readers,
/// or the writer if there are none.
///
/// The unknown resource may be any other. So an access to it follows the accesses to all others,
/// and any access follows those to it, unless the edges that it has already imply that.
class Sweep {
public:
    Sweep(Solver& solver, const Request& request, const OrderCells& order,
          const Identities& identities, const EffectDomain& effectDomain,
          const OperationEffects& effects);

    void begin(std::string phase, std::span<const OperationId> operations, std::uint32_t worklist);
    void visit(OperationId operation);

private:
    /// What the sweep of the present region knows of one resource.
    struct Record {
        Cell<Rows> cell;
        Rows::Element accesses = Rows::bottom();
        // Whether the accesses already come after those to the unknown resource.
        bool followsUnknownReaders = false;
        bool followsUnknownWriter = false;
        bool writeFollowsUnknownWriter = false;
    };

    void enter(FunctionId region);
    Record& recordOf(Identity identity);
    void access(Identity identity, bool isRead);
    bool link(Identity recorded, Identity accessed, bool isRead);
    bool covers(const Record& record, bool isRead) const;
    void remember(Identity identity, bool isRead);
    void forgetAll();
    void conclude(OrderDomain::Standing standing, bool hasEffects);
    const Rule& reasonFor(const Dependence& dependence) const;

    Solver& m_solver;
    const mlir::Module& m_module;
    bool m_followsUpstream;
    OrderDomain& m_order;
    const Table<OperationId, Cell<Rows>>& m_cell;
    AccessDomain& m_accesses;
    const Identities& m_identities;
    const EffectDomain& m_effectDomain;
    const OperationEffects& m_effects;
    Parts m_parts;

    // The state of the present region.
    FunctionId m_region;
    Table<Identity, Record> m_records;
    std::vector<Identity> m_recorded;
    /// The known resources that are not private, accessed since the last unknown write.
    std::vector<Identity> m_touched;
    /// Those of them that were written, which are all that an unknown read need look at.
    std::vector<Identity> m_written;
    std::vector<Identity> m_private;

    // What the running visit has found.
    OperationId m_operation;
    std::vector<Dependence> m_dependences;
    std::vector<CellId> m_causes;
    std::vector<std::pair<Identity, const Rule*>> m_changes;
};

} // namespace fixscope::resources
