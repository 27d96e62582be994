#include "core/solver/pins.h"

#include "core/support/error.h"

#include <algorithm>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <ranges>

namespace fixscope {
namespace {

constexpr std::size_t suggestionsListed = 8;

std::string_view withoutPadding(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    return text.substr(0, text.find_last_not_of(' ') + 1);
}

std::optional<Value> valueFor(const Pin& pin, const Trace& trace, CellId cell) {
    if (!pin.cell.names(trace, cell)) {
        return {};
    }
    const CellRecord& record = trace.cells[cell];
    const auto owner =
        std::ranges::find(trace.domains, record.domain, &std::unique_ptr<Domain>::get);
    return (*owner)->parse(record.anchor, pin.value);
}

std::string describeMisfit(const Pin& pin, const Trace& trace) {
    const std::string id = pin.id.substr(0, pin.id.size() - pin.cell.part.size());
    std::vector<std::string> suggestions;
    // The cells of a foundation come first, and take no pins.
    CellId named;
    for (const CellId cell : trace.cells.ids()) {
        named = pin.cell.names(trace, cell) ? cell : named;
    }
    for (const CellId cell : trace.cells.ids()) {
        const CellRecord& record = trace.cells[cell];
        if (cell == named) {
            suggestions.clear();
            for (const Value landmark : record.domain->landmarks()) {
                suggestions.push_back(record.domain->text(landmark, ValueStyle::upTo(40)));
            }
            return fmt::format(
                "`{}` is not a value that {} can be pinned to{}{}", pin.value, pin.id,
                suggestions.empty() ? "" : "; some that are: ", fmt::join(suggestions, ", "));
        }
        if (record.anchor.operation == pin.cell.operation && !record.anchor.edge() &&
            record.anchor.context == 0 && suggestions.size() < suggestionsListed) {
            suggestions.push_back('`' + id + trace.partOf(record.anchor) + '`');
        }
    }
    return fmt::format("this analysis has no fact `{}` to pin{}{}", pin.id,
                       suggestions.empty() ? "" : "; it has ", fmt::join(suggestions, ", "));
}

} // namespace

Pin Pin::parse(const Program& program, std::string_view text, FunctionId scope) {
    const std::size_t equals = text.find('=');
    if (equals == std::string_view::npos) {
        throw InputError(fmt::format("the pin `{}` should be written ID=VALUE", text));
    }
    const std::string_view id = withoutPadding(text.substr(0, equals));
    return {std::string(id), CellName::parse(program, id, scope),
            std::string(withoutPadding(text.substr(equals + 1)))};
}

void applyPins(std::span<const Pin> pins, Trace& trace, CellId cell) {
    for (const Pin& pin : std::views::reverse(pins)) {
        if (const auto value = valueFor(pin, trace, cell)) {
            trace.cells[cell].initial = *value;
            trace.cells[cell].initialRule = &pinGiven;
            trace.finalValues[cell] = *value;
            trace.pinned.push_back(cell);
            return;
        }
    }
}

void checkPinsApplied(std::span<const Pin> pins, const Trace& trace) {
    for (const Pin& pin : pins) {
        const auto fits = [&](CellId cell) { return valueFor(pin, trace, cell).has_value(); };
        // A run that stopped short may not have come to the cell yet.
        const auto exists = [&] {
            return std::ranges::any_of(trace.cells.ids(),
                                       [&](CellId cell) { return pin.cell.names(trace, cell); });
        };
        if (std::ranges::none_of(trace.pinned, fits) && (trace.converged || exists())) {
            throw InputError(describeMisfit(pin, trace));
        }
    }
}

} // namespace fixscope
