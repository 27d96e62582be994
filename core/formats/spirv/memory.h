#pragma once

// How SPIR-V's operations reach memory.

#include "core/formats/spirv/module.h"

namespace fixscope::spirv {

/// Whether the result comes from the memory or the image that the first operand names.
bool isRead(Word opcode);
bool isAtomic(Word opcode);
/// Whether the result points into whatever the first operand points to.
bool derivesPointer(Word opcode);

/// None for what is not a pointer.
std::optional<Word> storageClassOf(const Module& module, OperationId pointer);

/// Whether a type is that of a texture, a sampler or an acceleration structure.
bool isHandle(const Module& module, OperationId type);

/// The members that a pointer goes through.
struct PointerPath {
    struct Step {
        /// The composite that is indexed.
        OperationId type;
        OperationId index;
        std::optional<std::uint32_t> member;
    };

    PointerPath(const Module& module, OperationId pointer);
    /// As it would be written in the source: `lights[…].color`.
    std::string text(const Module& module) const;

    /// The operands of a decoration on the variable, or on a member that the path goes through.
    std::optional<Words> decoration(const Module& module, Word decoration) const;

    OperationId base;
    std::vector<Step> steps;
    /// What is pointed to, if that is known.
    OperationId type;
};

/// Finds where pointers start, following each chain of derived pointers only once.
class PointerBases {
public:
    explicit PointerBases(const Module& module)
        : m_module(module), m_bases(module.operations.size()) {}

    /// The operation at the start of the chain: an OpVariable, if it is known what is pointed to.
    OperationId of(OperationId pointer);

private:
    const Module& m_module;
    Table<OperationId, OperationId> m_bases;
    std::vector<OperationId> m_chain;
};

} // namespace fixscope::spirv
