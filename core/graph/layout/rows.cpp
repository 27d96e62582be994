#include "core/graph/layout/rows.h"

#include <algorithm>
#include <cmath>
#include <span>

namespace fixscope {
namespace {

constexpr double boxSpacing = 24;
constexpr double laneWidth = 8;
/// More wires than this between two boxes run together as one trunk.
constexpr std::size_t mostParallelLanes = 3;
/// Boxes that nothing else orders wrap into rows of this many.
constexpr std::uint32_t looseBoxesInRow = 3;
constexpr std::size_t plugsCompared = 100;

/// Without this, boxes with no arcs, or with one each to a common hub, would make one long row.
void wrapLooseItems(Piece& piece, std::size_t boxCount) {
    std::vector<std::uint32_t> degrees(piece.items.size());
    for (const Piece::Bundle& bundle : piece.bundles) {
        if (bundle.from < boxCount && bundle.to < boxCount) {
            ++degrees[bundle.from];
            ++degrees[bundle.to];
        }
    }
    std::map<std::pair<std::uint32_t, bool>, std::uint32_t> spokes;
    for (Piece::Bundle& bundle : piece.bundles) {
        const bool isInward = degrees[bundle.from] == 1;
        if (bundle.from < boxCount && bundle.to < boxCount &&
            (isInward || degrees[bundle.to] == 1)) {
            const std::uint32_t number = spokes[{isInward ? bundle.to : bundle.from, isInward}]++;
            bundle.length = static_cast<std::int32_t>(1 + number / looseBoxesInRow);
        }
    }
    std::vector<std::uint32_t> loose;
    for (std::uint32_t item = 0; item < boxCount; ++item) {
        if (degrees[item] == 0) {
            loose.push_back(item);
        }
    }
    for (std::size_t number = looseBoxesInRow; number < loose.size(); ++number) {
        piece.bundles.push_back({loose[number - looseBoxesInRow], loose[number]});
    }
}

/// Parallel wires become one bundle, and all ports on one side of a box become one pinned item.
/// That keeps a piece small however many arcs cross its region.
Piece pieceFor(const Level& level, std::vector<std::size_t>& bundleOfWire) {
    Piece piece;
    for (const Size& size : level.sizes) {
        piece.items.push_back({static_cast<std::int32_t>(size.width + boxSpacing)});
    }
    std::map<std::pair<std::uint32_t, std::uint32_t>, std::size_t> bundles;
    for (const Level::Wire& wire : level.wires) {
        const std::pair ends(wire.from.box, wire.to.box);
        if (!wire.leadsBack() && bundles.try_emplace(ends, piece.bundles.size()).second) {
            const auto itemAt = [&](std::uint32_t box, Piece::Pin pin) {
                if (box != Level::border) {
                    return box;
                }
                piece.items.push_back({static_cast<std::int32_t>(laneWidth), pin});
                return static_cast<std::uint32_t>(piece.items.size() - 1);
            };
            piece.bundles.push_back(
                {itemAt(ends.first, Piece::Pin::Top), itemAt(ends.second, Piece::Pin::Bottom)});
        }
        bundleOfWire.push_back(wire.leadsBack() ? 0 : bundles[ends]);
    }
    wrapLooseItems(piece, level.sizes.size());
    return piece;
}

/// Moves the slots of a row as little as possible, by least squares, so that none overlap and
/// their order stays: neighbours that collide move as one run (pool adjacent violators).
void separate(std::vector<Rows::Slot>& slots, const std::vector<std::uint32_t>& row) {
    struct Run {
        double leftSum = 0;
        double weight = 0;
        double width = 0;
        std::size_t count = 0;
        double left() const { return leftSum / weight; }
    };
    std::vector<Run> runs;
    for (const std::uint32_t id : row) {
        const Rows::Slot& slot = slots[id];
        const double weight = slot.width > laneWidth ? 4 : 1;
        Run run{weight * (slot.middle - slot.width / 2), weight, slot.width, 1};
        for (; !runs.empty() && runs.back().left() + runs.back().width > run.left();
             runs.pop_back()) {
            const Run& before = runs.back();
            run = {before.leftSum + run.leftSum - run.weight * before.width,
                   before.weight + run.weight, before.width + run.width, before.count + run.count};
        }
        runs.push_back(run);
    }
    auto next = row.begin();
    for (const Run& run : runs) {
        double left = run.left();
        for (std::size_t member = 0; member < run.count; ++member) {
            Rows::Slot& slot = slots[*next++];
            slot.middle = left + slot.width / 2;
            left += slot.width;
        }
    }
}

/// A frame was laid out before anything was known of what is around it. It is mirrored if its ports
/// then come more nearly in the order of where their wires lead.
void mirrorBoxes(const Rows& rows, Level& level) {
    struct Plug {
        Level::End* end;
        bool isOnTop;
        /// The slot next along the wire, and the end of the wire if that is one.
        std::uint32_t neighbour;
        const Level::End* other;
    };
    std::vector<std::vector<Plug>> plugs(level.sizes.size());
    std::vector<bool> isFixed(level.sizes.size());
    for (std::size_t number = 0; number < level.wires.size(); ++number) {
        auto& [from, to, isLabelled, points] = level.wires[number];
        const auto& path = rows.paths[number];
        if (from.port) {
            isFixed[from.box] = isFixed[from.box] || path.empty();
            plugs[from.box].push_back({&from, false, path.empty() ? 0 : path[1], &to});
        }
        if (to.port) {
            isFixed[to.box] = isFixed[to.box] || path.empty();
            plugs[to.box].push_back({&to, true, path.empty() ? 0 : path[path.size() - 2], &from});
        }
    }
    const auto farEnd = [&](const Plug& plug) {
        const bool isPort = plug.other->box == plug.neighbour && plug.other->port;
        return rows.slots[plug.neighbour].middle +
               (isPort ? *plug.other->port - level.sizes[plug.neighbour].width / 2 : 0);
    };
    level.isMirrored.assign(level.sizes.size(), false);
    for (std::size_t box = 0; box < plugs.size(); ++box) {
        const auto sample = std::span(plugs[box]).first(std::min(plugs[box].size(), plugsCompared));
        std::ptrdiff_t crossingsSaved = 0;
        double lengthSaved = 0;
        for (const Plug& plug : sample) {
            const double port = *plug.end->port - level.sizes[box].width / 2;
            const double goal = farEnd(plug) - rows.slots[box].middle;
            lengthSaved += std::abs(goal - port) - std::abs(goal + port);
            for (const Plug& second : sample) {
                const double order =
                    (*plug.end->port - *second.end->port) * (farEnd(plug) - farEnd(second));
                crossingsSaved += plug.isOnTop != second.isOnTop || order == 0 ? 0
                                  : order < 0                                  ? 1
                                                                               : -1;
            }
        }
        if (!isFixed[box] &&
            (crossingsSaved > 0 || (crossingsSaved == 0 && lengthSaved > boxSpacing))) {
            level.isMirrored[box] = true;
            for (const Plug& plug : plugs[box]) {
                plug.end->port = level.sizes[box].width - *plug.end->port;
            }
        }
    }
}

/// Goes down the rows, moving each slot along with those above it and in line with its ports.
void alignWithPorts(Rows& rows, const Level& level) {
    struct Hop {
        std::uint32_t from = 0;
        /// How far right of the slot above this one should stand.
        double offset = 0;
    };
    std::vector<std::vector<Hop>> hopsInto(rows.slots.size());
    for (std::size_t number = 0; number < level.wires.size(); ++number) {
        const auto& path = rows.paths[number];
        const auto portOffset = [&](const Level::End& end, std::uint32_t slot) {
            return end.box == slot && end.port
                       ? std::optional(*end.port - level.sizes[slot].width / 2)
                       : std::nullopt;
        };
        for (std::size_t step = 1; step < path.size(); ++step) {
            const auto above = portOffset(level.wires[number].from, path[step - 1]);
            const auto below = portOffset(level.wires[number].to, path[step]);
            const double planned =
                rows.slots[path[step]].middle - rows.slots[path[step - 1]].middle;
            const bool isInLine = (above || below) && std::abs(planned) < laneWidth;
            hopsInto[path[step]].push_back(
                {path[step - 1], isInLine ? above.value_or(0) - below.value_or(0) : planned});
        }
    }
    const std::vector<Rows::Slot> planned = rows.slots;
    std::vector<std::vector<std::uint32_t>> members(rows.count);
    for (std::uint32_t id = 0; id < rows.slots.size(); ++id) {
        members[rows.slots[id].row].push_back(id);
    }
    double drift = 0;
    for (std::vector<std::uint32_t>& row : members) {
        for (const std::uint32_t id : row) {
            std::vector<double> wishes;
            for (const Hop& hop : hopsInto[id]) {
                wishes.push_back(rows.slots[hop.from].middle + hop.offset);
            }
            std::ranges::sort(wishes);
            rows.slots[id].middle =
                wishes.empty() ? planned[id].middle + drift : wishes[(wishes.size() - 1) / 2];
        }
        std::ranges::sort(row, {}, [&](std::uint32_t id) {
            return std::tuple(planned[id].middle, rows.slots[id].middle, id);
        });
        separate(rows.slots, row);
        if (!row.empty()) {
            drift = rows.slots[row[row.size() / 2]].middle - planned[row[row.size() / 2]].middle;
        }
    }
}

} // namespace

Rows placeInRows(Level& level, Arranger& arranger) {
    std::vector<std::size_t> bundleOfWire;
    const Piece piece = pieceFor(level, bundleOfWire);
    const Arrangement arrangement = arranger.arrange(piece);
    Rows rows;
    const auto addSlot = [&](std::int32_t row, double width, double middle) {
        rows.slots.push_back({static_cast<std::uint32_t>(row), width, middle});
        rows.count = std::max(rows.count, rows.slots.back().row + 1);
        return static_cast<std::uint32_t>(rows.slots.size() - 1);
    };
    for (std::size_t box = 0; box < level.sizes.size(); ++box) {
        addSlot(arrangement.rows[box], level.sizes[box].width + boxSpacing,
                arrangement.middles[box]);
    }
    const auto slotAt = [&](std::uint32_t item) {
        return item < level.sizes.size()
                   ? item
                   : addSlot(arrangement.rows[item], laneWidth, arrangement.middles[item]);
    };
    std::vector<std::vector<std::size_t>> wiresOfBundle(piece.bundles.size());
    for (std::size_t wire = 0; wire < level.wires.size(); ++wire) {
        if (!level.wires[wire].leadsBack()) {
            wiresOfBundle[bundleOfWire[wire]].push_back(wire);
        }
    }
    for (std::size_t wire = 0; wire < level.wires.size(); ++wire) {
        auto& path = rows.paths.emplace_back();
        if (level.wires[wire].leadsBack()) {
            continue;
        }
        const std::vector<std::size_t>& parallel = wiresOfBundle[bundleOfWire[wire]];
        if (parallel.size() > mostParallelLanes && parallel.front() != wire) {
            path = rows.paths[parallel.front()];
            continue;
        }
        const Piece::Bundle& bundle = piece.bundles[bundleOfWire[wire]];
        path.push_back(slotAt(bundle.from));
        for (std::int32_t row = arrangement.rows[bundle.from];
             const std::int32_t crossing : arrangement.crossings[bundleOfWire[wire]]) {
            path.push_back(addSlot(++row, laneWidth, crossing));
        }
        path.push_back(slotAt(bundle.to));
    }
    mirrorBoxes(rows, level);
    alignWithPorts(rows, level);
    return rows;
}

} // namespace fixscope
