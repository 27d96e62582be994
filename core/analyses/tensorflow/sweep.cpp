#include "core/analyses/tensorflow/sweep.h"

#include "core/analyses/tensorflow/effect_rules.h"
#include "core/analyses/tensorflow/side_effects.h"

namespace fixscope::resources {

using Standing = OrderDomain::Standing;

OrderCells::OrderCells(Solver& solver, const Request& request,
                       std::span<const FunctionId> functions, const Suspects& suspects)
    : domain(solver.addDomain<OrderDomain>(request.program)),
      cell(request.program.operations.size()) {
    const auto& module = request.program.require<mlir::Module>();
    for (const FunctionId function : functions) {
        for (const FunctionId region : module.family(function)) {
            const OperationId owner = module.functions[region].owner;
            auto& swept = owner && module.wrapped(owner) ? wrapped : others;
            for (const OperationId operation : module.functions[region].operations) {
                const OperationKind kind = module.operations[operation].kind;
                if (suspects[operation.value]) {
                    cell[operation] = solver.addCell(domain, {operation}, Rows::bottom(), notSwept);
                    swept.push_back(operation);
                } else if (kind != OperationKind::Label && kind != OperationKind::Parameter) {
                    solver.addCell(domain, {operation}, OrderDomain::plain(Standing::Quiet),
                                   module.isQuiet(operation, request.followsUpstream()) ||
                                           kind != OperationKind::Terminator
                                       ? quiet
                                       : alone);
                }
            }
        }
    }
}

Sweep::Sweep(Solver& solver, const Request& request, const OrderCells& order,
             const Identities& identities, const EffectDomain& effectDomain,
             const OperationEffects& effects)
    : m_solver(solver), m_module(request.program.require<mlir::Module>()),
      m_followsUpstream(request.followsUpstream()), m_order(order.domain), m_cell(order.cell),
      m_accesses(solver.addDomain<AccessDomain>(m_module)), m_identities(identities),
      m_effectDomain(effectDomain), m_effects(effects), m_parts(solver) {
    m_order.useNames(identities);
}

void Sweep::begin(std::string phase, std::span<const OperationId> operations,
                  std::uint32_t worklist) {
    m_solver.beginPhase(std::move(phase), Phase::Kind::Sweep);
    m_records = Table<Identity, Record>(m_identities.size());
    for (std::uint32_t rank = 0; const OperationId operation : operations) {
        m_solver.queue(m_solver.addTask({operation}, worklist, rank++));
    }
}

void Sweep::visit(OperationId operation) {
    enter(m_module.functionOf(operation));
    m_operation = operation;
    m_dependences.clear();
    m_changes.clear();
    m_causes.assign(1, m_effects.cell(operation));
    const auto accesses = m_effectDomain.accesses(m_solver.consult(m_effects.cell(operation)));
    Standing standing = Standing::Quiet;
    // The unknown resource comes first, and an access to it stands for the like access to all.
    for (const Access& next : accesses) {
        const bool isRead = next.isOnly(mlir::Action::Read);
        if (next.isOnly(mlir::Action::Allocate) || standing == Standing::Barrier ||
            (isRead && standing == Standing::UnknownRead)) {
            continue;
        }
        access(next.identity, isRead);
        standing = next.identity != unknown ? std::max(standing, Standing::First)
                   : isRead                 ? Standing::UnknownRead
                                            : Standing::Barrier;
    }
    conclude(standing, !accesses.empty());
}

void Sweep::access(Identity identity, bool isRead) {
    bool isCovered = false;
    if (identity == unknown) {
        for (const Identity other : isRead ? m_written : m_touched) {
            isCovered |= link(other, unknown, isRead);
        }
        if (m_module.meaning(m_operation).role == mlir::Role::Fetch) {
            for (const Identity other : m_private) {
                // A private access follows no unknown one, though TensorFlow's flags say it does.
                isCovered |= link(other, unknown, isRead) && m_followsUpstream;
            }
        }
    } else {
        isCovered = link(identity, identity, isRead) || m_identities[identity].isPrivate;
    }
    if (!isCovered) {
        link(unknown, identity, isRead);
    }
    remember(identity, isRead);
}

/// Makes the running operation follow the recorded accesses that its own conflicts with. Tells
/// whether that makes it follow the accesses to the unknown resource too.
bool Sweep::link(Identity recorded, Identity accessed, bool isRead) {
    const Record& record = m_records[recorded];
    if (record.accesses == Rows::bottom()) {
        return false;
    }
    m_solver.consult(record.cell);
    const std::size_t before = m_dependences.size();
    const Identity resource = recorded == unknown ? accessed : recorded;
    if (!isRead && m_accesses.hasReaders(record.accesses)) {
        for (const OperationId reader : m_accesses.readers(record.accesses)) {
            if (reader != m_operation || m_followsUpstream) {
                m_dependences.push_back({reader, resource, Hazard::WriteAfterRead});
            }
        }
    } else if (const OperationId writer = m_accesses.writer(record.accesses)) {
        m_dependences.push_back(
            {writer, resource, isRead ? Hazard::ReadAfterWrite : Hazard::WriteAfterWrite});
    }
    if (m_dependences.size() != before) {
        m_causes.push_back(record.cell);
    }
    return covers(record, isRead);
}

bool Sweep::covers(const Record& record, bool isRead) const {
    const Rows::Element unknowns = m_records[unknown].accesses;
    const bool noWriter = !m_accesses.writer(unknowns);
    if (isRead) {
        return noWriter || record.writeFollowsUnknownWriter;
    }
    return (noWriter || record.followsUnknownWriter) &&
           (!m_accesses.hasReaders(unknowns) || record.followsUnknownReaders);
}

void Sweep::remember(Identity identity, bool isRead) {
    Record& record = recordOf(identity);
    m_changes.emplace_back(identity, isRead ? &joinsReaders : &becomesWriter);
    if (identity == unknown && isRead) {
        for (const auto* list : {&m_written, &m_private}) {
            for (const Identity other : *list) {
                m_records[other].followsUnknownReaders = false;
            }
        }
    } else if (identity == unknown) {
        forgetAll();
    } else {
        const bool isPrivate = m_identities[identity].isPrivate;
        if (record.accesses == Rows::bottom()) {
            (isPrivate ? m_private : m_touched).push_back(identity);
        }
        if (!isRead && !isPrivate && !m_accesses.writer(record.accesses)) {
            m_written.push_back(identity);
        }
    }
    if (isRead) {
        record.accesses = m_accesses.read(record.accesses, m_operation);
        record.followsUnknownWriter = true;
    } else {
        record = {record.cell, m_accesses.written(m_operation), true, true, true};
    }
}

/// A write to the unknown resource follows everything but private accesses, and stands for it.
void Sweep::forgetAll() {
    for (const Identity identity : m_touched) {
        m_records[identity] = {m_records[identity].cell};
        m_changes.emplace_back(identity, &superseded);
    }
    for (const Identity identity : m_private) {
        m_records[identity] = {m_records[identity].cell, m_records[identity].accesses};
    }
    m_touched.clear();
    m_written.clear();
}

// What follows only keeps the books.

void Sweep::conclude(Standing standing, bool hasEffects) {
    const Cell<Rows> self = m_cell[m_operation];
    std::ranges::sort(m_dependences);
    m_dependences.erase(std::ranges::unique(m_dependences).begin(), m_dependences.end());
    const bool isTerminator = m_module.meaning(m_operation).isTerminator();
    if (isTerminator && standing == Standing::Barrier && !m_dependences.empty()) {
        m_solver.replace(self, m_order.make(Standing::Closing, m_dependences), {closes, m_causes});
    } else if (m_dependences.empty()) {
        standing = isTerminator ? Standing::Quiet : standing;
        const Rule& rule = isTerminator                  ? alone
                           : standing != Standing::Quiet ? firstAccess
                                                         : (hasEffects ? onlyAllocates : quiet);
        m_solver.replace(self, OrderDomain::plain(standing), {rule, m_causes});
    } else {
        const Dependence& latest = m_dependences.back();
        m_solver.replace(self, m_order.make(std::max(standing, Standing::Ordered), m_dependences),
                         {standing >= Standing::UnknownRead ? barrier : reasonFor(latest), m_causes,
                          latest.before});
    }
    for (const auto& [identity, rule] : m_changes) {
        m_solver.replace(m_records[identity].cell, m_records[identity].accesses,
                         {*rule, {m_effects.cell(m_operation)}, m_operation});
    }
}

const Rule& Sweep::reasonFor(const Dependence& dependence) const {
    const Value before = OrderDomain::erase(m_solver.peek(m_cell[dependence.before]));
    if (m_order.state(before).tone == Tone::Coarse) {
        return afterUnknown;
    }
    switch (dependence.hazard) {
    case Hazard::ReadAfterWrite:
        return readAfterWrite;
    case Hazard::WriteAfterRead:
        return writeAfterRead;
    default:
        return writeAfterWrite;
    }
}

void Sweep::enter(FunctionId region) {
    if (std::exchange(m_region, region) == region) {
        return;
    }
    for (const Identity identity : m_recorded) {
        m_records[identity] = {};
    }
    for (auto* list : {&m_recorded, &m_touched, &m_written, &m_private}) {
        list->clear();
    }
}

Sweep::Record& Sweep::recordOf(Identity identity) {
    Record& record = m_records[identity];
    if (!record.cell) {
        const std::uint32_t part =
            m_parts(std::string(side_effects::recordPrefix) + m_identities[identity].name);
        record.cell = m_solver.addCell(m_accesses, {m_module.functions[m_region].header, part},
                                       Rows::bottom(), untouched);
        m_recorded.push_back(identity);
    }
    return record;
}

} // namespace fixscope::resources
