#include "core/analyses/hlo/memory/summary.h"

#include "core/analyses/hlo/cost_summary.h"
#include "core/analyses/hlo/memory/chart.h"
#include "core/analyses/hlo/memory/copies.h"
#include "core/analyses/hlo/memory/wording.h"
#include "core/formats/hlo/dump/buffers.h"
#include "core/formats/hlo/dump/difference.h"
#include "core/support/error.h"
#include "core/support/system/file.h"

#include <algorithm>
#include <fmt/format.h>
#include <set>

namespace fixscope::hlo_memory {
namespace {

using Type = SummaryTable::Column::Type;
using Columns = std::vector<SummaryTable::Column>;

constexpr std::size_t mostTransfers = 200;

/// In the order of Stay::Kind.
constexpr std::array<Badge, 5> kindBadges{{{"argument", "argument", Tone::Absent},
                                           {"constant", "constant", Tone::Absent},
                                           {"residual", "residual", Tone::Coarse},
                                           {"output", "output", Tone::Precise},
                                           {"temporary", "temporary", Tone::Partial}}};

/// In the order of Copy::Reason.
constexpr std::array<Badge, 10> reasonBadges{
    {{"undonated-argument", "not donated", Tone::Coarse},
     {"returned-twice", "returned twice", Tone::Coarse},
     {"read-after-update", "read after its update", Tone::Coarse},
     {"loop-state", "loop state", Tone::Partial},
     {"argument-layout", "argument's layout", Tone::Coarse},
     {"layout", "layout", Tone::Partial},
     {"transpose", "transpose", Tone::Absent},
     {"memory-space", "memory space", Tone::Absent},
     {"first-state", "a loop's first state", Tone::Absent},
     {"other", "other", Tone::Absent}}};

/// What XLA allocated in all, if its report lies beside the module and is about this module.
std::optional<std::uint64_t> allocatedBytes(const hlo::Module& module) {
    const std::string path =
        module.isScheduled ? hlo::bufferAssignmentBeside(module.origin.path) : "";
    if (path.empty() || !module.origin.mayRead(path)) {
        return {};
    }
    try {
        const hlo::BufferAssignment assignment(readFile(path));
        const hlo::InstructionIndex index(module);
        const auto fits = [&](const hlo::Buffer& buffer) {
            const OperationId maker = index.find(buffer.instruction);
            return maker &&
                   (module.shapeOf(maker).isTuple() || module.shapeOf(maker).text == buffer.shape ||
                    module.shapeOf(maker).paddedBytes == buffer.bytes);
        };
        const bool isOurs =
            !assignment.buffers.empty() && std::ranges::all_of(assignment.buffers, fits);
        return isOurs ? std::optional(assignment.totalBytes) : std::nullopt;
    } catch (const InputError&) {
        return {}; // The peak does not depend on it.
    }
}

class MemorySummary {
public:
    MemorySummary(const Usage& usage, Summary& summary)
        : m_usage(usage), m_values(usage.values), m_module(m_values.module), m_costs(m_module),
          m_summary(summary), m_order(usage.stays.ids().begin(), usage.stays.ids().end()) {
        std::erase_if(m_order, [&](StayId id) { return usage.stays[id].bytes == 0; });
        std::ranges::stable_sort(m_order, std::greater(), [&](StayId id) {
            return std::pair(usage.isAtPeak(usage.stays[id]), usage.stays[id].bytes);
        });
    }

