// From the statements of a function to operations, and what each argument refers to.

#include "core/formats/bril/function_builder.h"

#include "core/formats/bril/blocks.h"
#include "core/formats/bril/ssa.h"

#include <fmt/format.h>

namespace fixscope::bril {
namespace {

OperationKind kindFor(Opcode opcode) {
    switch (opcode) {
    case Opcode::Function:
        return OperationKind::Declaration;
    case Opcode::Parameter:
        return OperationKind::Parameter;
    case Opcode::Label:
        return OperationKind::Label;
    case Opcode::Phi:
    case Opcode::Merge:
        return OperationKind::Phi;
    case Opcode::Call:
        return OperationKind::Call;
    case Opcode::Unknown:
    case Opcode::Unassigned:
        return OperationKind::Opaque;
    default:
        return endsBlock(opcode) ? OperationKind::Terminator : OperationKind::Ordinary;
    }
}

} // namespace

class FunctionBuilder {
public:
    FunctionBuilder(Module& module, const FunctionSyntax& syntax,
                    std::vector<FunctionMention>& functionMentions)
        : m_module(module), m_statements(module.m_syntax.statements), m_syntax(syntax),
          m_functionMentions(functionMentions), m_firstVariable(module.m_variables.size()),
          m_firstBlock(module.blocks.size()), m_blocks(module.m_syntax, syntax) {}

    void build() {
        const Digraph graph = m_blocks.graph();
        addEdges(graph);
        listAccesses();
        m_form = buildSsa(graph, m_accesses, m_module.m_variables.size() - m_firstVariable);
        const OperationId header = addOperations();
        m_module.functions.add({header,
                                {header.value, m_module.operations.size()},
                                {m_firstBlock, m_module.blocks.size()},
                                {},
                                m_statements[m_syntax.head].name == "main"});
        for (const auto& [operand, source] : m_sourceOperands) {
            m_module.operandPool[operand] = m_operationOf[source];
        }
        for (const auto& [operand, target] : m_labelOperands) {
            m_module.operandPool[operand] = m_module.label(blockOf(target));
        }
    }

private:
    std::span<const Mention> mentions(StatementId statement) const {
        return m_module.m_syntax.mentions(m_statements[statement]);
    }
    BlockId blockOf(Vertex vertex) const { return BlockId(m_firstBlock + vertex.value - 1); }

    void addEdges(const Digraph& graph) {
        for (const Vertex from : m_blocks.vertices()) {
            const std::uint32_t firstEdge = m_module.edges.size();
            for (const Vertex to : graph.successors[from]) {
                m_module.edges.add({blockOf(from), blockOf(to)});
            }
            m_module.blocks.add({FunctionId(m_module.functions.size()),
                                 {},
                                 {firstEdge, m_module.edges.size()},
                                 {}});
        }
    }

    /// Variables are numbered from 0 in each function here, and through all of them in the module.
    VariableId inModule(VariableId variable) const {
        return VariableId(m_firstVariable + variable.value);
    }
    VariableId intern(std::unordered_map<std::string_view, VariableId>& known,
                      const Module::Variable& variable) {
        const auto [found, isNew] =
            known.try_emplace(variable.name, m_module.m_variables.size() - m_firstVariable);
        if (isNew) {
            m_module.m_variables.add(variable);
            m_module.m_variables.back().isAlsoLabel =
                !variable.shadowed && m_blocks.hasLabel(variable.name);
        }
        return found->second;
    }
    VariableId variableNamed(std::string_view name) { return intern(m_variables, {name}); }
    VariableId shadowNamed(std::string_view name) {
        return intern(m_shadows, {name, {}, inModule(variableNamed(name))});
    }

    void listAccesses() {
        for (const StatementId parameter : m_syntax.parameters) {
            const Statement& statement = m_statements[parameter];
            if (m_variables.contains(statement.name)) {
                throw InputError(statement.place,
                                 fmt::format("two parameters are named {}", statement.name));
            }
            m_accesses.add({Vertex(0), variableNamed(statement.name), true});
        }
        std::vector<Access> onEdges;
        for (const Vertex block : m_blocks.vertices()) {
            for (const StatementId id : m_blocks[block].instructions) {
                listAccessesOf(id, block, onEdges);
            }
        }
        // These happen at the end of their blocks, so they come last.
        m_nextEdgeAccess = SourceId(m_accesses.size());
        for (const Access& access : onEdges) {
            m_accesses.add(access);
        }
    }

