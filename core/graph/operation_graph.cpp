// The graphs whose nodes are operations: data flow, and the order of side effects.

#include "core/graph/effect_chains.h"
#include "core/graph/graph_builder.h"
#include "core/graph/placement.h"
#include "core/ir/scope_titles.h"

#include <algorithm>
#include <deque>
#include <iterator>
#include <map>
#include <ranges>
#include <utility>

namespace fixscope {
namespace {

/// A function is drawn inside its first caller, and inside further ones until the copies hold
/// this many operations. Without a limit, nested calls would multiply.
constexpr std::size_t copiedOperations = 50'000;
/// A function with fewer operations needs no boxes round its blocks or name scopes.
constexpr std::uint32_t operationsShownFlat = 32;

/// The numbers of more operands than this would crowd each other.
constexpr std::size_t mostNumberedOperands = 6;

class OperationGraphBuilder {
public:
    OperationGraphBuilder(GraphBuilder& builder, const History& history,
                          const GraphOptions& options)
        : m_builder(builder), m_history(history), m_program(history.program()), m_options(options),
          m_nodes(m_program.operations.size()), m_isDrawn(m_program.functions.size()) {}

    void build() {
        // A function without effects would be an empty picture.
        m_showsEffectsAlone =
            m_options.kind == GraphKind::Order && !m_options.addsData &&
            std::ranges::any_of(m_program.functions[m_options.function].operations,
                                [&](OperationId operation) { return hasEffects(operation); });
        for (m_pending.emplace_back(m_options.function, Graph::root); !m_pending.empty();
             m_pending.pop_front()) {
            const auto [function, parent] = m_pending.front();
            const std::size_t absorbedBefore = m_builder.absorbed.size();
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
            for (const auto& [inner, node] :
                 std::span(m_builder.absorbed).subspan(absorbedBefore)) {
                if (!m_program.functions[function].operations.contains(inner)) {
                    addArcsInto(inner);
                }
            }
        }
        std::ranges::sort(m_builder.groups);
        m_builder.groups.erase(std::ranges::unique(m_builder.groups).begin(),
                               m_builder.groups.end());
    }

private:
    bool hasEffects(OperationId operation) const {
        const OperationKind kind = m_program.operations[operation].kind;
        return !m_history.cellsOf(operation).empty() && !staysAbsent(m_history, operation) &&
               kind != OperationKind::Label && kind != OperationKind::Parameter;
    }

    /// Addresses and jumps carry no data, and are plain from the text of what uses them.
    bool isShown(OperationId id) const {
        const Operation& operation = m_program.operations[id];
        if (m_showsEffectsAlone) {
            return hasEffects(id);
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
        const auto groups = addBlocks(m_builder, m_program, flow, parent, Node::Kind::Group);
        const auto operations = m_program.functions[function].operations;
        for (const OperationId operation : operations) {
            if (!isShown(operation)) {
                continue;
            }
            const BlockId block = m_program.operations[operation].block;
            const GraphBuilder::Entry& group =
                m_builder.entries[groups[block ? flow.vertex(block) : Vertex(0)]];
            const NodeId region = operations.size() > 2 * operationsShownFlat
                                      ? groups[block ? flow.vertex(block) : Vertex(0)]
                                      : group.node.parent;
            // Between its block's position and the next, in case the group is dissolved.
            const double within = 1.0 * (operation.value - operations.first) / operations.size();
            m_nodes[operation] =
                m_builder.add({Node::Kind::Operation, operation, region}, group.position + within);
        }
    }

    void addByScope(FunctionId function, NodeId parent) {
        const auto operations = m_program.functions[function].operations;
        std::vector<OperationId> shown;
        const std::map<OperationId, OperationId> plumbing =
            m_options.hidesPlumbing && m_options.focus.empty() &&
                    m_options.kind == GraphKind::DataFlow
                ? findPlumbing(m_history, function)
                : std::map<OperationId, OperationId>();
        std::ranges::copy_if(operations, std::back_inserter(shown), [&](OperationId operation) {
            return isShown(operation) && !plumbing.contains(operation);
        });
        // A frame round the whole picture, as a tf_executor.graph would be, tells nothing.
        if (const FunctionId region = shown.size() == 1 ? soleRegion(shown.front()) : FunctionId();
            region && parent == Graph::root && !isWrapping(region)) {
            m_pending.emplace_back(region, parent);
            return;
        }
        const bool isLarge = shown.size() > operationsShownFlat;
        const auto chains = isLarge && m_showsEffectsAlone ? addEffectChains(shown, parent)
                                                           : std::map<OperationId, NodeId>();
        const std::vector<Placement> placements =
            placeOperations(m_program, operations, m_options.kind);
        m_scopes.clear();
        for (const OperationId operation : shown) {
            const Placement& placement = placements[operation.value - operations.first];
            const auto chain = chains.find(operation);
            const NodeId region = chain != chains.end() ? chain->second
                                  : isLarge ? scopeRegion(placement.scope, operation, parent)
                                            : parent;
            m_nodes[operation] =
                m_builder.add({Node::Kind::Operation, operation, region}, placement.position);
            if (const FunctionId inside = soleRegion(operation); inside && isWrapping(inside)) {
                absorb(inside, m_nodes[operation]);
            } else {
                queueCallees(operation);
            }
        }
        for (const auto& [operation, standIn] : plumbing) {
            m_nodes[operation] = m_nodes[standIn];
            if (m_nodes[standIn]) {
                m_builder.absorbed.emplace_back(operation, m_nodes[standIn]);
            }
        }
    }

    /// Adds a group for each chain, and returns the group of each operation that is in one.
    std::map<OperationId, NodeId> addEffectChains(std::span<const OperationId> shown,
                                                  NodeId parent) {
        std::map<OperationId, NodeId> groups;
        for (const auto& [resource, members] : findEffectChains(m_history, shown)) {
            if (2 * members.size() <= shown.size()) {
                const NodeId group =
                    m_builder.add({Node::Kind::Group, members.front(), parent, resource});
                m_builder.entries[group].staysWhenSmall = true;
                for (const OperationId member : members) {
                    groups.emplace(member, group);
                }
            }
        }
        return groups;
    }

    FunctionId soleRegion(OperationId operation) const {
        const std::vector<FunctionId> callees = m_program.callees(operation);
        return callees.size() == 1 && m_program.functions[callees.front()].owner ? callees.front()
                                                                                 : FunctionId();
    }

    /// Whether a region only wraps one operation, which its owner's line already shows.
    bool isWrapping(FunctionId region) const {
        return m_program.isImplicit(m_program.functions[region].header);
    }

    /// Lets the owner's node stand for all that is in such a region.
    void absorb(FunctionId region, NodeId node) {
        for (const OperationId inner : m_program.functions[region].operations) {
            m_nodes[inner] = node;
            m_builder.absorbed.emplace_back(inner, node);
            queueCallees(inner);
        }
    }

    NodeId scopeRegion(std::string_view scope, OperationId first, NodeId region) {
        if (const auto known = m_scopes.find(scope); known != m_scopes.end()) {
            return known->second;
        }
        std::size_t start = 0;
        for (std::uint32_t depth = 0; start < scope.size() && depth < GraphBuilder::deepestRegion;
             ++depth) {
            const std::size_t end = std::min(scope.find('/', start), scope.size());
            NodeId& inner = m_scopes[scope.substr(0, end)];
            if (!inner) {
                const std::string_view name = scope.substr(start, end - start);
                const auto* titles = m_program.as<ScopeTitles>();
                inner = m_builder.add(
                    {Node::Kind::Group, first, region,
                     titles == nullptr ? std::string(name) : titles->levelTitle(name)});
            }
            region = inner;
            start = end + 1;
        }
        return region;
    }

    void queueCallees(OperationId operation) {
        const NodeId caller = m_nodes[operation];
        const std::vector<FunctionId> callees = m_program.callees(operation);
        if (m_builder.entries[caller].depth > GraphBuilder::deepestRegion) {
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
                    : m_builder.add({Node::Kind::Function, function.header, caller}, position++));
        }
    }

