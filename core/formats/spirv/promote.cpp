#include "core/formats/spirv/promote.h"

#include "core/cfg/phi_placement.h"
#include "core/formats/spirv/decoder.h"
#include "core/formats/spirv/rewriting.h"
#include "core/ir/control_flow.h"

#include <algorithm>
#include <map>
#include <set>

namespace fixscope::spirv {
namespace {

class Promotion {
public:
    explicit Promotion(const Module& module)
        : m_module(module), m_nextId(module.words()[3]), m_isPromoted(module.operations.size()),
          m_values(module.operations.size(), 0), m_phisOf(module.blocks.size()) {}

    std::vector<Word> run() && {
        chooseVariables();
        for (const FunctionId function : m_module.functions.ids()) {
            if (!m_module.functions[function].blocks.empty()) {
                rename(function);
            }
        }
        markUsedPhis();
        return write();
    }

private:
    struct Phi {
        OperationId variable;
        /// Pairs of a value and a label.
        std::vector<Word> operands = {};
        bool isUsed = false;
    };

    Word resultOf(OperationId operation) const { return m_module.instruction(operation).result; }
    Word typeHeldBy(OperationId variable) const { return resultOf(m_module.contentType(variable)); }

    /// The variable that an operation loads or stores whole, if it is promoted.
    OperationId accessed(OperationId operation) const {
        const bool accesses = isIn(m_module.opcode(operation), spv::OpLoad, spv::OpStore);
        return accesses && m_isPromoted[m_module.operands(operation).front().value]
                   ? m_module.operands(operation).front()
                   : OperationId();
    }

    void chooseVariables() {
        for (const OperationId operation : m_module.operations.ids()) {
            const OperationId type = m_module.opcode(operation) == spv::OpVariable
                                         ? m_module.contentType(operation)
                                         : OperationId();
            m_isPromoted[operation.value] = type && m_module.operations[operation].block &&
                                            m_module.opcode(type) != spv::OpTypePointer;
            m_nextId = std::max(m_nextId, resultOf(operation) + 1);
        }
        for (const OperationId user : m_module.operations.ids()) {
            const auto [opcode, type, result, words] = m_module.instruction(user);
            const std::size_t maskAt = opcode == spv::OpLoad ? 1 : 2;
            const bool isPlain =
                isIn(opcode, spv::OpLoad, spv::OpStore) &&
                (words.size() <= maskAt || (words[maskAt] & spv::MemoryAccessVolatileMask) == 0);
            const auto operands = m_module.operands(user);
            for (const OperationId operand : operands.subspan(isPlain ? 1 : 0)) {
                if (m_module.operations[user].block &&
                    m_module.operations[user].kind != OperationKind::Annotation) {
                    m_isPromoted[operand.value] = false;
                }
                if (m_module.operations[user].kind == OperationKind::Opaque) {
                    m_kept.insert(operand);
                }
            }
        }
    }

    /// Goes down the dominator tree, keeping the value that each variable holds.
    void rename(FunctionId function) {
        const ControlFlow flow(m_module, function);
        const DominatorTree dominators(flow.graph());
        placePhis(flow, dominators);
        std::map<OperationId, std::vector<std::pair<Vertex, Word>>> held;
        const auto current = [&](OperationId variable, Vertex at) {
            auto& stack = held[variable];
            while (!stack.empty() && !dominators.dominates(stack.back().first, at)) {
                stack.pop_back();
            }
            return stack.empty() ? undefined(typeHeldBy(variable)) : stack.back().second;
        };
        const auto supplyPhis = [&](Vertex from, auto heldBy) {
            for (const Vertex to : flow.graph().successors[from]) {
                for (const Word id : m_phisOf[flow.block(to)]) {
                    Phi& phi = m_phis[id];
                    phi.operands.insert(
                        phi.operands.end(),
                        {heldBy(phi.variable), resultOf(m_module.label(flow.block(from)))});
                }
            }
        };
        for (const Vertex vertex : dominators.preorder()) {
            for (const Word id : m_phisOf[flow.block(vertex)]) {
                held[m_phis[id].variable].emplace_back(vertex, id);
            }
            for (const OperationId operation : m_module.blocks[flow.block(vertex)].operations) {
                const auto operands = m_module.operands(operation);
                if (const OperationId variable = accessed(operation);
                    variable && m_module.opcode(operation) == spv::OpLoad) {
                    m_values[operation] = current(variable, vertex);
                } else if (variable) {
                    held[variable].emplace_back(vertex, valueOf(operands[1]));
                } else if (m_isPromoted[operation.value] && !operands.empty()) {
                    held[operation].emplace_back(vertex, valueOf(operands[0]));
                }
            }
            supplyPhis(vertex, [&](OperationId variable) { return current(variable, vertex); });
        }
        for (const BlockId block : m_module.functions[function].blocks) {
            if (!flow.isReachable(block)) {
                supplyPhis(flow.vertex(block),
                           [&](OperationId variable) { return undefined(typeHeldBy(variable)); });
            }
        }
    }

