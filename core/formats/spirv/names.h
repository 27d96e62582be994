#pragma once

#include "core/formats/spirv/constants.h"

namespace fixscope::spirv {

/// What to call each result. In order of preference: its value if it is a constant, the name
/// that it was typed with, its OpName or debug name, a name made from what it is, and its number. A
/// name that two results in one scope would share gets the number too, as in `%param.31`.
class Names {
public:
    explicit Names(const Module& module);

    std::string of(OperationId operation) const;
    /// The name even of a constant.
    std::string identifier(OperationId operation) const;
    /// The bare name, which others may share. Empty if it has none.
    std::string inSource(OperationId operation) const;
    /// Empty if the member has no name.
    std::string_view member(Word type, Word member) const;

private:
    struct Name {
        std::string_view text;
        bool isShared = false;
    };

    void collect();
    void offer(Word id, std::string_view text);
    void collectDebugNames();
    void markShared();
    std::string describeType(const Instruction& type) const;

    const Module& m_module;
    Constants m_constants;
    Table<OperationId, Name> m_names;
    /// Holds the names that are not in the module. A map, because its entries never move.
    std::map<OperationId, std::string> m_invented;
    std::map<std::pair<Word, Word>, std::string_view> m_members;
};

} // namespace fixscope::spirv