    bool orderMatters(OperationId operation) const {
        const OperationKind kind = m_program.operations[operation].kind;
        return m_options.kind == GraphKind::DataFlow && m_program.operands(operation).size() > 1 &&
               m_program.operands(operation).size() <= mostNumberedOperands &&
               kind != OperationKind::Phi && kind != OperationKind::Terminator &&
               !m_program.isCommutative(operation);
    }

    void addArcsInto(OperationId operation) {
        // Among absorbed operations there is nothing to draw, but one may depend on itself.
        const auto leadsHere = [&](OperationId source) {
            return m_nodes[source] &&
                   (source == operation || m_nodes[source] != m_nodes[operation]);
        };
        if (m_options.kind == GraphKind::DataFlow || m_options.addsData) {
            const auto operands = m_program.operands(operation);
            const bool isNumbered = orderMatters(operation);
            for (std::size_t number = 0; number < operands.size(); ++number) {
                if (leadsHere(operands[number])) {
                    m_builder.arcs.push_back(
                        {m_nodes[operands[number]],
                         m_nodes[operation],
                         {},
                         isNumbered ? m_builder.intern(std::to_string(number)) : 0});
                }
            }
        }
        if (m_options.kind != GraphKind::Order) {
            return;
        }
        const std::vector<Link> links = finalLinks(m_history, operation);
        // That all comes before the end goes without saying, and so many arcs would pull apart
        // what belongs together. A filter brings them back.
        if (m_program.operations[operation].kind == OperationKind::Terminator &&
            links.size() > operationsShownFlat && m_options.group.empty() &&
            m_options.focus.empty()) {
            for (const Link& link : links) {
                m_builder.groups.push_back(m_builder.intern(link.group));
            }
            return;
        }
        for (const Link& link : links) {
            if (leadsHere(link.operation)) {
                m_builder.groups.push_back(m_builder.intern(link.group));
                m_builder.arcs.push_back({m_nodes[link.operation],
                                          m_nodes[operation],
                                          {},
                                          m_builder.intern(link.label),
                                          m_builder.groups.back()});
            }
        }
    }

    GraphBuilder& m_builder;
    const History& m_history;
    const Program& m_program;
    const GraphOptions& m_options;
    /// Each operation's node in the copy of its function that was added last.
    Table<OperationId, NodeId> m_nodes;
    Table<FunctionId, std::uint8_t> m_isDrawn;
    std::size_t m_copied = 0;
    bool m_showsEffectsAlone = false;
    std::deque<std::pair<FunctionId, NodeId>> m_pending;
    std::map<std::string_view, NodeId> m_scopes;
};

} // namespace

void addOperationGraph(GraphBuilder& builder, const History& history, const GraphOptions& options) {
    OperationGraphBuilder(builder, history, options).build();
}

} // namespace fixscope
