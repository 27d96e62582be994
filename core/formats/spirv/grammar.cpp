#include "core/formats/spirv/grammar.h"

#include <algorithm>
#include <array>
#include <bit>
#include <unordered_map>

namespace fixscope::spirv {
namespace {

using enum Shape;
using enum Count;
#include "resources/tables/spirv_grammar.inc"

constexpr std::span<const Term> termsOf(const Vocabulary& vocabulary) {
    return std::span(allTerms).subspan(vocabulary.firstTerm, vocabulary.termCount);
}

/// For each core opcode, one more than its place in the table. Aliases follow the main spelling.
constexpr auto opcodePlaces = [] {
    constexpr auto opcodes = termsOf(allVocabularies.front());
    std::array<std::uint16_t, opcodes.back().value + 1> places{};
    for (auto place = static_cast<std::uint16_t>(opcodes.size()); place > 0; --place) {
        places[opcodes[place - 1U].value] = place;
    }
    return places;
}();

} // namespace

std::span<const OperandForm> Term::operands() const {
    return std::span(allOperands).subspan(firstOperand, operandCount);
}

const Vocabulary& Vocabulary::of(const OperandForm& form) {
    return allVocabularies[form.vocabulary];
}

const Vocabulary* Vocabulary::named(std::string_view name) {
    // Later versions of this set only add to the first.
    if (name.starts_with("NonSemantic.Shader.DebugInfo.")) {
        name = "NonSemantic.Shader.DebugInfo.100";
    }
    const auto* found = std::ranges::find(allVocabularies, name, &Vocabulary::name);
    return found == allVocabularies.end() ? nullptr : found;
}

const Term* Vocabulary::find(Word value) const {
    const auto terms = termsOf(*this);
    const auto found = std::ranges::lower_bound(terms, value, {}, &Term::value);
    return found != terms.end() && found->value == value ? &*found : nullptr;
}

const Term* Vocabulary::find(std::string_view spelling) const {
    const auto terms = termsOf(*this);
    const auto found = std::ranges::find(terms, spelling, &Term::name);
    return found == terms.end() ? nullptr : &*found;
}

const Term* findOpcode(Word opcode) {
    const bool isKnown = opcode < opcodePlaces.size() && opcodePlaces[opcode] != 0;
    return isKnown ? &allTerms[opcodePlaces[opcode] - 1U] : nullptr;
}

const Term* findOpcode(std::string_view spelling) {
    static const auto bySpelling = [] {
        std::unordered_map<std::string_view, const Term*> terms;
        for (const Term& term : termsOf(allVocabularies.front())) {
            terms.emplace(term.name, &term);
        }
        return terms;
    }();
    const auto found = bySpelling.find(spelling);
    return found == bySpelling.end() ? nullptr : found->second;
}

void Expectation::start(const Term* term) {
    m_pending.clear();
    m_isLenient = false;
    m_isOpenEnded = false;
    choose(term);
}

OperandForm Expectation::next() {
    if (m_pending.empty()) {
        return {Unknown, Any, 0};
    }
    auto& forms = m_pending.back();
    const OperandForm form = forms.front();
    if (form.count != Any) {
        forms = forms.subspan(1);
        if (forms.empty()) {
            m_pending.pop_back();
        }
    }
    return form;
}

bool Expectation::isSatisfied() const {
    return m_isLenient ||
           std::ranges::none_of(m_pending, [](auto forms) { return forms.front().count == One; });
}

void Expectation::push(const Term& term) {
    if (term.operandCount != 0) {
        m_pending.push_back(term.operands());
    }
}

void Expectation::choose(const Term* term) {
    if (term == nullptr) {
        m_pending.clear();
        m_isOpenEnded = true;
    } else {
        push(*term);
    }
}

void Expectation::chooseMask(const Vocabulary& vocabulary, Word mask) {
    // From the highest bit down, so that the lowest bit's operands end on top of the stack.
    while (mask != 0) {
        const Word bit = std::bit_floor(mask);
        choose(vocabulary.find(bit));
        mask -= bit;
    }
}

void Expectation::chooseOpcode(const Term* term) {
    start(term);
    // Extended sets gain and drop trailing operands between revisions.
    m_isLenient = true;
    m_isOpenEnded = true;
}

} // namespace fixscope::spirv
