#include "core/debug/search.h"

#include "core/debug/mentions.h"
#include "core/ir/lookup.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <algorithm>
#include <map>

namespace fixscope {
namespace {

using HitKind = SearchHit::Kind;

/// Where `part` starts in `text`, whatever the case of its ASCII letters.
std::size_t findIgnoringCase(std::string_view text, std::string_view part) {
    const auto lower = [](char byte) { return std::tolower(static_cast<unsigned char>(byte)); };
    const auto found = std::ranges::search(text, part, {}, lower, lower);
    return found.empty() ? std::string_view::npos
                         : static_cast<std::size_t>(found.begin() - text.begin());
}

/// The operation that stands for a line: what it comes to, or else its last instruction.
void addLines(const History& history, std::string_view query, std::string_view modulePath,
              std::vector<SearchHit>& hits) {
    const Program& program = history.program();
    query.remove_prefix(query.starts_with("line ") ? 5 : query.starts_with(':') ? 1 : 0);
    std::vector<std::string> places{std::string(query)};
    if (query.find(':') == std::string_view::npos) {
        places = program.sourceFiles();
        places.resize(std::min<std::size_t>(places.size(), 8));
        if (std::ranges::count(places, modulePath) == 0) {
            places.emplace_back(modulePath);
        }
        std::ranges::for_each(places, [&](std::string& place) { place.append(":").append(query); });
    }
    for (const std::string& place : places) {
        try {
            if (const std::vector<OperationId> operations = findLine(program, place, modulePath);
                !operations.empty()) {
                const std::vector<LineMention> mentions = mentionsIn(history, operations);
                const auto outcome =
                    std::ranges::find_if(mentions, [&](const LineMention& mention) {
                        return mention.isOutcome &&
                               std::ranges::binary_search(operations, mention.values.front());
                    });
                hits.push_back({HitKind::Line, outcome == mentions.end()
                                                   ? operations.back()
                                                   : outcome->values.front()});
            }
        } catch (const InputError&) {
            continue;
        }
    }
}

void addVariable(const History& history, std::string_view name, std::vector<SearchHit>& hits) {
    for (const Holding& holding :
         holdingsOf(history, findMentions(history.program(), name), history.trace().end())) {
        hits.push_back({HitKind::Variable, holding.operation, holding.cell});
    }
}

} // namespace

std::vector<SearchHit> searchModule(const History& history, std::string_view query, FunctionId near,
                                    std::string_view modulePath, const std::stop_token& stop) {
    const Program& program = history.program();
    std::vector<SearchHit> hits;
    addLines(history, query, modulePath, hits);
    if (query.find('/') == std::string_view::npos) {
        addVariable(history, query, hits);
    }
    const bool namesVariable = !hits.empty() && hits.back().kind == HitKind::Variable;
    const std::string_view bare = withoutSigil(query);
    std::map<std::string_view, std::size_t> scopeHits;
    for (const OperationId operation : program.operations.ids()) {
        const Operation& record = program.operations[operation];
        const FunctionId function = program.functionOf(operation);
        const bool isHeader = function && program.functions[function].header == operation;
        if (stop.stop_requested() || (!record.hasResult && !isHeader && program.hasControlFlow())) {
            continue;
        }
        const std::string name(withoutSigil(program.name(operation)));
        const std::size_t at = findIgnoringCase(name, bare);
        if (name == bare || withoutSigil(program.id(operation)) == bare) {
            // The variable's own row would be about its address.
            if (!namesVariable || record.kind != OperationKind::Variable) {
                hits.push_back({HitKind::WholeName, operation});
            }
        } else if (at != std::string_view::npos) {
            hits.push_back({at == 0 ? HitKind::NameStart : HitKind::InName, operation});
        } else if (bare.size() > 2 &&
                   findIgnoringCase(program.caption(operation), bare) != std::string_view::npos) {
            hits.push_back({HitKind::Shape, operation});
        }
        const std::string_view scope = program.nameScope(operation);
        if (const std::size_t inScope = findIgnoringCase(scope, bare);
            inScope != std::string_view::npos) {
            const auto [entry, isNew] = scopeHits.try_emplace(
                scope.substr(0, scope.find('/', inScope + bare.size())), hits.size());
            if (isNew) {
                hits.push_back({HitKind::Scope, operation, {}, entry->first});
            }
            ++hits[entry->second].count;
        }
    }
    std::ranges::stable_sort(hits, {}, [&](const SearchHit& hit) {
        const FunctionId function = program.functionOf(hit.operation);
        return std::pair(hit.kind,
                         !function ? 2
                         : function == near || program.functions[function].header == hit.operation
                             ? 0
                             : 1);
    });
    return hits;
}

} // namespace fixscope
