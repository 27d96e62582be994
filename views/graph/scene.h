#pragma once

#include "core/debug/tally.h"
#include "core/graph/layout/drawing.h"
#include "core/run/run.h"

#include <QRectF>
#include <QString>
#include <set>

namespace fixscope {

/// One line of a box.
struct Line {
    enum class Kind : std::uint8_t {
        Title,     ///< A region's name, or what it mostly does.
        Operation, ///< An instruction, or a block's label.
        Bare,      ///< The same, with its chips left to the lines below.
        Caption,   ///< What the program says of the result, and the chips.
        Part,      ///< One cell: a block's in-set, a shape index.
        More,      ///< Stands for the lines that a long box leaves out, or offers to hide them.

        Share, ///< A bar with the share of each state in a folded region.
    };

    Kind kind = Kind::Operation;
    OperationId operation = {};
    CellId cell = {};
    /// The text of a line that has no operation.
    Token text = {};
};

struct BoxContents {
    std::vector<Line> lines;
    /// Of a region: its name, and how much it holds.
    QString title = {};
    QString extent = {};

    std::size_t hiddenLines = 0;
    std::shared_ptr<const Tally> tally = {};
};

/// What the user has chosen to see.
struct SceneRequest {
    std::shared_ptr<const Run> run;
    GraphOptions options;
    /// The open regions, by the names that Scene::pathOf() gives. None for a first look.
    std::optional<std::set<std::string>> open = {};
    /// The long boxes that show all their lines.
    std::set<OperationId> unabridged = {};
    bool opensAll = false;
    bool showsEveryLine = false;
    /// An operation whose regions must be opened.
    OperationId revealed = {};
    /// The module is an edited version of the earlier scene's, whose blocks must stay in sight.
    bool followsEdit = false;
};

/// A graph that is ready to paint at any moment of its run. It is immutable.
struct Scene {
    static constexpr double lineHeight = 22;
    static constexpr double sidePadding = 10;
    static constexpr double endPadding = 3;

    /// Takes what it can from `earlier`, which may be null. `characterWidth` is the code font's.
    Scene(const SceneRequest& request, const Scene* earlier, double characterWidth,
          Arranger& arranger, const std::stop_token& stop = {});

    QRectF bounds(BoxId box) const;
    QRectF bounds() const { return bounds(BoxId(0)); }
    /// The area of a line, without the padding at its sides.
    QRectF lineArea(BoxId box, std::size_t line) const;
    /// Where a box has lines that show a fact, or the share of each state.
    std::vector<QRectF> factAreas(BoxId box) const;
    /// The line at `y`, or the nearest.
    std::size_t lineAt(BoxId box, double y) const;
    /// The innermost box at a point. None outside them all.
    BoxId boxAt(QPointF point) const;
    /// The box that shows an operation, or that hides it. None if the graph does not have it.
    BoxId boxOf(OperationId operation) const;
    /// The operation's own line, or else the first or the More line of its box.
    QRectF areaOf(OperationId operation) const;
    const Node& node(BoxId box) const { return graph->nodes[drawing.boxes[box].node]; }

    /// A name for a region that outlasts the graph.
    std::string pathOf(NodeId region) const;
    std::set<std::string> openPaths() const;

    std::shared_ptr<const Run> run;
    GraphOptions options;
    std::shared_ptr<const Graph> graph;
    Drawing drawing;
    Table<BoxId, BoxContents> contents;
    /// The routes that start or end at each box.
    Lists<BoxId, RouteId> routesAt;
};

} // namespace fixscope
