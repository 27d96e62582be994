#include "core/formats/hlo/module.h"

#include "core/formats/hlo/aliasing.h"
#include "core/formats/hlo/jax_names.h"
#include "core/formats/hlo/scanner.h"
#include "core/support/text.h"

#include <algorithm>
#include <charconv>

namespace fixscope::hlo {

std::string_view Module::textOf(Slice slice) const {
    return slice.offset < m_text.size()
               ? std::string_view(m_text).substr(slice.offset, slice.size)
               : std::string_view(m_invented).substr(slice.offset - m_text.size(), slice.size);
}

Slice Module::invent(std::string_view name) {
    const Slice slice{static_cast<std::uint32_t>(m_text.size() + m_invented.size()),
                      static_cast<std::uint32_t>(name.size())};
    m_invented += name;
    return slice;
}

std::string Module::id(OperationId operation) const {
    return std::string(nameOf(operation));
}

std::string Module::name(OperationId operation) const {
    if (opcode(operation) == Opcode::Parameter &&
        functions[computationOf(operation)].isEntryPoint) {
        // XLA's id for a leaf of a tree of arguments is hard to read:
        // `params__Dense_0____kernel__.1`.
        const std::string_view spelled = argumentName(*this, operation);
        if (spelled != nameOf(operation) && spelled.find_first_of("[.") != std::string_view::npos) {
            return oneLine(spelled);
        }
    }
    return '%' + id(operation);
}

std::string Module::mnemonic(OperationId operation) const {
    return opcode(operation) == Opcode::Header
               ? "computation"
               : std::string(textOf(instructions[operation].mnemonic));
}

std::string Module::positionName(PositionId position) const {
    return id(positions[position].operation) + shapeIndices[positions[position].index];
}

std::uint32_t Module::line(OperationId operation) const {
    const auto after = std::ranges::upper_bound(m_lineStarts, instructions[operation].offset);
    return static_cast<std::uint32_t>(after - m_lineStarts.begin());
}

SourcePosition Module::source(OperationId operation) const {
    return m_metadata.source(instructions[operation].metadata);
}

std::vector<std::string> Module::sourceFiles() const {
    std::map<std::string_view, std::size_t> mentions;
    for (const OperationId operation : operations.ids()) {
        if (const SourcePosition position = source(operation)) {
            ++mentions[position.file];
        }
    }
    std::vector<std::string> files;
    files.reserve(mentions.size());
    for (const auto& [file, count] : mentions) {
        files.emplace_back(file);
    }
    std::ranges::stable_sort(files, std::greater(),
                             [&](const std::string& file) { return mentions.at(file); });
    return files;
}

std::string_view Module::operationName(OperationId operation) const {
    return m_metadata.operationName(instructions[operation].metadata);
}

/// A fusion that stacks a scan's residual is named after the scan. It belongs with what it stores,
/// which it often computes as well.
std::string_view Module::nameScope(OperationId operation) const {
    const std::string_view own = m_metadata.nameScope(instructions[operation].metadata);
    if (opcode(operation) != Opcode::Fusion ||
        opcode(rootOf(operation, 0)) != Opcode::UpdateSlice ||
        operands(rootOf(operation, 0)).size() < 2) {
        return own;
    }
    OperationId stored = operands(rootOf(operation, 0))[1];
    while (category(stored) == Category::Rearrangement && opcode(stored) != Opcode::Fusion &&
           operands(stored).size() == 1) {
        stored = operands(stored).front();
    }
    if (const PositionId outside =
            opcode(stored) == Opcode::Parameter ? acrossFusion(*this, top(stored)) : PositionId()) {
        stored = positions[outside].operation;
    }
    const std::string_view inner = m_metadata.nameScope(instructions[stored].metadata);
    return inner.starts_with(own) ? inner : own;
}

std::vector<FunctionId> Module::callees(OperationId operation) const {
    return {calleesOf(operation).begin(), calleesOf(operation).end()};
}

bool Module::isControlFlow(OperationId caller) const {
    using enum Opcode;
    const Opcode kind = opcode(caller);
    return kind == While || kind == Conditional || kind == Call || kind == AsyncStart;
}

bool Module::runsSideEffect(OperationId operation) const {
    return instructions[operation].hasSideEffect || instructions[operation].awaitsSideEffect ||
           std::ranges::any_of(calleesOf(operation), [&](FunctionId callee) {
               return computations[callee].hasSideEffect;
           });
}

std::span<const OperationId> Module::arguments(const CallSite& site) const {
    switch (opcode(site.caller)) {
    case Opcode::Conditional:
        return operands(site.caller).subspan(site.slot + 1, 1);
    case Opcode::AsyncStart:
        return asyncCallOf(site.caller)->arguments;
    default:
        return operands(site.caller);
    }
}

const AsyncCall* Module::asyncCallOf(OperationId stage) const {
    const std::uint32_t number = instructions[stage].number;
    return number == AsyncCall::unseen ? nullptr : &asyncCalls[number];
}

Lists<OperationId, Use> Module::findUses() const {
    return {operations.size(), [this](auto add) {
                for (const OperationId user : operations.ids()) {
                    for (std::uint32_t slot = 0; slot < operands(user).size(); ++slot) {
                        add(operands(user)[slot], {user, slot});
                    }
                }
            }};
}

bool Module::fitsCallee(const CallSite& site) const {
    const auto nestAlike = [&](OperationId left, OperationId right) {
        return shapes.nestAlike(instructions[left].shape, instructions[right].shape);
    };
    const Computation& callee = computations[calleesOf(site.caller)[site.slot]];
    const Opcode kind = opcode(site.caller);
    if (!std::ranges::equal(callee.parameters, arguments(site), nestAlike)) {
        return false;
    }
    if (kind == Opcode::While && site.slot == conditionSlot) {
        return nestAlike(site.caller, arguments(site).front());
    }
    return kind == Opcode::AsyncStart || nestAlike(site.caller, callee.root);
}

PositionId Module::element(PositionId tuple, std::size_t number) const {
    if (!tuple || number >= shapeOf(tuple).elements.size()) {
        return {};
    }
    return PositionId(tuple.value + shapeOf(tuple).elements[number].offset);
}

PositionId Module::positionAt(OperationId operation, std::string_view index) const {
    if (positionsOf(operation).empty() || !index.starts_with('{')) {
        return {};
    }
    PositionId position = top(operation);
    for (const char* at = index.begin() + 1; position && at < index.end() && *at != '}';) {
        std::size_t number = 0;
        const auto [last, error] = std::from_chars(at, index.end(), number);
        position = error == std::errc() ? element(position, number) : PositionId();
        at = std::find_if(last, index.end(), [](char next) { return next != ',' && next != ' '; });
    }
    return position;
}

std::vector<Attribute> Module::attributesOf(OperationId operation) const {
    const Slice written = instructions[operation].attributes;
    std::vector<Attribute> attributes;
    Scanner scanner(m_text, written.offset);
    while (scanner.offset() < written.offset + written.size && scanner.take(',')) {
        const std::string_view key = scanner.word();
        scanner.take('=');
        const char* first = scanner.value().data();
        scanner.skipRestOfValue();
        attributes.push_back({key, {first, scanner.position()}});
    }
    return attributes;
}

std::string_view Module::attribute(OperationId operation, std::string_view key) const {
    const std::vector<Attribute> all = attributesOf(operation);
    const auto found = std::ranges::find(all, key, &Attribute::key);
    return found == all.end() ? std::string_view() : found->value;
}

std::vector<StackFrame> Module::sourceStack(OperationId operation) const {
    return m_metadata.stack(instructions[operation].metadata);
}

PositionId Module::forwardedFrom(PositionId position) const {
    const OperationId operation = positions[position].operation;
    const std::uint32_t offset = position.value - top(operation).value;
    if (opcode(operation) == Opcode::GetTupleElement) {
        return subtree(
            element(top(operands(operation)[0]), instructions[operation].number))[offset];
    }
    if (opcode(operation) == Opcode::Tuple && offset != 0) {
        const auto [number, inner] = shapeOf(operation).elementAt(offset);
        return positionsOf(operands(operation)[number])[inner];
    }
    return {};
}

PositionId Module::samePartOf(OperationId other, PositionId position) const {
    const OperationId operation = positions[position].operation;
    return shapeOf(other).structure == shapeOf(operation).structure
               ? positionsOf(other)[position.value - top(operation).value]
               : PositionId();
}

void Module::fail(OperationId operation, const std::string& cause) const {
    Scanner(m_text).fail(&m_text[instructions[operation].offset], cause);
}

} // namespace fixscope::hlo