    void listAccessesOf(StatementId id, Vertex block, std::vector<Access>& onEdges) {
        const Statement& statement = m_statements[id];
        const auto named = mentions(id);
        const std::vector<Vertex> labels = m_blocks.labelsIn(id);
        auto from = labels.begin();
        for (const Mention& mention : named.subspan(statement.opcode == Opcode::Set ? 1 : 0)) {
            if (mention.kind == Mention::Kind::Variable && m_blocks.readsOnEdges(id, block)) {
                onEdges.push_back({*from++, variableNamed(mention.name)});
            } else if (mention.kind == Mention::Kind::Variable) {
                m_accesses.add({block, variableNamed(mention.name)});
            }
        }
        if (statement.opcode == Opcode::Get) {
            m_accesses.add({block, shadowNamed(statement.name)});
        }
        if (statement.opcode == Opcode::Set) {
            m_accesses.add({block, shadowNamed(named.front().name), true});
        } else if (!statement.name.empty()) {
            m_accesses.add({block, variableNamed(statement.name), true});
        }
    }

    // The operations are added in the order of the accesses, and take them one by one.

    OperationId add(Opcode opcode, const Module::Origin& origin, BlockId block = {}) {
        m_module.m_origins.add(origin);
        const bool hasResult = origin.variable || opcode == Opcode::Label || !block;
        return m_module.operations.add({static_cast<std::uint32_t>(m_module.operandPool.size()),
                                        block, static_cast<std::uint16_t>(opcode), kindFor(opcode),
                                        hasResult});
    }
    std::size_t addOperand() {
        m_module.operandPool.emplace_back();
        return m_module.operandPool.size() - 1;
    }
    void addRead(SourceId& next) {
        const SourceId access(next.value++);
        if (const SourceId source = m_form.sources[access]) {
            m_sourceOperands.emplace_back(addOperand(), source);
        } else {
            m_module.operandPool[addOperand()] = m_unassigned[m_accesses[access].variable];
        }
    }
    void addWrite(OperationId operation) {
        const SourceId access(m_nextAccess.value++);
        const VariableId variable = m_accesses[access].variable;
        Module::Origin& origin = m_module.m_origins[operation];
        const OperationId previous = std::exchange(m_lastWrite[variable], operation);
        if (previous &&
            m_module.operations[previous].block == m_module.operations[operation].block) {
            origin.number = m_module.m_origins[previous].number + 1;
        }
        origin.variable = inModule(variable);
        m_module.operations[operation].hasResult = true;
        Module::Variable& written = m_module.m_variables[origin.variable];
        written.type = m_statements[origin.statement].type;
        const bool agrees = written.assignments++ == 0 || written.sharedType == written.type;
        written.sharedType = agrees ? written.type : "";
        m_operationOf[access] = operation;
    }

    OperationId addOperations() {
        m_operationOf = Table<SourceId, OperationId>(m_accesses.size() + m_form.merges.size());
        m_unassigned = m_lastWrite =
            Table<VariableId, OperationId>(m_module.m_variables.size() - m_firstVariable);
        const OperationId header = add(Opcode::Function, {m_syntax.head});
        for (const StatementId parameter : m_syntax.parameters) {
            addWrite(add(Opcode::Parameter, {parameter}));
        }
        for (const SourceId id : m_accesses.ids()) {
            const auto [block, variable, isWrite] = m_accesses[id];
            if (!isWrite && !m_form.sources[id] && !m_unassigned[variable]) {
                m_unassigned[variable] =
                    add(Opcode::Unassigned, {m_syntax.head, inModule(variable), 0, true});
            }
        }
        const Lists<Vertex, std::uint32_t> mergesIn(m_blocks.vertices().last, [&](auto list) {
            for (std::uint32_t merge = 0; merge < m_form.merges.size(); ++merge) {
                if (m_form.merges[merge].isUsed) {
                    list(m_form.merges[merge].block, merge);
                }
            }
        });
        for (const Vertex block : m_blocks.vertices()) {
            addBlock(block, mergesIn[block]);
        }
        return header;
    }

