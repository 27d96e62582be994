// Turns rows into coordinates. Boxes hang from the top of their row. Wires pass rows vertically
// and move sideways only in the gaps between them, so no wire can run through a box.

#include "core/graph/layout/level.h"

#include "core/graph/layout/rows.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>

namespace fixscope {
namespace {

constexpr double margin = 16;
constexpr double narrowestGap = 30;
constexpr double labelledGap = 46;
constexpr double widestGap = 120;
/// How far a wire that leads back stays from the boxes that it goes round.
constexpr double clearance = 16;
constexpr double infinity = std::numeric_limits<double>::infinity();

class Router {
public:
    Router(Level& level, Rows rows)
        : m_level(level), m_rows(std::move(rows)), m_tracks(level.wires.size()),
          m_bands(m_rows.count) {}

    void run() {
        for (std::size_t wire = 0; wire < m_tracks.size(); ++wire) {
            planTrack(wire);
        }
        spreadEnds(true);
        spreadEnds(false);
        measureBands();
        for (std::size_t box = 0; box < m_level.sizes.size(); ++box) {
            const double top = m_bands[m_rows.slots[box].row].top;
            m_level.boxes.push_back({leftOf(box), top, leftOf(box) + m_level.sizes[box].width,
                                     top + m_level.sizes[box].height});
        }
        std::vector<Level::Wire*> backward;
        for (std::size_t wire = 0; wire < m_tracks.size(); ++wire) {
            if (m_level.wires[wire].leadsBack()) {
                backward.push_back(&m_level.wires[wire]);
            } else {
                routeDown(wire);
            }
        }
        // Short loops first, so that the longer ones go round them.
        std::ranges::stable_sort(
            backward, {}, [](const Level::Wire* wire) { return wire->from.box - wire->to.box; });
        for (Level::Wire* wire : backward) {
            routeBack(*wire);
        }
        fitFrame();
    }

private:
    struct Band {
        double top = 0;
        double bottom = 0;
        double left = infinity;
        double firstBoxLeft = infinity;
    };

    double leftOf(std::size_t box) const {
        return std::round(m_rows.slots[box].middle - m_level.sizes[box].width / 2);
    }

    void planTrack(std::size_t wire) {
        std::vector<double>& track = m_tracks[wire];
        for (const std::uint32_t slot : m_rows.paths[wire]) {
            track.push_back(std::round(m_rows.slots[slot].middle));
        }
        const auto& [from, to, isLabelled, points] = m_level.wires[wire];
        if (!track.empty() && from.port) {
            track.front() = leftOf(from.box) + *from.port;
        }
        if (!track.empty() && to.port) {
            track.back() = leftOf(to.box) + *to.port;
        }
    }

    /// Shares out the bottoms or the tops of boxes among their wires, in the order of where
    /// those go. A wire that can run straight down does.
    void spreadEnds(bool bottoms) {
        // For each box, by the x that they go to, the ends to place.
        std::vector<std::map<double, std::vector<double*>>> ends(m_level.sizes.size());
        for (std::size_t wire = 0; wire < m_tracks.size(); ++wire) {
            const Level::End& end = bottoms ? m_level.wires[wire].from : m_level.wires[wire].to;
            std::vector<double>& track = m_tracks[wire];
            if (!track.empty() && end.box != Level::border && !end.port) {
                ends[end.box][bottoms ? track[1] : track[track.size() - 2]].push_back(
                    bottoms ? &track.front() : &track.back());
            }
        }
        for (std::size_t box = 0; box < ends.size(); ++box) {
            const double width = m_level.sizes[box].width;
            const double share = 0.8 * width / std::max(1.0, static_cast<double>(ends[box].size()));
            for (double left = leftOf(box) + 0.1 * width; const auto& [other, places] : ends[box]) {
                const bool canBeStraight = other > left + 0.1 * share && other < left + 0.9 * share;
                for (double* x : places) {
                    *x = canBeStraight ? other : std::round(left + share / 2);
                }
                left += share;
            }
        }
    }

    void measureBands() {
        std::vector<double> heights(m_rows.count);
        std::vector<double> gaps(m_rows.count);
        for (std::size_t id = 0; id < m_rows.slots.size(); ++id) {
            const Rows::Slot& slot = m_rows.slots[id];
            Band& band = m_bands[slot.row];
            const bool isBox = id < m_level.sizes.size();
            band.left = std::min(band.left, isBox ? leftOf(id) : slot.middle);
            if (isBox) {
                band.firstBoxLeft = std::min(band.firstBoxLeft, leftOf(id));
                heights[slot.row] = std::max(heights[slot.row], m_level.sizes[id].height);
            }
        }
        for (std::size_t wire = 0; wire < m_tracks.size(); ++wire) {
            const auto& track = m_tracks[wire];
            for (std::size_t step = 1; step < track.size(); ++step) {
                const double sideways = std::abs(track[step] - track[step - 1]);
                double& gap = gaps[m_rows.slots[m_rows.paths[wire][step - 1]].row];
                gap = std::max({gap, std::min(widestGap, 3 * std::sqrt(sideways)),
                                step == 1 && m_level.wires[wire].isLabelled ? labelledGap : 0});
            }
        }
        double y = 0;
        for (std::uint32_t row = 0; row < m_rows.count; ++row) {
            m_bands[row].top = y;
            m_bands[row].bottom = y + heights[row];
            const bool isBetweenBoxes =
                heights[row] > 0 && row + 1 < m_rows.count && heights[row + 1] > 0;
            y += heights[row] + std::round(std::max(gaps[row], isBetweenBoxes ? narrowestGap : 0));
        }
    }