    void fill() {
        m_summary.charts.push_back(chartOf(m_usage, 0));
        addPeak();
        addLines();
        addBuffers();
        addWeights();
        addCosts(m_module, m_costs, m_summary);
        addCopies();
        addOtherSpaces();
    }

private:
    void addPeak() {
        const OperationId there = m_values.schedule.order()[m_usage.peakTime];
        const std::string region = regionText(m_values, there);
        m_summary.headline =
            fmt::format("{}{} at the peak{}.", m_module.isScheduled ? "" : "An estimated ",
                        sizeText(m_usage.peak()), region.empty() ? "" : ", in " + region);
        m_summary.subject =
            m_module.isScheduled ? "as scheduled by XLA" : "an estimate: not yet scheduled";
        m_summary.figures.push_back({"peak-bytes", m_module.isScheduled ? "Peak" : "Estimated peak",
                                     m_usage.peak(), Unit::Bytes,
                                     "at " + quotedName(m_module, there), there});
        m_summary.focus = there;
        if (!m_order.empty()) {
            m_summary.focus = m_usage.stays[m_order.front()].line;
            m_summary.focusCell = m_usage.cellOf(m_usage.stays[m_order.front()]);
            m_summary.detail = largestPart();
        }
        if (!m_module.isScheduled) {
            m_summary.footnote =
                "The module has no schedule, so this takes the order of its text. XLA's "
                "peak may be well above or below: open the module after optimisation.";
        } else if (const auto allocated = allocatedBytes(m_module)) {
            const std::uint64_t gap = *allocated - std::min(*allocated, m_usage.peak());
            m_summary.figures.push_back(
                {"allocated-bytes", "Allocated by XLA", *allocated, Unit::Bytes, {}, {}, true});
            m_summary.figures.push_back(
                {"gap-bytes", "Lost in gaps", gap, Unit::Bytes, {}, {}, true});
            m_summary.footnote =
                fmt::format("XLA allocates {} for it, of which {} is padding and gaps.",
                            sizeText(*allocated), sizeText(gap));
        }
    }

    std::string largestPart() const {
        std::array<std::uint64_t, kindBadges.size()> bytes{};
        const Stay* residual = nullptr;
        for (const StayId id : m_order) {
            const Stay& stay = m_usage.stays[id];
            bytes[static_cast<std::size_t>(stay.kind)] += m_usage.isAtPeak(stay) ? stay.bytes : 0;
            residual = residual == nullptr && stay.kind == Stay::Kind::Residual ? &stay : residual;
        }
        const auto* largest = std::ranges::max_element(bytes);
        const std::string kept =
            residual == nullptr
                ? ""
                : "kept from " + regionText(m_values, m_values.makerOf(residual->written)) +
                      " for the gradient";
        const std::array<std::string_view, kindBadges.size()> words{
            "the arguments", "constants", kept, "the outputs", "temporary results"};
        return fmt::format("{:.0f}% is {}.",
                           100.0 * static_cast<double>(*largest) /
                               static_cast<double>(std::max<std::uint64_t>(m_usage.peak(), 1)),
                           words[static_cast<std::size_t>(largest - bytes.begin())]);
    }

    void addLines() {
        struct Line {
            std::uint64_t bytes = 0;
            std::uint64_t buffers = 0;
            const Chart::Item* largest = nullptr;
            const Chart::Group* group = nullptr;
        };
        const Chart& chart = m_summary.charts.front();
        const Chart::Grouping& grouping = chart.groupings.front();
        std::vector<Line> lines(grouping.groups.size());
        for (std::size_t at = 0; const Chart::Item& item : chart.items) {
            const std::uint32_t group = grouping.groupOf[at++];
            if (Range{item.first, item.last}.contains(m_usage.peakTime)) {
                const Line& line = lines[group];
                lines[group] = {line.bytes + item.amount, line.buffers + 1,
                                line.largest == nullptr || line.largest->amount < item.amount
                                    ? &item
                                    : line.largest,
                                &grouping.groups[group]};
            }
        }
        std::erase_if(lines, [](const Line& line) { return line.buffers == 0; });
        std::ranges::stable_sort(lines, std::greater(), &Line::bytes);
        SummaryTable& table = m_summary.tables.emplace_back(
            "lines", "Lines",
            Columns{{"bytes", "At the peak", Type::Number, Unit::Bytes},
                    {"buffers", "Buffers", Type::Number},
                    {"what", "What", Type::Prose},
                    {"source", "Source", Type::SourceLine}});
        for (const Line& line : lines) {
            table.add({line.largest->operation, line.largest->cell},
                      {line.bytes, line.buffers, line.group->title});
            if (line.group->line && line.bytes >= m_usage.peak() / 1000) {
                m_summary.callouts.push_back(
                    {.operation = line.largest->operation,
                     .text = sizeText(line.bytes),
                     .tone = line.bytes >= m_usage.peak() / 10 ? Tone::Partial : Tone::Absent,
                     .isAboutLine = true});
            }
        }
    }

