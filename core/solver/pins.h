#pragma once

// What-if: a pin holds a cell at a value of the user's choosing for the whole of a run.

#include "core/solver/cell_name.h"

namespace fixscope {

inline constexpr Rule pinGiven{"pinned", "pinned",
                               "{self} is pinned to {new}, whatever the analysis would find."};
inline constexpr Rule pinHolds{"pin-holds", "pinned", "{self} is pinned, so it stays {new}.",
                               Rule::Role::Idle};

struct Pin {
    std::string id; ///< As it was typed.
    CellName cell;
    std::string value;

    /// Reads ID=VALUE. Throws InputError.
    static Pin parse(const Program& program, std::string_view text, FunctionId scope = {});
};

/// Gives a new cell the value of the last pin that fits it, if any does.
void applyPins(std::span<const Pin> pins, Trace& trace, CellId cell);
/// Throws InputError for a pin that fitted no cell, and says what would.
void checkPinsApplied(std::span<const Pin> pins, const Trace& trace);

} // namespace fixscope
