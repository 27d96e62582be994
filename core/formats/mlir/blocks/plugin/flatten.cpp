// The second pass that flattens a file: it gives the rows their operands and the blocks their
// edges.

#include "core/formats/mlir/blocks/plugin/layout.h"

#include <llvm/ADT/StringExtras.h>
#include <mlir/Interfaces/CallInterfaces.h>

namespace fixscope::mlir::blocks {
namespace {

/// Each result of an operation that folds has all of its operands, which must not go quadratic.
constexpr unsigned mostFoldedResults = 8;
/// Each case of a switch is labelled by trying it.
constexpr std::int64_t mostLabelledCases = 64;
constexpr std::size_t longestEdgeLabel = 24;

class Connector {
public:
    Connector(Parsed& parsed, Module& module)
        : m_parsed(parsed), m_module(module), m_layout(parsed, module),
          m_operands(module.rows.size()) {}

    void run() {
        for (const BlockId block : m_module.blocks.ids()) {
            addEdges(block);
        }
        makePhis();
        for (const OperationId row : m_module.rows.ids()) {
            connect(row);
        }
        for (const OperationId row : m_module.rows.ids()) {
            m_module.operations[row].firstOperand =
                static_cast<std::uint32_t>(m_module.operandPool.size());
            llvm::append_range(m_module.operandPool, m_operands[row]);
        }
        const auto invalid = llvm::count_if(m_layout.untrusted, [](::mlir::Operation* operation) {
            return operation->isRegistered() && operation->getParentOp()->isRegistered();
        });
        if (invalid != 0) {
            m_module.notes.push_back("MLIR's verifier rejects " + std::to_string(invalid) +
                                     " of the operations, so nothing is assumed of those");
        }
    }

private:
    OperationId labelOf(BlockId block) const { return m_module.blocks[block].operations.front(); }

    void addEdges(BlockId block) {
        const Layout::Exit& exit = m_layout.exits[block];
        const std::uint32_t first = m_module.edges.size();
        llvm::SmallDenseSet<std::uint32_t> reached;
        for (std::size_t at = 0; at < exit.jumps.size(); ++at) {
            const Jump& jump = exit.jumps[at];
            const BlockId to =
                exit.detours[at] ? exit.detours[at] : m_layout.blockOf.lookup(jump.target);
            if (!reached.insert(to.value).second) {
                continue;
            }
            m_module.edges.add({block, to});
            m_module.edgeLabels.add({});
            m_parsed.targets.add(jump.target);
            ++m_edgesInto[to.value];
            for (const auto& [input, operand] : jump.passed) {
                if (const OperationId value = m_layout.rowOf.lookup(operand->get())) {
                    m_operands[m_layout.rowOf.lookup(input)].append({value, labelOf(block)});
                }
            }
        }
        m_module.blocks[block].successors = {first, m_module.edges.size()};
        m_parsed.choices.add({});
    }

    /// An argument or a result is a phi if every edge into its block brings it a value.
    void makePhis() {
        for (const OperationId row : m_module.rows.ids()) {
            Operation& operation = m_module.operations[row];
            if (m_operands[row].empty() ||
                m_operands[row].size() != 2 * m_edgesInto[operation.block.value]) {
                m_operands[row].clear();
            } else {
                operation.kind = OperationKind::Phi;
            }
        }
        for (const Layout::Exit& exit : m_layout.exits) {
            for (const Jump& jump : exit.jumps) {
                for (const auto& [input, operand] : jump.passed) {
                    const bool isPhi = m_module.operations[m_layout.rowOf.lookup(input)].kind ==
                                       OperationKind::Phi;
                    m_isReadByPhis.try_emplace(operand, true).first->second &= isPhi;
                }
            }
        }
    }

    void addOperands(OperationId row, ::mlir::ValueRange values) {
        for (const ::mlir::Value value : values) {
            // Only an operation that holds functions has results without a row.
            if (const OperationId operand = m_layout.rowOf.lookup(value)) {
                m_operands[row].push_back(operand);
            } else {
                m_module.rows[row].nature = Folder::Nature::Unfoldable;
            }
        }
    }

    void connect(OperationId id) {
        Row& row = m_module.rows[id];
        const Operation& operation = m_module.operations[id];
        ::mlir::Operation* source = m_layout.sources[id];
        if (row.form == Row::Form::Argument && operation.kind == OperationKind::Opaque) {
            const auto argument = llvm::cast<::mlir::BlockArgument>(m_parsed.values[id]);
            if (!m_layout.untrusted.contains(argument.getOwner()->getParentOp())) {
                addOperands(id, describeCounter(argument, row));
            }
        } else if (operation.kind == OperationKind::Terminator) {
            connectExit(id, operation.block);
        } else if (source == nullptr || source->getNumRegions() != 0) {
            return;
        } else if (row.form != Row::Form::Result ||
                   (row.nature == Folder::Nature::Computed &&
                    source->getNumResults() <= mostFoldedResults)) {
            addOperands(id, source->getOperands());
        } else {
            row.nature =
                row.nature == Folder::Nature::Computed ? Folder::Nature::Unfoldable : row.nature;
        }
        if (row.form == Row::Form::Operation) {
            findMentions(id, *source);
        }
    }

