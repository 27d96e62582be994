#include "core/solver/cell_name.h"

#include "core/ir/lookup.h"
#include "core/support/error.h"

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
    return anchor.operation == operation && !anchor.edge() &&
           plainPart(trace.partOf(anchor)) == plainPart(part);
}

} // namespace fixscope
