#include "core/debug/pairing.h"

#include "core/debug/carrier.h"
#include "core/ir/matching.h"
#include "core/solver/cell_name.h"

#include <algorithm>
#include <set>

namespace fixscope {
namespace {

/// What tells the cells of one operation apart.
struct CellSlot {
    std::string_view part;
    std::string_view context;
    bool isScaffolding = false;
    CellId cell;

    auto identity() const { return std::tie(part, context, isScaffolding); }
    auto operator<=>(const CellSlot&) const = default;
};

void listSlots(const History& history, OperationId operation, std::vector<CellSlot>& slots) {
    const Trace& trace = history.trace();
    slots.clear();
    for (const CellId cell : history.cellsOf(operation)) {
        const CellRecord& record = trace.cells[cell];
        slots.push_back({plainPart(trace.partOf(record.anchor)),
                         trace.contexts[record.anchor.context],
                         record.domain->report() == Domain::Report::Nothing, cell});
    }
    std::ranges::sort(slots);
}

std::set<std::string> scopesOf(const Program& program, Keys& keys) {
    std::set<std::string> scopes;
    for (const Function& function : program.functions) {
        scopes.insert(keys.scopeOf(function.header));
    }
    return scopes;
}

/// Modules that are compiled from one text keep their numbers, as through an optimiser.
bool isEdited(const Program& left, const Program& right) {
    const auto textsOf = [](const Program& program) {
        std::vector<std::string_view> texts;
        for (const std::string& file : program.sourceFiles()) {
            texts.push_back(program.sourceText(file));
        }
        return texts;
    };
    return holdsSource(left) && holdsSource(right) && textsOf(left) != textsOf(right);
}

} // namespace

Pairing::Pairing(const History& left, const History& right)
    : m_operations{Table<OperationId, OperationId>(left.program().operations.size()),
                   Table<OperationId, OperationId>(right.program().operations.size())},
      m_cells{Table<CellId, CellId>(left.trace().cells.size()),
              Table<CellId, CellId>(right.trace().cells.size())} {
    if (&left.program() == &right.program()) {
        for (const OperationId operation : left.program().operations.ids()) {
            m_operations.left[operation] = m_operations.right[operation] = operation;
        }
    } else if (isEdited(left.program(), right.program())) {
        Carrier carrier(left.program(), right.program());
        for (const OperationId operation : left.program().operations.ids()) {
            pair(operation, carrier.carry(operation));
        }
    } else {
        // Where only data orders the operations, their names are a compiler's numbering.
        if (!left.program().hasControlFlow() &&
            left.program().format().id == right.program().format().id) {
            const Matching matching(left.program(), right.program());
            m_operations = {matching.inLater, matching.inEarlier};
        }
        pairOperations(left.program(), right.program());
    }
    pairCells(left, right);
}

void Pairing::pair(OperationId left, OperationId right) {
    if (right && !m_operations.left[left] && !m_operations.right[right]) {
        m_operations.left[left] = right;
        m_operations.right[right] = left;
    }
}

void Pairing::pairOperations(const Program& left, const Program& right) {
    // Within one format, an id that changed its name is most likely something else by now. A
    // trace's own graph, though, may name a module's operations either way.
    std::vector namings{Keys::Naming::Friendly};
    if (left.format().id != right.format().id) {
        namings.push_back(Keys::Naming::Ids);
    }
    for (const Keys::Naming naming : namings) {
        Keys leftKeys(left, naming);
        Keys rightKeys(right, naming);
        // Compilers renumber the entry function from one version to the next.
        Both<std::string> entry;
        if (left.entryFunction() && right.entryFunction()) {
            entry = {leftKeys.scopeOf(left.functions[left.entryFunction()].header),
                     rightKeys.scopeOf(right.functions[right.entryFunction()].header)};
        }
        const bool isRenamed = !scopesOf(right, rightKeys).contains(entry.left) &&
                               !scopesOf(left, leftKeys).contains(entry.right);
        for (const OperationId operation : left.operations.ids()) {
            const std::string& scope = leftKeys.scopeOf(operation);
            const OperationId other = rightKeys.find(
                isRenamed && scope == entry.left ? entry.right : scope, leftKeys.nameOf(operation));
            pair(operation, other);
        }
    }
}

void Pairing::pairCells(const History& left, const History& right) {
    Both<std::vector<CellSlot>> slots;
    for (const OperationId operation : left.program().operations.ids()) {
        if (!m_operations.left[operation] || left.cellsOf(operation).empty()) {
            continue;
        }
        listSlots(left, operation, slots.left);
        listSlots(right, m_operations.left[operation], slots.right);
        auto other = slots.right.begin();
        for (const CellSlot& slot : slots.left) {
            while (other != slots.right.end() && other->identity() < slot.identity()) {
                ++other;
            }
            if (other != slots.right.end() && other->identity() == slot.identity()) {
                m_cells.left[slot.cell] = other->cell;
                m_cells.right[other->cell] = slot.cell;
                ++other;
            }
        }
    }
}

} // namespace fixscope
