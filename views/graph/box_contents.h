#pragma once

#include "core/debug/tally.h"
#include "core/graph/layout/drawing.h"
#include "core/results/summary.h"

#include <QString>
#include <algorithm>

namespace fixscope {

struct Scene;

/// One line of a box.
struct Line {
    enum class Kind : std::uint8_t {
        Heading,   ///< A region's name, or the numbers of a block's source lines.
        Text,      ///< What a folded region mostly does.
        Operation, ///< An instruction, or a block's label.
        Bare,      ///< The same, with its chips left to the lines below.
        Caption,   ///< What the program says of the result, and the chips.
        Source,    ///< A line of source.
        Part,      ///< One cell: a block's in-set, a shape index.
        More,      ///< Stands for lines that a long box leaves out, or offers to hide them again.
        Share,     ///< A bar for a folded region: the share of each state, or its own of a measure.
    };

    Kind kind = Kind::Operation;
    /// What a click on the line selects.
    OperationId operation = {};
    CellId cell = {};
    /// An instruction that has none here has those of the listing.
    std::vector<Token> tokens = {};
    /// All the operations that a Source or a More line stands for.
    std::vector<OperationId> operations = {};
    /// A long set wraps over several Part lines, and this counts them from 0. A More line has the
    /// number of lines that it hides here.
    std::size_t number = 0;

    bool standsFor(OperationId other) const {
        return kind != Kind::Part && ((kind != Kind::More && operation == other) ||
                                      std::ranges::count(operations, other) > 0);
    }
};

struct BoxContents {
    std::vector<Line> lines;
    /// A region's name, and how much it holds.
    QString title = {};
    QString extent = {};
    /// Only a folded region has these: its states, and the most important callout inside it.
    std::shared_ptr<const Tally> tally = {};
    const Callout* callout = nullptr;
    /// That of its operation or, for a folded region, of its main work.
    Category category = Category::Other;
    /// For each measure of the summary, the sum over the operations in the box.
    std::vector<std::uint64_t> amounts = {};
};

enum class Length : std::uint8_t {
    Abridged,
    Unabridged,
    Whole, ///< Nothing is left out or cut short, since nobody can hover over an exported picture.
};

/// The scene needs only its graph and its summary for this.
BoxContents fillBox(const Scene& scene, const Drawing::Box& box, Length length);

/// Adds `lines` to a box. If there are many, it keeps the first, the last and any that has a
/// callout or the focus, with a More line for each gap. The first `skipped` are the first to go.
void addAbridged(BoxContents& contents, const Scene& scene, std::vector<Line> lines,
                 std::size_t limit, Length length, std::size_t skipped = 0);
/// Ends the tokens with an ellipsis before they pass `limit` characters. No name is cut in two.
void cutBetweenTokens(std::vector<Token>& tokens, std::size_t limit);
std::size_t charactersIn(std::span<const Token> tokens);

} // namespace fixscope
