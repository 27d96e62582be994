#pragma once

#include "core/debug/pairing.h"
#include "core/run/results.h"

namespace fixscope {

/// What changed between two versions of a module, in the terms of their summaries and findings. The
/// left is the earlier.
struct Changes {
    /// A figure, or the part of a measure that falls to one scope.
    struct Amount {
        std::string title;
        Unit unit = Unit::Count;
        Both<std::uint64_t> values;
        /// The heaviest operation that it is about, on the sides that have one.
        Both<OperationId> operations = {};

        std::uint64_t distance() const;
        /// "12.8 GiB → 1.77 GiB"
        std::string text() const;
        /// "−11.0 GiB, −86%"
        std::string deltaText() const;
    };
    struct Breakdown {
        std::string title;
        /// The scopes whose amounts differ, the most changed first.
        std::vector<Amount> scopes;
    };

    /// A row of a table, such as a branch, whose level is another afterwards.
    struct LevelChange {
        Both<OperationId> operations;
        Both<Badge> levels;

        /// "splits → together"
        std::string text() const {
            return std::string(levels.left.title) + " → " + std::string(levels.right.title);
        }
    };

    static constexpr const char* noScope = "no scope";

    /// Those that differ, in the order of the summaries.
    std::vector<Amount> figures;
    std::vector<Breakdown> breakdowns;
    /// The findings that only that side has.
    Both<std::vector<Finding>> findings;
    /// In the order of the tables. Each line of source is there once for each change.
    std::vector<LevelChange> levels;
    /// The operations that only that side has, the heaviest first.
    Both<std::vector<OperationId>> operations;
    /// Pairs whose shapes, literals or operands differ.
    std::vector<Both<OperationId>> changed;
    /// The title of the first chart, and its total at each position. Empty if there is none.
    std::string chartTitle;
    Unit chartUnit = Unit::Count;
    Both<std::vector<std::uint64_t>> curves;

    bool empty() const {
        return figures.empty() && levels.empty() && findings.left.empty() &&
               findings.right.empty() && operations.left.empty() && operations.right.empty() &&
               changed.empty();
    }
};

/// How an operation differs from its counterpart: "Layout {1,0} → {0,1}". Empty if that is in its
/// operands or callees, or its text shows it.
std::string differenceText(const Both<const Program*>& programs, Both<OperationId> pair);

/// A curve that is not empty, stretched or squeezed to `width` columns. Each has the highest of its
/// positions, so no peak is lost.
std::vector<std::uint64_t> resampled(std::span<const std::uint64_t> curve, std::size_t width);

/// Compares what the leading analysis and every check say of the two modules, which must be of one
/// format. Both are judged by the default rules.
Changes findChanges(const Both<std::shared_ptr<const Run>>& runs, const std::stop_token& stop = {});

} // namespace fixscope
