#include "core/formats/hlo/dump/difference.h"

#include "core/formats/pass_log/pairing.h"
#include "core/ir/matching.h"

#include <algorithm>
#include <deque>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <set>

namespace fixscope::hlo {
namespace {

std::string_view computationNameIn(const Module& module, OperationId operation) {
    return module.nameOf(module.functions[module.computationOf(operation)].header);
}

std::string qualifiedName(const Module& module, OperationId operation) {
    return fmt::format("{}/{}", computationNameIn(module, operation), module.nameOf(operation));
}

/// XLA prints some dumps with sigils and comments and others without.
std::string withoutDecoration(std::string_view text) {
    std::string plain;
    while (!text.empty()) {
        const std::size_t close = text.starts_with("/*") ? text.find("*/") : std::string_view::npos;
        if (close == std::string_view::npos &&
            std::string_view("% \t\r\n").find(text.front()) == std::string_view::npos) {
            plain += text.front();
        }
        text.remove_prefix(close == std::string_view::npos ? 1 : close + 2);
    }
    return plain;
}

std::vector<std::pair<std::string_view, std::string>> settingsOf(const Module& module,
                                                                 OperationId operation) {
    std::vector<std::pair<std::string_view, std::string>> settings;
    for (const auto& [key, value] : module.attributesOf(operation)) {
        if (key != "metadata") {
            settings.emplace_back(key, withoutDecoration(value));
        }
    }
    std::ranges::sort(settings);
    return settings;
}

void addChangedAttributes(const Module& before, OperationId old, const Module& after,
                          OperationId now, std::vector<std::string_view>& aspects) {
    if (before.textOf(before.instructions[old].attributes) ==
        after.textOf(after.instructions[now].attributes)) {
        return;
    }
    decltype(settingsOf(before, old)) different;
    std::ranges::set_symmetric_difference(settingsOf(before, old), settingsOf(after, now),
                                          std::back_inserter(different));
    for (const auto& [key, value] : different) {
        if (aspects.empty() || aspects.back() != key) {
            aspects.push_back(key);
        }
    }
}

std::string changedAspects(const Module& before, OperationId old, const Module& after,
                           OperationId now) {
    const Instruction& was = before.instructions[old];
    const Instruction& is = after.instructions[now];
    std::vector<std::string_view> aspects;
    const auto note = [&](bool differs, std::string_view aspect) {
        if (differs) {
            aspects.push_back(aspect);
        }
    };
    const auto shapesDiffer = [&](bool withLayout) {
        return before.shapes.text(was.shape, withLayout, std::string::npos) !=
               after.shapes.text(is.shape, withLayout, std::string::npos);
    };
    note(before.textOf(was.mnemonic) != after.textOf(is.mnemonic), "opcode");
    if (shapesDiffer(true)) {
        aspects.emplace_back(shapesDiffer(false) ? "shape" : "layout");
    }
    note(!std::ranges::equal(before.operands(old), after.operands(now),
                             [&](OperationId left, OperationId right) {
                                 return before.nameOf(left) == after.nameOf(right);
                             }),
         "operands");
    // One dump may leave out a large constant that another writes in full.
    const std::string oldLiteral = withoutDecoration(before.textOf(was.literal));
    const std::string newLiteral = withoutDecoration(after.textOf(is.literal));
    note(oldLiteral != newLiteral && oldLiteral != "{...}" && newLiteral != "{...}", "value");
    note(after.opcode(now) == Opcode::Parameter && was.number != is.number, "number");
    addChangedAttributes(before, old, after, now, aspects);
    note(computationNameIn(before, old) != computationNameIn(after, now), "computation");
    note((before.computations[before.computationOf(old)].root == old) !=
             (after.computations[after.computationOf(now)].root == now),
         "root");
    return fmt::to_string(fmt::join(aspects, ", "));
}

/// A pass that renames an instruction removes the old one. A pass that fuses one, or specialises a
/// computation, may leave it for other users, and puts the clone in a kernel or a new computation.
void findOriginals(const Module& before, const InstructionIndex& later, Difference& difference) {
    const Module& after = later.module();
    const auto outline = [](const Module& module, OperationId operation) {
        return std::pair(module.textOf(module.instructions[operation].mnemonic),
                         module.shapeOf(operation).text);
    };
    const auto identity = [&](const Module& module, OperationId operation) {
        return std::tuple(outline(module, operation), module.operationName(operation),
                          signatureOf(module, operation));
    };
    std::set<std::pair<std::string_view, std::string_view>> wanted;
    for (const OperationId added : difference.added) {
        wanted.insert(outline(after, added));
    }
    struct Candidates {
        std::deque<OperationId> removed;
        OperationId any;
    };
    std::map<decltype(identity(after, {})), Candidates> candidates;
    std::set<std::string_view> oldComputations;
    for (const OperationId old : before.operations.ids()) {
        if (before.opcode(old) == Opcode::Header) {
            oldComputations.insert(before.nameOf(old));
        } else if (before.opcode(old) != Opcode::Parameter &&
                   wanted.contains(outline(before, old))) {
            Candidates& alike = candidates[identity(before, old)];
            alike.any = alike.any ? alike.any : old;
            if (std::ranges::binary_search(difference.removed, old)) {
                alike.removed.push_back(old);
            }
        }
    }
    for (const OperationId added : difference.added) {
        const auto found = candidates.find(identity(after, added));
        if (found == candidates.end()) {
            continue;
        }
        Candidates& alike = found->second;
        if (!alike.removed.empty()) {
            difference.originals[added] = alike.any = alike.removed.front();
            alike.removed.pop_front();
        } else if (after.computations[after.computationOf(added)].isEmbedded ||
                   !oldComputations.contains(computationNameIn(after, added))) {
            difference.originals[added] = alike.any;
        }
    }
}

/// A pass that rewrites an instruction gives it a new name, but copies its metadata. With
/// none, only an exact clone is recognised.
OperationId findRewritten(const Module& from, OperationId operation, const Module& to) {
    const std::string_view origin = from.operationName(operation);
    const std::uint64_t signature = signatureOf(from, operation);
    const InstructionIndex earlier(from);
    OperationId best;
    int bestScore = -1;
    for (const OperationId candidate : to.operations.ids()) {
        // One that was there all along is a different instruction, however like it is.
        if (to.operationName(candidate) == origin && !earlier.counterpart(to, candidate) &&
            (!origin.empty() ||
             (to.operations[candidate].hasResult && signatureOf(to, candidate) == signature))) {
            const int score = (to.mnemonic(candidate) == from.mnemonic(operation) ? 2 : 0) +
                              (to.caption(candidate) == from.caption(operation) ? 1 : 0);
            best = score > bestScore ? candidate : best;
            bestScore = std::max(score, bestScore);
        }
    }
    return best;
}

} // namespace

InstructionIndex::InstructionIndex(const Module& module) : m_module(module) {
    for (const OperationId operation : module.operations.ids()) {
        const std::string_view name = module.nameOf(operation);
        if (module.operations[operation].hasResult && !m_first.insert(name, operation)) {
            const OperationId first = m_first.find(name);
            m_repeated.emplace(qualifiedName(module, first), first);
            m_repeated.emplace(qualifiedName(module, operation), operation);
        }
    }
}

std::string InstructionIndex::keyOf(OperationId operation) const {
    const bool isRepeated =
        !m_repeated.empty() && m_repeated.contains(qualifiedName(m_module, operation));
    return isRepeated ? qualifiedName(m_module, operation) : m_module.id(operation);
}

OperationId InstructionIndex::counterpart(const Module& other, OperationId operation) const {
    const OperationId first = m_first.find(other.nameOf(operation));
    if (!first || m_repeated.empty() || !m_repeated.contains(qualifiedName(m_module, first))) {
        return first;
    }
    const auto found = m_repeated.find(qualifiedName(other, operation));
    return found == m_repeated.end() ? OperationId() : found->second;
}

Difference::Difference(const InstructionIndex& earlier, const InstructionIndex& later) {
    const Module& before = earlier.module();
    const Module& after = later.module();
    std::vector<bool> isKept(before.operations.size());
    for (const OperationId now : after.operations.ids()) {
        if (!after.operations[now].hasResult) {
            continue;
        }
        const OperationId old = earlier.counterpart(after, now);
        if (!old || later.counterpart(before, old) != now) {
            added.push_back(now);
            continue;
        }
        isKept[old.value] = true;
        if (std::string aspects = changedAspects(before, old, after, now); !aspects.empty()) {
            changed.push_back({old, now, std::move(aspects)});
        }
    }
    for (const OperationId old : before.operations.ids()) {
        if (before.operations[old].hasResult && !isKept[old.value]) {
            removed.push_back(old);
        }
    }
    if (!added.empty()) {
        findOriginals(before, later, *this);
    }
}

Difference::Difference(const Program& earlier, const Program& later) {
    if (earlier.as<Module>() != nullptr && later.as<Module>() != nullptr &&
        later.compiled.empty()) {
        *this = Difference(InstructionIndex(earlier.require<Module>()),
                           InstructionIndex(later.require<Module>()));
        return;
    }
    pass_log::Pairs pairs(earlier, later);
    for (const OperationId now : later.operations.ids()) {
        if (!pass_log::isInBody(later, now)) {
            continue;
        }
        if (!pairs.inEarlier[now]) {
            added.push_back(now);
        } else if (std::string aspects = pairs.changesOf(now); !aspects.empty()) {
            changed.push_back({pairs.inEarlier[now], now, std::move(aspects)});
        }
    }
    std::ranges::copy_if(
        earlier.operations.ids(), std::back_inserter(removed),
        [&](OperationId old) { return pass_log::isInBody(earlier, old) && !pairs.inLater[old]; });
    inEarlier = std::move(pairs.inEarlier);
}

namespace {

OperationId followInstruction(const Module& from, OperationId operation, const Module& to) {
    const InstructionIndex later(to);
    if (from.opcode(operation) == Opcode::Header) {
        const FunctionId function = from.computationOf(operation);
        for (const Function& candidate : to.functions) {
            if (to.nameOf(candidate.header) == from.nameOf(operation)) {
                return candidate.header;
            }
        }
        // A cloned body has a new name, but is still the same callee of the same loop.
        if (!from.callSites[function].empty()) {
            const CallSite& site = from.callSites[function].front();
            const OperationId same = later.counterpart(from, site.caller);
            const OperationId caller = same ? same : findRewritten(from, site.caller, to);
            if (caller && site.slot < to.calleesOf(caller).size()) {
                return to.functions[to.calleesOf(caller)[site.slot]].header;
            }
        }
    }
    const auto counterpart = [&](OperationId old) {
        return from.operations[old].hasResult ? later.counterpart(from, old) : OperationId();
    };
    if (const OperationId same = counterpart(operation)) {
        return same;
    }
    if (const OperationId rewritten = findRewritten(from, operation, to)) {
        return rewritten;
    }
    // Failing that, search breadth first through users, operands and callers.
    const Lists<OperationId, Use> uses = from.findUses();
    std::vector<bool> isSeen(from.operations.size());
    std::vector<OperationId> reached{operation};
    const auto reach = [&](OperationId next) {
        if (!isSeen[next.value]) {
            isSeen[next.value] = true;
            reached.push_back(next);
        }
    };
    for (std::size_t next = 0; next < reached.size();) {
        const OperationId near = reached[next++];
        if (const OperationId kept = counterpart(near)) {
            return kept;
        }
        std::ranges::for_each(uses[near], reach, &Use::user);
        std::ranges::for_each(from.operands(near), reach);
        if (const FunctionId function = from.computationOf(near);
            from.functions[function].header != near) {
            reach(from.functions[function].header);
        } else {
            for (const CallSite& site : from.callSites[function]) {
                reach(site.caller);
            }
        }
    }
    return to.computations[to.entryFunction()].root;
}

} // namespace

OperationId follow(const Program& from, OperationId operation, const Program& to) {
    if (from.as<Module>() != nullptr && to.as<Module>() != nullptr && to.compiled.empty()) {
        return followInstruction(from.require<Module>(), operation, to.require<Module>());
    }
    const pass_log::Pairs pairs(from, to);
    for (const OperationId next :
         IndexRange<OperationId>{operation.value, from.operations.size()}) {
        if (pairs.inLater[next] && (next == operation || pass_log::isInBody(from, next))) {
            return pairs.inLater[next];
        }
    }
    return to.functions[to.entryFunction()].header;
}

} // namespace fixscope::hlo
