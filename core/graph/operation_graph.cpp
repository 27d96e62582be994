// The graphs whose nodes are operations: data flow, and the order of side effects.

#include "core/graph/builders.h"

#include <algorithm>
#include <deque>
#include <ranges>

namespace fixscope {
namespace {

/// A function is drawn inside its first caller, and inside further ones until the copies hold
/// this many operations. Without a limit, nested calls would multiply.
constexpr std::size_t copiedOperations = 50'000;
/// A function with fewer operations needs no boxes round its blocks or name scopes.
constexpr std::uint32_t operationsShownFlat = 32;

class OperationGraphBuilder {
public:
    OperationGraphBuilder(Draft& draft, const History& history, const GraphOptions& options)
        : m_draft(draft), m_history(history), m_program(history.program()), m_options(options),
          m_nodes(m_program.operations.size()), m_isDrawn(m_program.functions.size()) {}

    void build() {
        for (m_pending.emplace_back(m_options.function, Graph::root); !m_pending.empty();
             m_pending.pop_front()) {
            const auto [function, parent] = m_pending.front();
            if (m_program.hasControlFlow()) {
                addByBlock(function, parent);
            } else {
                addByScope(function, parent);
            }
            for (const OperationId operation : m_program.functions[function].operations) {
                if (m_nodes[operation]) {
                    addArcsInto(operation);
                }
            }
        }
        std::ranges::sort(m_draft.groups);
        m_draft.groups.erase(std::ranges::unique(m_draft.groups).begin(), m_draft.groups.end());
    }

private:
    /// Addresses and jumps carry no data, and are plain from the text of what uses them.
    bool isShown(OperationId id) const {
        const Operation& operation = m_program.operations[id];
        if (m_options.kind == GraphKind::Order && !m_options.addsData) {
            return !m_history.cellsOf(id).empty() && !staysAbsent(m_history, id) &&
                   operation.kind != OperationKind::Label &&
                   operation.kind != OperationKind::Parameter;
        }
        if (m_program.isImplicit(id) && operation.kind != OperationKind::Phi) {
            return false;
        }
        switch (operation.kind) {
        case OperationKind::Declaration:
        case OperationKind::Annotation:
        case OperationKind::Label:
        case OperationKind::Variable:
            return false;
        case OperationKind::Terminator:
            return std::ranges::any_of(m_program.operands(id), [&](OperationId operand) {
                return m_program.operations[operand].kind != OperationKind::Label;
            });
        default:
            return true;
        }
    }

    void addByBlock(FunctionId function, NodeId parent) {
        const ControlFlow flow(m_program, function);
        const auto groups = addBlocks(m_draft, m_program, flow, parent, Node::Kind::Group);
        const auto operations = m_program.functions[function].operations;
        for (const OperationId operation : operations) {
            if (!isShown(operation)) {
                continue;
            }
            const BlockId block = m_program.operations[operation].block;
            const Draft::Entry& group =
                m_draft.entries[groups[block ? flow.vertex(block) : Vertex(0)]];
            const NodeId region = operations.size() > 2 * operationsShownFlat
                                      ? groups[block ? flow.vertex(block) : Vertex(0)]
                                      : group.node.parent;
            // Between its block's position and the next, in case the group is dissolved.
            const double within = 1.0 * (operation.value - operations.first) / operations.size();
            m_nodes[operation] =
                m_draft.add({Node::Kind::Operation, operation, region}, group.position + within);
        }
    }

    /// Where each operation of a flat function belongs: at its own place or, for a parameter, a
    /// constant or anything else that no author placed, with the first operation that needs it.
    struct Placing {
        std::string_view scope;
        double position = 0;
        bool isSource = true;
        bool isScoped = false;
    };

    std::vector<Placing> place(IndexRange<OperationId> operations) const {
        std::vector<Placing> placings;
        const auto placingOf = [&](OperationId operation) -> Placing& {
            return placings[operation.value - operations.first];
        };
        for (const OperationId operation : operations) {
            Placing placing{m_program.nameScope(operation), 1.0 * operation.value};
            const auto operands = m_program.operands(operation);
            placing.isSource = operands.empty();
            placing.isScoped = !placing.scope.empty() && !placing.isSource;
            if (placing.scope.empty() && operands.size() == 1 && operands[0] < operation &&
                operations.contains(operands[0])) {
                placing.scope = placingOf(operands[0]).scope;
            }
            placings.push_back(placing);
        }
        for (std::uint32_t offset = operations.size(); offset-- > 0;) {
            const Placing user = placings[offset];
            for (const OperationId operand : m_program.operands(operations[offset])) {
                if (!operations.contains(operand) || placingOf(operand).isScoped) {
                    continue;
                }
                Placing& placing = placingOf(operand);
                placing.scope =
                    user.scope.empty() && !placing.isSource ? placing.scope : user.scope;
                if (placing.isSource && m_options.kind == GraphKind::DataFlow) {
                    placing.position = user.position - 0.5;
                }
            }
        }
        return placings;
    }