    void routeDown(std::size_t number) {
        Level::Wire& wire = m_level.wires[number];
        const auto& path = m_rows.paths[number];
        for (std::size_t step = 0; step < path.size(); ++step) {
            const Band& band = m_bands[m_rows.slots[path[step]].row];
            const double x = m_tracks[number][step];
            const bool leavesBox = step == 0 && wire.from.box != Level::border;
            wire.points.push_back({x, leavesBox ? m_level.boxes[wire.from.box].bottom : band.top});
            if (step + 1 < path.size()) {
                wire.points.push_back({x, band.bottom});
            }
        }
    }

    void routeBack(Level::Wire& wire) {
        const Rectangle& source = m_level.boxes[wire.from.box];
        const Rectangle& target = m_level.boxes[wire.to.box];
        const std::uint32_t sourceRow = m_rows.slots[wire.from.box].row;
        const std::uint32_t targetRow = m_rows.slots[wire.to.box].row;
        const auto bands = std::span(m_bands).subspan(std::min(sourceRow, targetRow),
                                                      std::max(sourceRow, targetRow) -
                                                          std::min(sourceRow, targetRow) + 1);
        double lane = std::ranges::min(bands, {}, &Band::left).left - clearance;
        // Wires to one box share a lane.
        if (const auto shared = m_lanes.find(wire.to.box); shared != m_lanes.end()) {
            lane = shared->second <= lane + clearance ? shared->second : lane;
        }
        m_lanes[wire.to.box] = lane;
        for (Band& band : bands) {
            band.left = lane;
        }
        if (!wire.from.port && source.left == m_bands[sourceRow].firstBoxLeft) {
            wire.points = {{source.left, source.bottom - 12}, {lane, source.bottom - 12}};
        } else {
            const double x = source.left + wire.from.port.value_or(clearance);
            const double y = m_bands[sourceRow].bottom + clearance / 2;
            wire.points = {{x, source.bottom}, {x, y}, {lane, y}};
        }
        if (!wire.to.port && target.left == m_bands[targetRow].firstBoxLeft) {
            wire.points.insert(wire.points.end(),
                               {{lane, target.top + 12}, {target.left, target.top + 12}});
        } else {
            const double x = target.left + wire.to.port.value_or(clearance);
            const double y = target.top - clearance;
            wire.points.insert(wire.points.end(), {{lane, y}, {x, y}, {x, target.top}});
        }
    }

    void fitFrame() {
        Rectangle bounds{infinity, infinity, -infinity, -infinity};
        const auto include = [&](Point point) {
            bounds = {std::min(bounds.left, point.x), std::min(bounds.top, point.y),
                      std::max(bounds.right, point.x), std::max(bounds.bottom, point.y)};
        };
        for (const Rectangle& box : m_level.boxes) {
            include({box.left, box.top});
            include({box.right, box.bottom});
        }
        for (const Level::Wire& wire : m_level.wires) {
            std::ranges::for_each(wire.points, include);
        }
        const double width = bounds.right - bounds.left;
        m_level.size = {std::max(width + 2 * margin, m_level.heading.width),
                        m_level.heading.height + bounds.bottom - bounds.top + margin};
        const double right = std::round((m_level.size.width - width) / 2) - bounds.left;
        const double down = m_level.heading.height - bounds.top;
        for (Rectangle& box : m_level.boxes) {
            box = {box.left + right, box.top + down, box.right + right, box.bottom + down};
        }
        for (Level::Wire& wire : m_level.wires) {
            for (Point& point : wire.points) {
                point = {point.x + right, point.y + down};
            }
            if (wire.from.box == Level::border) {
                wire.points.front().y = 0;
            }
            if (wire.to.box == Level::border) {
                wire.points.push_back({wire.points.back().x, m_level.size.height});
            }
        }
    }

    Level& m_level;
    Rows m_rows;
    /// For each wire that leads down, its x in each of its slots.
    std::vector<std::vector<double>> m_tracks;
    std::vector<Band> m_bands;
    std::map<std::uint32_t, double> m_lanes;
};

} // namespace

void layOutLevel(Level& level, Arranger& arranger) {
    if (level.sizes.empty()) {
        level.size = level.heading;
    } else {
        Router(level, placeInRows(level, arranger)).run();
    }
}

} // namespace fixscope
