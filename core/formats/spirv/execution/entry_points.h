#pragma once

#include "core/formats/spirv/module.h"

#include <algorithm>
#include <array>

namespace fixscope::spirv {

/// What a module's entry points declare. A function may serve several of them, so a promise counts
/// only if they all make it.
class EntryPoints {
public:
    struct Entry {
        Word stage = 0;
        OperationId function;
        std::string_view name;
        Words interface;
        std::vector<Word> modes = {};
        /// Each is 0 where it is not known, or a specialization constant may change it.
        std::array<Word, 3> workgroupSize = {};

        bool hasWorkgroups() const;
    };

    explicit EntryPoints(const Module& module);

    /// These are false where there is no entry point.
    bool all(auto holds) const { return !entries.empty() && std::ranges::all_of(entries, holds); }
    bool isOnly(Word stage) const {
        return all([&](const Entry& entry) { return entry.stage == stage; });
    }
    bool allHave(Word mode) const {
        return all([&](const Entry& entry) { return std::ranges::count(entry.modes, mode) != 0; });
    }
    /// Whether a workgroup is one invocation wide along an axis.
    bool isFlat(std::size_t axis) const {
        return axis < 3 && all([&](const Entry& entry) { return entry.workgroupSize[axis] == 1; });
    }

    std::vector<Entry> entries;
    /// Each variable of an interface with the stage that it is listed for, sorted.
    std::vector<std::pair<OperationId, Word>> stages;
    bool hasWorkgroups = false;
    bool isKernel = false;
    /// The source is HLSL or Slang.
    bool isHlsl = false;
};

} // namespace fixscope::spirv