    void addByScope(FunctionId function, NodeId parent) {
        const auto operations = m_program.functions[function].operations;
        const std::vector<Placing> placings = place(operations);
        m_scopes.clear();
        for (const OperationId operation : operations) {
            if (isShown(operation)) {
                const Placing& placing = placings[operation.value - operations.first];
                const NodeId region = operations.size() > operationsShownFlat
                                          ? scopeRegion(placing.scope, operation, parent)
                                          : parent;
                m_nodes[operation] =
                    m_draft.add({Node::Kind::Operation, operation, region}, placing.position);
                queueCallees(operation);
            }
        }
    }

    NodeId scopeRegion(std::string_view scope, OperationId first, NodeId region) {
        if (const auto known = m_scopes.find(scope); known != m_scopes.end()) {
            return known->second;
        }
        std::size_t start = 0;
        for (std::uint32_t depth = 0; start < scope.size() && depth < Draft::deepestRegion;
             ++depth) {
            const std::size_t end = std::min(scope.find('/', start), scope.size());
            NodeId& inner = m_scopes[scope.substr(0, end)];
            if (!inner) {
                inner = m_draft.add({Node::Kind::Group, first, region,
                                     std::string(scope.substr(start, end - start))});
            }
            region = inner;
            start = end + 1;
        }
        return region;
    }

    void queueCallees(OperationId operation) {
        const NodeId caller = m_nodes[operation];
        const std::vector<FunctionId> callees = m_program.callees(operation);
        if (m_draft.entries[caller].depth > Draft::deepestRegion) {
            return;
        }
        for (double position = 0; const FunctionId callee : callees) {
            const Function& function = m_program.functions[callee];
            const std::size_t size = function.operations.size();
            if (function.blocks.empty() || callee == m_options.function ||
                (m_isDrawn[callee] != 0 && m_copied + size > copiedOperations)) {
                continue;
            }
            m_copied += std::exchange(m_isDrawn[callee], 1) * size;
            m_pending.emplace_back(
                callee,
                callees.size() == 1
                    ? caller
                    : m_draft.add({Node::Kind::Function, function.header, caller}, position++));
        }
    }

    void addArcsInto(OperationId operation) {
        if (m_options.kind == GraphKind::DataFlow || m_options.addsData) {
            for (const OperationId operand : m_program.operands(operation)) {
                if (m_nodes[operand]) {
                    m_draft.arcs.push_back({m_nodes[operand], m_nodes[operation]});
                }
            }
        }
        if (m_options.kind != GraphKind::Order) {
            return;
        }
        const Trace& trace = m_history.trace();
        const Domain* domain = trace.domains.front().get();
        for (const CellId cell : m_history.cellsOf(operation)) {
            if (trace.cells[cell].domain != domain) {
                continue;
            }
            for (const Link& link : domain->links(trace.finalValues[cell])) {
                if (m_nodes[link.operation]) {
                    m_draft.groups.push_back(m_draft.word(link.group));
                    m_draft.arcs.push_back({m_nodes[link.operation],
                                            m_nodes[operation],
                                            {},
                                            m_draft.word(link.label),
                                            m_draft.groups.back()});
                }
            }
        }
    }

    Draft& m_draft;
    const History& m_history;
    const Program& m_program;
    const GraphOptions& m_options;
    /// Each operation's node in the copy of its function that was added last.
    Table<OperationId, NodeId> m_nodes;
    Table<FunctionId, std::uint8_t> m_isDrawn;
    std::size_t m_copied = 0;
    std::deque<std::pair<FunctionId, NodeId>> m_pending;
    std::map<std::string_view, NodeId> m_scopes;
};

} // namespace

void addOperationGraph(Draft& draft, const History& history, const GraphOptions& options) {
    OperationGraphBuilder(draft, history, options).build();
}

} // namespace fixscope