    void placePhis(const ControlFlow& flow, const DominatorTree& dominators) {
        std::map<OperationId, std::vector<Vertex>> writers;
        for (const Vertex vertex : dominators.preorder()) {
            for (const OperationId operation : m_module.blocks[flow.block(vertex)].operations) {
                if (accessed(operation) && m_module.opcode(operation) == spv::OpStore) {
                    writers[accessed(operation)].push_back(vertex);
                }
            }
        }
        PhiPlacement placement(flow.graph(), dominators);
        for (auto& [variable, blocks] : writers) {
            for (const Vertex join : placement.place(std::move(blocks))) {
                m_phis[m_nextId] = {variable};
                m_phisOf[flow.block(join)].push_back(m_nextId++);
            }
        }
    }

    /// A load that is marked NonUniform stays as a copy, since the mark belongs to that use alone.
    bool isDropped(OperationId load) const {
        return load && m_values[load] != 0 &&
               !m_module.decoration(load, spv::DecorationNonUniform) && !m_kept.contains(load);
    }
    Word valueOf(OperationId operand) const {
        return isDropped(operand) ? m_values[operand] : resultOf(operand);
    }

    Word undefined(Word type) {
        Word& id = m_undefined[type];
        return id == 0 ? id = m_nextId++ : id;
    }

    void markUsedPhis() {
        std::vector<Word> pending(m_values.begin(), m_values.end());
        while (!pending.empty()) {
            const auto phi = m_phis.find(pending.back());
            pending.pop_back();
            if (phi != m_phis.end() && !std::exchange(phi->second.isUsed, true)) {
                pending.insert(pending.end(), phi->second.operands.begin(),
                               phi->second.operands.end());
            }
        }
    }

    std::vector<Word> write() {
        const Words all = m_module.words();
        std::vector<Word> words(all.begin(), all.begin() + headerWords);
        words[3] = m_nextId;
        Decoder decoder(m_module);
        for (std::size_t offset = headerWords, position = 0; offset < all.size();
             offset += all[offset] >> spv::WordCountShift) {
            const OperationId operation(position++);
            const auto [opcode, type, result, arguments] = m_module.instruction(operation);
            for (const auto& [heldType, id] : opcode == spv::OpFunction
                                                  ? std::exchange(m_undefined, {})
                                                  : std::map<Word, Word>()) {
                append(words, spv::OpUndef, {{heldType, id}});
            }
            if (isDropped(operation) ||
                (describes(opcode) && isDropped(m_module.definition(arguments[0])))) {
                continue;
            }
            if (m_values[operation] != 0) {
                append(words, spv::OpCopyObject, {{type, result, m_values[operation]}});
                continue;
            }
            const std::size_t start = words.size();
            append(words, opcode,
                   all.subspan(offset + 1, (all[offset] >> spv::WordCountShift) - 1));
            for (const Operand& operand : decoder.decode(operation)) {
                if (const OperationId used = m_module.definition(operand.words.front());
                    operand.shape == Shape::Id && isDropped(used)) {
                    words[start + static_cast<std::size_t>(operand.words.data() - &all[offset])] =
                        m_values[used];
                }
            }
            if (opcode == spv::OpLabel) {
                writePhis(words, m_module.operations[operation].block);
            }
        }
        return words;
    }

    void writePhis(std::vector<Word>& words, BlockId block) {
        for (const Word id : m_phisOf[block]) {
            if (Phi& phi = m_phis[id]; phi.isUsed) {
                phi.operands.insert(phi.operands.begin(), {typeHeldBy(phi.variable), id});
                append(words, spv::OpPhi, phi.operands);
            }
        }
    }

    const Module& m_module;
    Word m_nextId;
    std::vector<bool> m_isPromoted;
    /// For a load of a promoted variable, the id of what it reads.
    Table<OperationId, Word> m_values;
    /// By id.
    std::map<Word, Phi> m_phis;
    Table<BlockId, std::vector<Word>> m_phisOf;
    /// By type.
    std::map<Word, Word> m_undefined;
    /// The operands of instructions that we do not know, and so cannot change.
    std::set<OperationId> m_kept;
};

} // namespace

std::vector<Word> promoteVariables(const Module& module) {
    return Promotion(module).run();
}

} // namespace fixscope::spirv
