#pragma once

// What a module records of the text that it was compiled from: in OpLine and OpSource, or in
// OpenCL.DebugInfo.100 or NonSemantic.Shader.DebugInfo.100.

#include "core/formats/spirv/module.h"

namespace fixscope::spirv {

/// A name in the source, and the variable, function or value that debug information gives it to.
struct DebugBinding {
    std::string_view name;
    OperationId value;
};

/// With no value, unless the operation is a debug instruction that binds a name.
DebugBinding debugBinding(const Module& module, OperationId operation);

class Sources {
public:
    explicit Sources(const Module& module);

    SourcePosition position(OperationId operation) const;
    std::string_view text(std::string_view file) const;
    std::vector<std::string> files() const;

private:
    struct File {
        std::string_view name;
        std::string text;
        /// The numbers of the lines that start a switch, once they have been looked for.
        std::optional<std::vector<std::uint32_t>> switchLines = {};
    };
    using PositionId = Index<struct SourcePositionTag>;

    void readTexts();
    void readPositions();
    void placeSwitch(OperationId operation);
    /// None unless the operation sets the position, or clears it.
    std::optional<SourcePosition> positionSetBy(OperationId operation) const;
    std::size_t addFile(std::string_view name);

    const Module& m_module;
    std::vector<File> m_files;
    std::unordered_map<std::string_view, std::size_t> m_fileNumbers;
    Table<PositionId, SourcePosition> m_positions;
    Table<OperationId, PositionId> m_positionOf;
};

} // namespace fixscope::spirv