    /// A terminator's operands are its condition if it has one, its labels, and then what else it
    /// reads.
    void connectExit(OperationId id, BlockId block) {
        const Layout::Exit& exit = m_layout.exits[block];
        llvm::SmallVector<::mlir::Value> read;
        unsigned position = 0;
        for (unsigned at = 0; exit.operation != nullptr && at < exit.operation->getNumOperands();
             ++at) {
            if (!m_isReadByPhis.lookup(&exit.operation->getOpOperand(at))) {
                read.push_back(exit.operation->getOperand(at));
                position = at;
            }
        }
        const IndexRange<EdgeId> successors = m_module.blocks[block].successors;
        if (exit.isTrusted && read.size() == 1 && successors.size() > 1) {
            m_parsed.choices[block] = {exit.operation, position};
            labelEdges(block, read.front().getType());
            addOperands(id, std::exchange(read, {}));
        }
        for (const EdgeId edge : successors) {
            m_operands[id].push_back(labelOf(m_module.edges[edge].to));
        }
        addOperands(id, read);
    }

    void labelEdges(BlockId block, ::mlir::Type type) {
        const auto label = [&](const llvm::APInt& value, const std::string& first,
                               const std::string& further) {
            if (const EdgeId edge =
                    m_parsed.edgeFor(m_module, block, ::mlir::IntegerAttr::get(type, value))) {
                std::string& text = m_module.edgeLabels[edge];
                text += text.empty() ? first : text.size() < longestEdgeLabel ? further : "";
            }
        };
        if (type.isSignlessInteger(1)) {
            label(llvm::APInt(1, 1), "true", "");
            label(llvm::APInt(1, 0), "false", "");
            return;
        }
        ::mlir::Operation& branch = *m_parsed.choices[block].branch;
        llvm::SmallVector<llvm::APInt> cases;
        if (const auto values = branch.getAttrOfType<::mlir::DenseIntElementsAttr>("case_values")) {
            llvm::append_range(cases, values);
        } else if (const auto numbers = branch.getAttrOfType<::mlir::DenseI64ArrayAttr>("cases")) {
            for (const std::int64_t number : numbers.asArrayRef()) {
                cases.emplace_back(64, number, true);
            }
        }
        if (cases.empty() || cases.size() > mostLabelledCases || widthOf(type) == 0) {
            return;
        }
        // The first successor or region of a switch is its default.
        const Target fallback =
            branch.getNumSuccessors() != 0 ? branch.getSuccessor(0) : &branch.getRegion(0).front();
        for (const EdgeId edge : m_module.blocks[block].successors) {
            m_module.edgeLabels[edge] = m_parsed.targets[edge] == fallback ? "default" : "";
        }
        for (const llvm::APInt& value : cases) {
            const std::string number = llvm::toString(value, 10, true);
            label(value.sextOrTrunc(widthOf(type)), "case " + number, ", " + number);
        }
    }

    void findMentions(OperationId id, ::mlir::Operation& source) {
        std::vector<OperationId>& mentions = m_module.rows[id].mentions;
        for (const ::mlir::Value value : source.getOperands()) {
            if (const OperationId row = m_layout.rowOf.lookup(value)) {
                mentions.push_back(row);
            }
        }
        for (::mlir::Block* successor : source.getSuccessors()) {
            mentions.push_back(labelOf(m_layout.blockOf.lookup(successor)));
        }
        auto call = m_module.operations[id].kind == OperationKind::Ordinary
                        ? llvm::dyn_cast<::mlir::CallOpInterface>(source)
                        : nullptr;
        const ::mlir::Attribute properties =
            source.isRegistered() ? nullptr : source.getPropertiesAsAttribute();
        for (::mlir::Attribute attributes :
             {properties, ::mlir::Attribute(source.getAttrDictionary())}) {
            if (attributes) {
                attributes.walk<::mlir::WalkOrder::PreOrder>([&](::mlir::SymbolRefAttr symbol) {
                    mention(id, symbol, call);
                    return ::mlir::WalkResult::skip();
                });
            }
        }
    }

    /// A function that is named other than by a plain call may be called with anything.
    void mention(OperationId id, ::mlir::SymbolRefAttr symbol, ::mlir::CallOpInterface call) {
        ::mlir::Operation* table = m_layout.sources[id]->getParentOp();
        while (table->getParentOp() != nullptr &&
               !m_layout.symbols.contains({table, symbol.getRootReference()})) {
            table = table->getParentOp();
        }
        ::mlir::Operation* target = m_layout.symbols.lookup({table, symbol.getRootReference()});
        for (const ::mlir::FlatSymbolRefAttr nested : symbol.getNestedReferences()) {
            target = m_layout.symbols.lookup({target, nested.getAttr()});
        }
        const FunctionId function = m_layout.functionOf.lookup(target);
        if (!function) {
            return;
        }
        const OperationId header = m_module.functions[function].header;
        m_module.rows[id].mentions.push_back(header);
        ::mlir::Region& body = target->getRegion(0);
        if (call && !m_layout.returnsUnknown.contains(target) &&
            call.getCallableForCallee() == ::mlir::CallInterfaceCallable(symbol) &&
            m_module.operations[id].kind != OperationKind::Call &&
            call.getArgOperands().size() == m_operands[id].size() &&
            (body.empty() ||
             llvm::equal(body.getArgumentTypes(), call.getArgOperands().getTypes()))) {
            m_module.operations[id].kind = OperationKind::Call;
            m_operands[id].insert(m_operands[id].begin(), header);
        } else {
            m_module.rows[header].isExported = true;
        }
    }

    Parsed& m_parsed;
    Module& m_module;
    Layout m_layout;
    Table<OperationId, llvm::SmallVector<OperationId, 3>> m_operands;
    llvm::DenseMap<std::uint32_t, std::size_t> m_edgesInto;
    /// For each operand that a jump passes on, whether it only ever goes to phis.
    llvm::DenseMap<::mlir::OpOperand*, bool> m_isReadByPhis;
};

} // namespace

void flatten(Parsed& parsed, Module& module) {
    Connector(parsed, module).run();
}

} // namespace fixscope::mlir::blocks
