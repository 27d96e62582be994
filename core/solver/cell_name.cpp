#include "core/solver/cell_name.h"

#include "core/ir/lookup.h"
#include "core/ir/source_names.h"
#include "core/support/error.h"

#include <algorithm>

namespace fixscope {

std::vector<std::size_t> partBoundaries(std::string_view text) {
    constexpr std::size_t mostTried = 16;
    std::vector<std::size_t> cuts{text.size()};
    while (cuts.size() < mostTried && cuts.back() > 1) {
        const std::size_t cut = text.find_last_of(" {[:.", cuts.back() - 1);
        if (cut == std::string_view::npos || cut == 0) {
            break;
        }
        cuts.push_back(cut);
    }
    return cuts;
}

std::string_view plainPart(std::string_view part) {
    part.remove_prefix(std::min(part.find_first_not_of(" :."), part.size()));
    return part == "{}" ? std::string_view() : part;
}

CellName CellName::parse(const Program& program, std::string_view text, FunctionId scope) {
    std::vector<OperationId> held = findMentions(program, text, scope);
    // An assignment that is no value, such as a store, shows in the reads that follow it.
    std::erase_if(held, [&](OperationId mention) {
        return !program.operations[mention].hasResult ||
               program.operations[mention].kind == OperationKind::Annotation;
    });
    if (!held.empty()) {
        return {held.front(), {}, held};
    }
    // Ids may hold the characters that begin a part, so only the program can tell where one ends.
    std::string complaint;
    for (const std::size_t cut : partBoundaries(text)) {
        try {
            return {findOperation(program, text.substr(0, cut), scope),
                    std::string(text.substr(cut))};
        } catch (const InputError& error) {
            if (complaint.empty() || text[cut] != '.') {
                complaint = error.what();
            }
        }
    }
    throw InputError(complaint);
}

bool CellName::names(const Trace& trace, CellId cell) const {
    const Anchor& anchor = trace.cells[cell].anchor;
    return (anchor.operation == operation || std::ranges::binary_search(held, anchor.operation)) &&
           !anchor.edge() && plainPart(trace.partOf(anchor)) == plainPart(part);
}

} // namespace fixscope
