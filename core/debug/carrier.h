#pragma once

#include "core/debug/keys.h"
#include "core/debug/source_lines.h"

#include <optional>

namespace fixscope {

/// Finds in one version of a module what stood in an earlier one. That goes by name, but a compiler
/// numbers its values afresh after every edit, so those go by their source lines. It works things
/// out as they are asked for, so only one thread may use it at a time.
class Carrier {
public:
    Carrier(const Program& from, const Program& to);

    /// None if nothing stands for it any more.
    OperationId carry(OperationId operation);
    /// A key whose line is gone is worded by that line. So it names nothing, until a later version
    /// has the line again.
    Key carry(const Key& key);
    /// The same for a pin, which is ID=VALUE.
    std::string carryPin(const std::string& pin);

private:
    /// A file, a line and a mnemonic. The main file has no name, since it may be saved as another.
    using Spot = std::tuple<std::string, std::uint32_t, std::string>;

    struct Version {
        explicit Version(const Program& program);

        Keys& keys();
        bool isNumbered(OperationId operation);
        Spot spotOf(OperationId operation) const;
        std::span<const std::string_view> linesOf(const std::string& file);
        const std::map<Spot, std::vector<OperationId>>& spots();
        /// Its position among the operations of its spot.
        std::size_t rankOf(OperationId operation);
        std::string wordsFor(OperationId operation);

        const Program& program;
        SourceLines lines;
        std::string mainFile;
        std::optional<Keys> knownKeys;
        std::map<Spot, std::vector<OperationId>> knownSpots;
    };

    std::uint32_t carryLine(const std::string& file, std::uint32_t line);
    OperationId carryNumbered(OperationId operation);
    OperationId findByWords(const Key& key);

    Version m_from;
    Version m_to;
    bool m_followsLines;
};

} // namespace fixscope
