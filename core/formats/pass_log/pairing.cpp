#include "core/formats/pass_log/pairing.h"

#include "core/ir/matching.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <map>

namespace fixscope::pass_log {
namespace {

bool hasName(std::string_view id) {
    return id.find_first_not_of("%^#0123456789") != std::string_view::npos;
}

std::string literalsOf(const Program& program, OperationId operation) {
    std::string literals;
    for (const Token& token : program.tokens(operation, Verbosity::Full)) {
        literals += token.kind == TokenKind::Literal && !token.target ? token.text + ' ' : "";
    }
    return literals;
}

} // namespace

bool isInBody(const Program& program, OperationId operation) {
    const FunctionId function = program.functionOf(operation);
    return function && program.functions[function].header != operation &&
           !program.isImplicit(operation);
}

Pairs::Pairs(const Program& earlier, const Program& later)
    : inLater(earlier.operations.size()), inEarlier(later.operations.size()), m_earlier(earlier),
      m_later(later) {
    const auto pair = [&](OperationId old, OperationId now) {
        if (old && !inLater[old] && !inEarlier[now] &&
            isInBody(earlier, old) == isInBody(later, now)) {
            inLater[old] = now;
            inEarlier[now] = old;
        }
    };
    std::map<std::string, OperationId> named;
    for (const OperationId old : earlier.operations.ids()) {
        if (std::string id = earlier.id(old); hasName(id)) {
            named.emplace(std::move(id), old);
        }
    }
    for (const OperationId now : later.operations.ids()) {
        if (const auto found = named.find(later.id(now)); found != named.end()) {
            pair(found->second, now);
        }
    }
    const Matching matching(earlier, later);
    for (const OperationId now : later.operations.ids()) {
        pair(matching.inEarlier[now], now);
    }
}

std::string Pairs::changesOf(OperationId operation) const {
    const OperationId old = inEarlier[operation];
    const auto isSame = [&](OperationId was, OperationId is) {
        return isInBody(m_later, is) ? inEarlier[is] == was : m_earlier.id(was) == m_later.id(is);
    };
    std::vector<std::string_view> aspects;
    for (const auto& [differs, aspect] :
         {std::pair(m_earlier.mnemonic(old) != m_later.mnemonic(operation), "opcode"),
          {m_earlier.caption(old) != m_later.caption(operation), "type"},
          {!std::ranges::equal(m_earlier.operands(old), m_later.operands(operation), isSame),
           "operands"},
          {literalsOf(m_earlier, old) != literalsOf(m_later, operation), "value"}}) {
        if (differs) {
            aspects.emplace_back(aspect);
        }
    }
    return fmt::to_string(fmt::join(aspects, ", "));
}

} // namespace fixscope::pass_log
