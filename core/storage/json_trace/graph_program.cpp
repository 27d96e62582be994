#include "core/storage/json_trace/graph_program.h"

#include "core/support/error.h"
#include "core/support/text.h"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>

namespace fixscope {
namespace {

using ItemKind = GraphItem::Kind;

class GraphProgram final : public Program {
public:
    explicit GraphProgram(std::vector<GraphItem> items)
        : m_hasBlocks(std::ranges::count(items, ItemKind::Block, &GraphItem::kind) > 0) {
        for (GraphItem& item : items) {
            add(std::move(item));
        }
        closeFunction();
        linkPredecessors();
    }

    static constexpr FormatInfo formatInfo{"trace", "a trace's own graph"};
    const FormatInfo& format() const override { return formatInfo; }
    std::string id(OperationId operation) const override { return m_items[operation].name; }
    std::string name(OperationId operation) const override { return id(operation); }
    std::string mnemonic(OperationId operation) const override {
        return operations[operation].kind == OperationKind::Label ? "block" : "node";
    }
    std::string edgeLabel(EdgeId /*edge*/) const override { return {}; }
    bool hasControlFlow() const override { return m_hasBlocks; }
    bool isImplicit(OperationId operation) const override {
        return operations[operation].kind == OperationKind::Terminator &&
               operands(operation).empty();
    }

    std::vector<Token> tokens(OperationId operation, Verbosity /*verbosity*/) const override {
        const GraphItem& item = m_items[operation];
        const OperationKind kind = operations[operation].kind;
        std::vector<Token> line;
        if (kind == OperationKind::Terminator) {
            line.push_back({TokenKind::Opcode, operands(operation).empty() ? "exit" : "goto"});
        } else if (!item.name.empty() && !item.text.starts_with(item.name + ' ')) {
            line.push_back({TokenKind::Name, item.name, operation});
            const bool isBare = item.text.empty() && item.targets.empty();
            line.push_back({TokenKind::Faint, isBare && item.kind == ItemKind::Node ? "" : ":"});
        }
        if (!item.text.empty()) {
            line.push_back({TokenKind::Plain, (line.empty() ? "" : " ") + item.text});
            return line;
        }
        for (const OperationId operand : operands(operation)) {
            line.push_back({TokenKind::Plain, " "});
            line.push_back({TokenKind::Name, name(operand), operand});
        }
        return line;
    }

private:
    void add(GraphItem item) {
        if (item.kind == ItemKind::Function) {
            openFunction(std::move(item));
            return;
        }
        if (functions.empty()) {
            openFunction({ItemKind::Function, "main", {}, {}, item.line});
        }
        if (item.kind == ItemKind::Block) {
            openBlock(std::move(item));
            return;
        }
        if (functions.back().blocks.empty()) {
            if (m_hasBlocks) {
                throw InputError({item.line, 1}, "in a graph with blocks, a node must follow one");
            }
            openBlock({ItemKind::Block, {}, {}, {}, item.line});
        }
        append(std::move(item), OperationKind::Ordinary);
    }

    void openFunction(GraphItem item) {
        closeFunction();
        if (!m_functionNames.insert(item.name).second) {
            throw InputError({item.line, 1}, "there is already a function `" + item.name + '`');
        }
        functions.add({OperationId(operations.size()),
                       {operations.size(), operations.size()},
                       {blocks.size(), blocks.size()},
                       {},
                       functions.empty()});
        append(std::move(item), OperationKind::Declaration);
    }

    void openBlock(GraphItem item) {
        closeBlock();
        blocks.add({functions.ids().back(), {operations.size(), operations.size()}, {}, {}});
        ++functions.back().blocks.last;
        m_jump = {ItemKind::Node, {}, {}, std::exchange(item.targets, {}), item.line};
        append(std::move(item), OperationKind::Label);
    }

    void closeBlock() {
        if (m_hasBlocks && !functions.back().blocks.empty()) {
            append(std::move(m_jump), OperationKind::Terminator);
        }
    }

    void append(GraphItem item, OperationKind kind) {
        const bool isInBlock = kind != OperationKind::Declaration;
        const OperationId operation = operations.add(
            {0, isInBlock ? blocks.ids().back() : BlockId(), 0, kind, !item.name.empty()});
        if (isInBlock && !item.name.empty() &&
            !m_named.try_emplace(std::string(withoutSigil(item.name)), operation).second) {
            throw InputError({item.line, 1}, '`' + item.name + "` is declared twice");
        }
        m_items.add(std::move(item));
        ++functions.back().operations.last;
        if (isInBlock) {
            ++blocks.back().operations.last;
        }
    }

    /// A name may be used before it is declared, so operands and edges wait until now.
    void closeFunction() {
        if (functions.empty()) {
            return;
        }
        closeBlock();
        for (const OperationId operation : functions.back().operations) {
            operations[operation].firstOperand = static_cast<std::uint32_t>(operandPool.size());
            const bool jumps = operations[operation].kind == OperationKind::Terminator;
            const std::uint32_t firstEdge = edges.size();
            std::unordered_set<std::uint32_t> taken;
            for (const std::string& target : m_items[operation].targets) {
                const OperationId operand = resolve(target, jumps, m_items[operation].line);
                operandPool.push_back(operand);
                if (jumps && taken.insert(operand.value).second) {
                    edges.add({operations[operation].block, operations[operand].block});
                }
            }
            if (jumps) {
                blocks[operations[operation].block].successors = {firstEdge, edges.size()};
            }
        }
        m_named = {};
    }

    OperationId resolve(const std::string& name, bool isBlock, std::size_t line) const {
        const auto found = m_named.find(std::string(withoutSigil(name)));
        if (found == m_named.end() ||
            (operations[found->second].kind == OperationKind::Label) != isBlock) {
            throw InputError({line, 1}, std::string("this function has no ") +
                                            (isBlock ? "block `" : "node `") + name + '`');
        }
        return found->second;
    }

    bool m_hasBlocks;
    Table<OperationId, GraphItem> m_items;

    // The members below are needed only while the program is being built.
    std::unordered_set<std::string> m_functionNames;
    std::unordered_map<std::string, OperationId> m_named;
    GraphItem m_jump;
};

} // namespace

std::unique_ptr<Program> buildGraphProgram(std::vector<GraphItem> items) {
    auto program = std::make_unique<GraphProgram>(std::move(items));
    if (!program->entryFunction()) {
        throw InputError({1, 1}, "the trace neither names a `module` nor has a `block` or `node`");
    }
    return program;
}

} // namespace fixscope
