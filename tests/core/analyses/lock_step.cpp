#include "tests/core/analyses/lock_step.h"

#include <algorithm>
#include <numeric>
#include <random>

namespace fixscope::test {
namespace {

/// What memory holds before it is written.
constexpr int garbage = 77;
constexpr std::size_t recordSize = 5;

struct Frame {
    OperationId next;
    /// The header and the iteration of each loop that is open.
    std::vector<std::pair<BlockId, std::uint32_t>> loops = {};
    std::map<OperationId, Integers> values = {};
    /// What the phis of the block just entered will take.
    std::map<OperationId, Integers> arriving = {};
};

struct Lane {
    /// Orders the lanes by how far they have come, given that blocks are in structured order.
    void findPosition(const Program& program) {
        position.clear();
        for (const Frame& frame : frames) {
            for (const auto& [header, iteration] : frame.loops) {
                position.insert(position.end(), {program.label(header).value, iteration});
            }
            position.push_back(frame.next.value);
        }
        // A lane that is back from a call waits for those that are still inside it.
        if (!frames.empty() && program.operations[frames.back().next].kind == OperationKind::Call &&
            !frames.back().arriving[frames.back().next].empty()) {
            position.push_back(OperationId::nowhere);
        }
    }

    std::vector<Frame> frames;
    std::vector<std::uint32_t> position;
    Integers memory;
    std::map<OperationId, Integers> globals;
    std::size_t output = 0;
};

class Machine {
public:
    Machine(const spirv::Module& module, std::uint32_t seed)
        : m_module(module), m_lanes(laneCount) {
        std::mt19937 random(seed);
        const auto small = [&] { return static_cast<int>(random() % 4); };
        const int uniform = small();
        int flat = 0;
        for (std::size_t number = 0; Lane & lane : m_lanes) {
            flat = number++ % quadSize == 0 ? small() : flat;
            const int own = small();
            for (const OperationId global : module.globals()) {
                declare(lane, global, module.decoration(global, spv::DecorationFlat) ? flat : own,
                        uniform);
            }
            lane.frames.push_back({module.functions[module.entryFunction()].header});
            lane.findPosition(module);
        }
    }

    Integers run(const std::function<void(OperationId, const Results&)>& observe) {
        for (auto together = furthestBehind(); !together.empty(); together = furthestBehind()) {
            const OperationId operation = m_lanes[together.front()].frames.back().next;
            Results results;
            for (const std::size_t lane : together) {
                results[lane] = evaluate(lane, together, operation);
            }
            for (const auto& [lane, result] : results) {
                advance(m_lanes[lane], operation, result);
                m_lanes[lane].findPosition(m_module);
            }
            observe(operation, results);
        }
        Integers outputs;
        for (const Lane& lane : m_lanes) {
            outputs.push_back(lane.memory[lane.output]);
        }
        return outputs;
    }

private:
    std::vector<std::size_t> furthestBehind() const {
        std::vector<std::size_t> together;
        for (std::size_t lane = 0; lane < laneCount; ++lane) {
            const auto& position = m_lanes[lane].position;
            if (position.empty()) {
                continue;
            }
            if (together.empty() || position == m_lanes[together.front()].position) {
                together.push_back(lane);
            } else if (position < m_lanes[together.front()].position) {
                together = {lane};
            }
        }
        return together;
    }

    std::size_t sizeOf(const spirv::Instruction& type) const {
        return type.opcode == spv::OpTypeStruct ? recordSize
               : type.opcode == spv::OpTypeArray
                   ? m_module.memberCount(m_module.definition(type.result))
                   : 1;
    }

    void declare(Lane& lane, OperationId global, int input, int uniform) const {
        const auto [opcode, type, result, words] = m_module.instruction(global);
        Integers& value = lane.globals[global];
        if (opcode == spv::OpConstant || opcode == spv::OpConstantTrue ||
            opcode == spv::OpConstantFalse) {
            value = {opcode == spv::OpConstant ? static_cast<int>(words[0])
                                               : static_cast<int>(opcode == spv::OpConstantTrue)};
        } else if (opcode == spv::OpConstantNull || opcode == spv::OpUndef) {
            value.assign(sizeOf(m_module.typeOf(global)), opcode == spv::OpUndef ? garbage : 0);
        } else if (opcode == spv::OpConstantComposite) {
            for (const OperationId member : m_module.operands(global)) {
                std::ranges::copy(lane.globals[member], std::back_inserter(value));
            }
        } else if (opcode == spv::OpVariable) {
            value = allocate(lane, global);
            if (words[0] == spv::StorageClassOutput) {
                lane.output = lane.memory.size() - 1;
            } else if (words[0] != spv::StorageClassPrivate) {
                lane.memory.back() = words[0] == spv::StorageClassInput ? input : uniform;
            }
        }
    }

    Integers allocate(Lane& lane, OperationId variable) const {
        const auto address = static_cast<int>(lane.memory.size());
        const auto initializer = m_module.operands(variable);
        const Integers content =
            initializer.empty()
                ? Integers(sizeOf(m_module.instruction(m_module.contentType(variable))), garbage)
                : lane.globals.at(initializer.front());
        std::ranges::copy(content, std::back_inserter(lane.memory));
        return {address};
    }

    const Integers& valueOf(const Lane& lane, OperationId operation) const {
        return (m_module.globals().contains(operation) ? lane.globals : lane.frames.back().values)
            .at(operation);
    }