    void addBuffers() {
        SummaryTable& table = m_summary.tables.emplace_back(
            "buffers", "Buffers",
            Columns{{"at-peak", "At the peak", Type::Number, Unit::Bytes},
                    {"bytes", "Size", Type::Number, Unit::Bytes},
                    {"kind", "Kind", Type::Badge},
                    {"shape", "Shape", Type::Code},
                    {"first", "From", Type::Number},
                    {"last", "To", Type::Number},
                    {"value", "Value", Type::Code}});
        for (const StayId id : m_order) {
            const Stay& stay = m_usage.stays[id];
            const PositionId position =
                m_values.positionOf(stay.kind == Stay::Kind::Argument ? stay.first : stay.last);
            table.add({stay.line, m_usage.cellOf(stay)},
                      {m_usage.isAtPeak(stay) ? stay.bytes : SummaryTable::Field(), stay.bytes,
                       kindBadges[static_cast<std::size_t>(stay.kind)],
                       shapeText(m_module, position), std::uint64_t{stay.range.first},
                       std::uint64_t{stay.range.last}, m_module.positionName(position)});
        }
    }

    void addWeights() {
        Measure atPeak{"Bytes at the peak", Unit::Bytes, Measure::Use::Colour,
                       Table<OperationId, std::uint64_t>(m_module.operations.size()), true};
        for (const StayId id : m_order) {
            const Stay& stay = m_usage.stays[id];
            atPeak.values[stay.author] += m_usage.isAtPeak(stay) ? stay.bytes : 0;
            if (stay.kind == Stay::Kind::Residual && m_summary.transfers.size() < mostTransfers &&
                stay.bytes >= m_usage.peak() / 1000) {
                m_summary.transfers.push_back({stay.author, stay.lastReader, stay.bytes});
            }
        }
        m_summary.measures.push_back(std::move(atPeak));
    }

    void addCopies() {
        SummaryTable table("copies", "Copies",
                           {{"bytes", "Size", Type::Number, Unit::Bytes},
                            {"runs", "Runs", Type::Number},
                            {"reason", "Reason", Type::Badge},
                            {"instruction", "Instruction", Type::Instruction}});
        for (const Copy& copy : findCopies(m_usage)) {
            const Stay& stay = m_usage.stays[copy.stay];
            table.add({copy.operation, m_usage.cellOf(stay)},
                      {stay.bytes, m_costs.runs[m_module.computationOf(copy.operation)],
                       reasonBadges[static_cast<std::size_t>(copy.reason)]});
        }
        if (!table.rows.empty()) {
            m_summary.tables.push_back(std::move(table));
        }
    }

    /// A TPU's fast memory and the host's each have a peak of their own.
    void addOtherSpaces() {
        constexpr std::size_t mostSpaces = 8;
        std::set<std::uint32_t> spaces;
        for (const StayId id : m_order) {
            if (m_usage.stays[id].memorySpace != 0 && spaces.size() < mostSpaces) {
                spaces.insert(m_usage.stays[id].memorySpace);
            }
        }
        for (const std::uint32_t space : spaces) {
            m_summary.figures.push_back({fmt::format("peak-bytes-in-space-{}", space),
                                         fmt::format("Peak in memory space {}", space),
                                         std::ranges::max(m_usage.curveOf(space)), Unit::Bytes});
            m_summary.charts.push_back(chartOf(m_usage, space));
        }
    }

    const Usage& m_usage;
    const ValueTable& m_values;
    const hlo::Module& m_module;
    const hlo::Costs m_costs;
    Summary& m_summary;
    /// The stays at the peak come first, and among equals the larger.
    std::vector<StayId> m_order;
};

} // namespace

void summarise(const History& history, Summary& summary) {
    MemorySummary(RangeDomain::of(history.trace())->usage(history.trace()), summary).fill();
}

} // namespace fixscope::hlo_memory
