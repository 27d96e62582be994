#include "core/debug/carrier.h"

#include "core/solver/pins.h"
#include "core/support/error.h"
#include "core/support/text.h"

#include <algorithm>
#include <ranges>

namespace fixscope {
namespace {

constexpr std::string_view beforeLine = " in `";
constexpr std::size_t longestQuotedLine = 200;

} // namespace

Carrier::Version::Version(const Program& program) : program(program), lines(program) {
    if (holdsSource(program)) {
        mainFile = program.sourceFiles().front();
    }
}

Keys& Carrier::Version::keys() {
    return knownKeys ? *knownKeys : knownKeys.emplace(program);
}

bool Carrier::Version::isNumbered(OperationId operation) {
    const Operation& record = program.operations[operation];
    if (!record.block || lines.of(operation).empty()) {
        return false;
    }
    if (!record.hasResult) {
        return true;
    }
    // A name that several values share ends in the number too.
    const std::string id(withoutSigil(program.id(operation)));
    return id.find_first_not_of("0123456789") == std::string::npos &&
           program.name(operation).ends_with(id);
}

Carrier::Spot Carrier::Version::spotOf(OperationId operation) const {
    const SourcePosition position = program.source(operation);
    return {position.file == mainFile ? "" : std::string(position.file), position.line,
            program.mnemonic(operation)};
}

std::span<const std::string_view> Carrier::Version::linesOf(const std::string& file) {
    return lines.of(file.empty() ? mainFile : file);
}

const std::map<Carrier::Spot, std::vector<OperationId>>& Carrier::Version::spots() {
    if (knownSpots.empty()) {
        for (const OperationId operation : program.operations.ids()) {
            if (isNumbered(operation)) {
                knownSpots[spotOf(operation)].push_back(operation);
            }
        }
    }
    return knownSpots;
}

std::size_t Carrier::Version::rankOf(OperationId operation) {
    const std::vector<OperationId>& peers = spots().at(spotOf(operation));
    return static_cast<std::size_t>(std::ranges::lower_bound(peers, operation) - peers.begin());
}

std::string Carrier::Version::wordsFor(OperationId operation) {
    const std::size_t rank = rankOf(operation);
    return program.mnemonic(operation) + (rank == 0 ? "" : " #" + std::to_string(rank + 1)) +
           std::string(beforeLine) + oneLine(lines.of(operation), longestQuotedLine) + '`';
}

Carrier::Carrier(const Program& from, const Program& to)
    : m_from(from), m_to(to), m_followsLines(&from != &to && holdsSource(from) && holdsSource(to)) {
}

/// Lines before and after all that was edited keep their order. One between is known by its text
/// or, if no line came or went, by its number. Gives 0 for a line that is gone.
std::uint32_t Carrier::carryLine(const std::string& file, std::uint32_t line) {
    auto before = m_from.linesOf(file);
    auto after = m_to.linesOf(file);
    const auto head =
        static_cast<std::size_t>(std::ranges::mismatch(before, after).in1 - before.begin());
    if (line <= head) {
        return line;
    }
    before = before.subspan(head);
    after = after.subspan(head);
    const auto tail = static_cast<std::size_t>(
        std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first -
        before.rbegin());
    before = before.first(before.size() - tail);
    after = after.first(after.size() - tail);
    if (line > head + before.size()) {
        return static_cast<std::uint32_t>(line + after.size() - before.size());
    }
    const std::string_view text = before[line - head - 1];
    if (std::ranges::count(before, text) == 1 && std::ranges::count(after, text) == 1) {
        const auto position =
            static_cast<std::size_t>(std::ranges::find(after, text) - after.begin());
        return static_cast<std::uint32_t>(head + position + 1);
    }
    const bool isInPlace =
        before.size() == after.size() && (before.size() == 1 || after[line - head - 1] == text);
    return isInPlace ? line : 0;
}

OperationId Carrier::carryNumbered(OperationId operation) {
    const Spot spot = m_from.spotOf(operation);
    const auto& [file, line, mnemonic] = spot;
    const auto found = m_to.spots().find({file, carryLine(file, line), mnemonic});
    const bool isAlike =
        found != m_to.spots().end() && found->second.size() == m_from.spots().at(spot).size();
    return isAlike ? found->second[m_from.rankOf(operation)] : OperationId();
}

OperationId Carrier::findByWords(const Key& key) {
    std::vector<OperationId> found;
    for (const auto& [spot, operations] : m_to.spots()) {
        if (key.name.starts_with(std::get<2>(spot))) {
            std::ranges::copy_if(operations, std::back_inserter(found), [&](OperationId operation) {
                return m_to.wordsFor(operation) == key.name &&
                       m_to.keys().scopeOf(operation) == key.scope;
            });
        }
    }
    return found.size() == 1 ? found.front() : OperationId();
}

OperationId Carrier::carry(OperationId operation) {
    if (!operation || &m_from.program == &m_to.program) {
        return operation;
    }
    if (m_followsLines && m_from.isNumbered(operation)) {
        return carryNumbered(operation);
    }
    const Key key = m_from.keys().of(operation);
    return m_to.keys().find(key.scope, key.name);
}

Key Carrier::carry(const Key& key) {
    if (!m_followsLines) {
        return key;
    }
    const OperationId old = m_from.keys().find(key.scope, key.name);
    if (old ? !m_from.isNumbered(old) : key.name.find(beforeLine) == std::string::npos) {
        return key;
    }
    const OperationId operation = old ? carryNumbered(old) : findByWords(key);
    Key carried = operation ? m_to.keys().of(operation)
                            : Key{key.scope, old ? m_from.wordsFor(old) : key.name, {}, {}};
    // An edge's target and a calling context are numbers too, so the key widens to all of them.
    carried.part = key.part.starts_with(edgeArrow) ? "" : key.part;
    return carried;
}

std::string Carrier::carryPin(const std::string& pin) {
    if (!m_followsLines) {
        return pin;
    }
    try {
        const Pin parsed = Pin::parse(m_from.program, pin);
        if (!m_from.isNumbered(parsed.cell.operation)) {
            return pin;
        }
        Key key = m_from.keys().of(parsed.cell.operation);
        key.part = parsed.cell.part;
        return carry(key).text() + '=' + parsed.value;
    } catch (const InputError&) {
        return pin;
    }
}

} // namespace fixscope