    void addBlock(Vertex vertex, std::span<const std::uint32_t> merges) {
        const Blocks::Extent& extent = m_blocks[vertex];
        const BlockId block = blockOf(vertex);
        if (!extent.isLabelled) {
            // The name that we invent must not be one of the file's own.
            std::string name;
            do {
                name = fmt::format("b{}", ++m_unlabelled);
            } while (m_blocks.hasLabel(name) || m_variables.contains(name));
        }
        const OperationId label =
            add(Opcode::Label, {extent.start, {}, extent.isLabelled ? 0 : m_unlabelled}, block);
        for (const std::uint32_t merge : merges) {
            m_operationOf[SourceId(m_accesses.size() + merge)] = addMerge(m_form.merges[merge]);
        }
        for (const StatementId instruction : extent.instructions) {
            addInstruction(instruction, vertex);
        }
        if (!m_blocks.hasTerminator(vertex)) {
            const bool isLast = vertex == m_blocks.vertices().back();
            const StatementId last = m_module.m_origins.back().statement;
            add(isLast ? Opcode::Ret : Opcode::Jmp, {last, {}, 0, true}, block);
            if (!isLast) {
                m_labelOperands.emplace_back(addOperand(), Vertex(vertex.value + 1));
            }
        }
        m_module.blocks[block].operations = {label.value, m_module.operations.size()};
    }

    OperationId addMerge(const Merge& merge) {
        const OperationId added =
            add(Opcode::Merge, {m_blocks[merge.block].start, inModule(merge.variable), 0, true},
                blockOf(merge.block));
        // No edge brings what the caller passed, so a merge with a parameter cannot be a phi.
        const bool isPhi = merge.inputs.empty() || merge.inputs.front().from != Vertex(0);
        m_module.operations[added].kind = isPhi ? OperationKind::Phi : OperationKind::Ordinary;
        for (const auto& [from, source] : merge.inputs) {
            m_sourceOperands.emplace_back(addOperand(), source);
            if (isPhi) {
                m_labelOperands.emplace_back(addOperand(), from);
            }
        }
        return added;
    }

    void addInstruction(StatementId id, Vertex block) {
        const Statement& statement = m_statements[id];
        const OperationId added = add(statement.opcode, {id}, blockOf(block));
        std::size_t reads = statement.opcode == Opcode::Get ? 1 : 0;
        for (const Mention& mention : mentions(id)) {
            reads += mention.kind == Mention::Kind::Variable ? 1 : 0;
            if (mention.kind == Mention::Kind::Function) {
                m_functionMentions.push_back({addOperand(), mention.name, statement.place});
            }
        }
        const bool isOnEdges = m_blocks.readsOnEdges(id, block);
        if (!isOnEdges) {
            for (reads -= statement.opcode == Opcode::Set ? 1 : 0; reads > 0; --reads) {
                addRead(m_nextAccess);
            }
            if (statement.opcode == Opcode::Phi) {
                m_module.operations[added].kind = OperationKind::Opaque;
            }
        }
        for (const Vertex target : m_blocks.labelsIn(id)) {
            if (isOnEdges) {
                addRead(m_nextEdgeAccess);
            }
            m_labelOperands.emplace_back(addOperand(), target);
        }
        if (statement.opcode == Opcode::Set || !statement.name.empty()) {
            addWrite(added);
        }
    }

    Module& m_module;
    const Table<StatementId, Statement>& m_statements;
    const FunctionSyntax& m_syntax;
    std::vector<FunctionMention>& m_functionMentions;
    std::uint32_t m_firstVariable;
    std::uint32_t m_firstBlock;

    Blocks m_blocks;
    std::unordered_map<std::string_view, VariableId> m_variables;
    std::unordered_map<std::string_view, VariableId> m_shadows;
    Table<SourceId, Access> m_accesses;
    SsaForm m_form;

    SourceId m_nextAccess{0};
    SourceId m_nextEdgeAccess;
    std::uint32_t m_unlabelled = 0;
    Table<SourceId, OperationId> m_operationOf;
    Table<VariableId, OperationId> m_unassigned;
    Table<VariableId, OperationId> m_lastWrite;
    /// Operands that are filled in once every operation has its place.
    std::vector<std::pair<std::size_t, SourceId>> m_sourceOperands;
    std::vector<std::pair<std::size_t, Vertex>> m_labelOperands;
};

void addFunction(Module& module, const FunctionSyntax& syntax,
                 std::vector<FunctionMention>& mentions) {
    FunctionBuilder(module, syntax, mentions).build();
}

} // namespace fixscope::bril
