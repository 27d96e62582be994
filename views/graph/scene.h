#pragma once

#include "core/debug/source_lines.h"
#include "core/run/run.h"
#include "views/graph/box_contents.h"
#include "views/widgets/result_row.h"

#include <QRectF>
#include <map>
#include <mutex>
#include <set>

namespace fixscope {

/// What the user has chosen to see.
struct SceneRequest {
    std::shared_ptr<const Run> run;
    GraphOptions options;
    /// The open regions, by the names that Scene::pathOf() gives. Without it, the scene chooses.
    std::optional<std::set<std::string>> open = {};
    /// This is null until the run has been summed up.
    std::shared_ptr<const Summary> summary = {};
    /// The long boxes that show all their lines.
    std::set<OperationId> unabridged = {};
    bool opensAll = false;
    /// See Length::Whole.
    bool isWhole = false;
    /// An operation whose regions must be opened.
    OperationId revealed = {};
    /// The module is an edited version of the earlier scene's, whose blocks must stay in sight.
    bool followsEdit = false;
};

/// Whether the facts of a run can be shown on source lines. Sets at the ends of blocks cannot.
bool speaksOfLines(const Run& run);

/// Whether the text that a function was compiled from can be found.
bool hasSourceLines(const Run& run, FunctionId function);

/// A graph that is ready to paint at any moment of its run. It is immutable.
struct Scene {
    static constexpr double lineHeight = 20;
    static constexpr double shareHeight = 16;
    static constexpr double sidePadding = 10;
    static constexpr double endPadding = 4;

    /// What a route shows besides its course.
    struct Annotation {
        bool splits = false;
        /// Its bytes, as a share of those of the route that carries most.
        double load = 0;
        /// Its bytes, its operand numbers, or when it is taken.
        QString label = {};
    };

    /// Takes what it can from `earlier`, which may be null. `characterWidth` is the code font's.
    Scene(const SceneRequest& request, const Scene* earlier, double characterWidth,
          Arranger& arranger, const std::stop_token& stop = {});

    QRectF bounds(BoxId box) const;
    QRectF bounds() const { return bounds(BoxId(0)); }
    /// The area of a line, without the padding at its sides.
    QRectF lineArea(BoxId box, std::size_t line) const;
    /// The line at `y`, or the nearest.
    std::size_t lineAt(BoxId box, double y) const;
    /// The innermost box at a point, if there is one.
    BoxId boxAt(QPointF point) const;
    /// The box that shows an operation, or that hides it. There is none if the graph leaves it out.
    BoxId boxOf(OperationId operation) const;
    /// Whether the operation is in the graph, and no folded region hides it.
    bool shows(OperationId operation) const;
    /// The line that shows or hides the operation, or else the first of its box.
    std::size_t lineOf(OperationId operation) const;
    QRectF areaOf(OperationId operation) const {
        return lineArea(boxOf(operation), lineOf(operation));
    }
    const Node& node(BoxId box) const { return graph->nodes[drawing.boxes[box].node]; }

    /// A name for a region that outlasts the graph.
    std::string pathOf(NodeId region) const;
    std::set<std::string> openPaths() const;

    /// The most important callout on any operation of a line.
    const Callout* calloutOn(const Line& line) const;
    /// Whether a line has a callout, or is what the summary is about.
    bool isMarked(const Line& line) const;
    /// The text of a source line. It is safe on any thread.
    std::string_view sourceLine(SourcePosition position) const;

    std::shared_ptr<const Run> run;
    /// It is empty, and not null, while the run has not been summed up.
    std::shared_ptr<const Summary> summary;
    ResultRows results;
    GraphOptions options;
    bool isWhole = false;
    std::shared_ptr<const Graph> graph;
    Drawing drawing;
    Table<BoxId, BoxContents> contents;
    /// The routes that start or end at each box.
    Lists<BoxId, RouteId> routesAt;
    Table<RouteId, Annotation> annotations;
    /// For each measure of the summary, its sum over the graph and its most in any one box.
    std::vector<std::uint64_t> totals;
    std::vector<std::uint64_t> largestAmounts;

private:
    BoxContents fill(const Drawing::Box& box, const SceneRequest& request,
                     const Scene* sameGraph) const;
    void indexCallouts();
    const Callout* calloutIn(NodeId region) const;
    void addAmounts();
    void annotateRoutes();

    std::multimap<NodeId, const Callout*> m_calloutsByNode;
    mutable std::mutex m_mutex;
    mutable SourceLines m_sourceLines;
};

} // namespace fixscope