    Integers evaluate(std::size_t number, const std::vector<std::size_t>& together,
                      OperationId operation) {
        Lane& lane = m_lanes[number];
        const auto operands = m_module.operands(operation);
        const auto operand = [&](std::size_t position) {
            return valueOf(lane, operands[position])[0];
        };
        switch (m_module.opcode(operation)) {
        case spv::OpVariable:
            return allocate(lane, operation);
        case spv::OpFunctionParameter:
        case spv::OpPhi:
            return lane.frames.back().arriving.at(operation);
        case spv::OpAccessChain:
            return {operand(0) + operand(1) + (operands.size() > 2 ? operand(2) : 0)};
        case spv::OpLoad: {
            const auto first = lane.memory.begin() + operand(0);
            return {first, first + static_cast<int>(sizeOf(m_module.typeOf(operation)))};
        }
        case spv::OpCompositeConstruct:
        case spv::OpCompositeExtract:
        case spv::OpCompositeInsert:
            return rearrange(lane, operation);
        case spv::OpIAdd:
            return {static_cast<int>(static_cast<unsigned>(operand(0)) +
                                     static_cast<unsigned>(operand(1)))};
        case spv::OpBitwiseAnd:
            return {operand(0) & operand(1)};
        case spv::OpSLessThan:
            return {operand(0) < operand(1) ? 1 : 0};
        case spv::OpGroupNonUniformIAdd:
        case spv::OpGroupNonUniformBroadcastFirst: {
            unsigned sum = 0;
            for (const std::size_t other : together) {
                if (other / subgroupSize == number / subgroupSize) {
                    sum += static_cast<unsigned>(valueOf(m_lanes[other], operands[1])[0]);
                    if (m_module.opcode(operation) == spv::OpGroupNonUniformBroadcastFirst) {
                        break;
                    }
                }
            }
            return {static_cast<int>(sum)};
        }
        case spv::OpFunctionCall:
            // A call is run twice: to enter the callee, and to take what that left here.
            return std::exchange(lane.frames.back().arriving[operation], {});
        default:
            return {};
        }
    }

    /// A record's array is its last member, so the indices add up to an offset.
    Integers rearrange(const Lane& lane, OperationId operation) const {
        const auto operands = m_module.operands(operation);
        const auto indices = m_module.instruction(operation).arguments.subspan(operands.size());
        const auto offset = static_cast<int>(std::accumulate(indices.begin(), indices.end(), 0U));
        Integers result;
        if (m_module.opcode(operation) == spv::OpCompositeInsert) {
            result = valueOf(lane, operands[1]);
            std::ranges::copy(valueOf(lane, operands[0]), result.begin() + offset);
            return result;
        }
        for (const OperationId operand : operands) {
            std::ranges::copy(valueOf(lane, operand), std::back_inserter(result));
        }
        result.erase(result.begin(), result.begin() + offset);
        result.resize(sizeOf(m_module.typeOf(operation)));
        return result;
    }

    void advance(Lane& lane, OperationId operation, const Integers& result) {
        const auto operands = m_module.operands(operation);
        const spirv::Word opcode = m_module.opcode(operation);
        if (opcode == spv::OpFunctionCall && result.empty()) {
            Frame callee{operands[0]};
            for (std::size_t argument = 1; argument < operands.size(); ++argument) {
                callee.arriving[OperationId(operands[0].value + argument)] =
                    valueOf(lane, operands[argument]);
            }
            lane.frames.push_back(std::move(callee));
        } else if (opcode == spv::OpReturnValue) {
            const Integers returned = valueOf(lane, operands[0]);
            lane.frames.pop_back();
            lane.frames.back().arriving[lane.frames.back().next] = returned;
        } else if (opcode == spv::OpReturn || opcode == spv::OpKill) {
            lane.frames.clear();
        } else if (m_module.operations[operation].kind == OperationKind::Terminator) {
            jump(lane, m_module.operations[operation].block, target(lane, operation));
        } else {
            if (opcode == spv::OpStore) {
                std::ranges::copy(valueOf(lane, operands[1]),
                                  lane.memory.begin() + valueOf(lane, operands[0])[0]);
            }
            lane.frames.back().values[operation] = result;
            lane.frames.back().next = OperationId(operation.value + 1);
        }
    }

    BlockId target(const Lane& lane, OperationId branch) const {
        const auto operands = m_module.operands(branch);
        std::size_t chosen = 0;
        if (operands.size() > 1) {
            const int selector = valueOf(lane, operands[0])[0];
            // A switch has the cases 1 and 2.
            chosen =
                m_module.opcode(branch) == spv::OpSwitch
                    ? (selector == 1 || selector == 2 ? static_cast<std::size_t>(selector) + 1 : 1)
                    : (selector != 0 ? 1 : 2);
        }
        return m_module.operations[operands[chosen]].block;
    }

    void jump(Lane& lane, BlockId from, BlockId to) const {
        Frame& frame = lane.frames.back();
        if (!frame.loops.empty() && m_module.blocks[frame.loops.back().first].merge == to) {
            frame.loops.pop_back();
        }
        for (const OperationId operation : m_module.blocks[to].operations) {
            const auto operands = m_module.operands(operation);
            if (m_module.opcode(operation) == spv::OpPhi) {
                const auto label = std::ranges::find(operands, m_module.label(from));
                frame.arriving[operation] = valueOf(lane, *std::prev(label));
            } else if (m_module.opcode(operation) == spv::OpLoopMerge && to <= from) {
                ++frame.loops.back().second;
            } else if (m_module.opcode(operation) == spv::OpLoopMerge) {
                frame.loops.emplace_back(to, 0);
            }
        }
        frame.next = m_module.label(to);
    }

    const spirv::Module& m_module;
    std::vector<Lane> m_lanes;
};

} // namespace

Integers runInLockStep(const spirv::Module& module, std::uint32_t inputSeed,
                       const std::function<void(OperationId, const Results&)>& observe) {
    return Machine(module, inputSeed).run(observe);
}

} // namespace fixscope::test
