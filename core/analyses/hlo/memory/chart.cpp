#include "core/analyses/hlo/memory/chart.h"

#include "core/analyses/hlo/memory/wording.h"
#include "core/formats/hlo/costs.h"
#include "core/formats/hlo/jax_names.h"
#include "core/formats/source_on_disk.h"
#include "core/results/unit.h"
#include "core/support/place.h"

#include <fmt/format.h>
#include <map>
#include <unordered_map>

namespace fixscope::hlo_memory {
namespace {

/// A stretch of the schedule that is shorter than this part of it has no room for a name.
constexpr Time leastSpan = 40;

/// Puts items that have the same key into one group.
class Grouper {
public:
    explicit Grouper(std::string title) { grouping.title = std::move(title); }

    /// The group is named for its heaviest item, so `describe()` runs only when that changes.
    template <typename Describe>
    void add(std::string key, std::uint64_t weight, Describe describe) {
        const auto [entry, isNew] = m_numbers.try_emplace(std::move(key), grouping.groups.size());
        if (isNew) {
            grouping.groups.push_back(describe());
            m_heaviest.push_back(weight);
        } else if (weight > m_heaviest[entry->second]) {
            grouping.groups[entry->second] = describe();
            m_heaviest[entry->second] = weight;
        }
        grouping.groupOf.push_back(entry->second);
    }
    void add(const std::string& title) {
        add(title, 0, [&] { return Chart::Group{title}; });
    }

    Chart::Grouping grouping;

private:
    std::unordered_map<std::string, std::uint32_t> m_numbers;
    std::vector<std::uint64_t> m_heaviest;
};

constexpr std::array kindTitles{"arguments", "constants", "residuals", "outputs", "temporaries"};

/// Names a source line for what it computes there: "softmax, 12 turns".
class LineTitles {
public:
    explicit LineTitles(const ValueTable& values) : m_values(values), m_module(values.module) {}

    std::string of(const Stay& stay) {
        const SourcePosition source = m_module.source(stay.line);
        const auto [entry, isNew] = m_files.try_emplace(source.file);
        auto& [text, starts] = entry->second;
        if (isNew) {
            text = sourceOnDisk(std::string(source.file), m_module.origin);
            starts = findLineStarts(text);
        }
        const std::string_view rest = std::string_view(text).substr(
            source.line <= starts.size() ? starts[source.line - 1] : text.size());
        const std::string call = callName(m_module, stay.line, rest.substr(0, rest.find('\n')));
        const OperationId loop = m_values.schedule.loopAround(m_values.makerOf(stay.written));
        const auto turns =
            loop && stay.kind == Stay::Kind::Residual ? tripCount(m_module, loop) : std::nullopt;
        return turns ? call + ", " + countOf(*turns, "turn") : call;
    }

private:
    const ValueTable& m_values;
    const hlo::Module& m_module;
    /// The text of each file, and where its lines start.
    std::map<std::string_view, std::pair<std::string, std::vector<std::uint32_t>>> m_files;
};

void addByLine(const Usage& usage, const Stay& stay, LineTitles& titles, Grouper& lines) {
    const hlo::Module& module = usage.values.module;
    const SourcePosition source = module.source(stay.line);
    if (stay.kind == Stay::Kind::Argument) {
        const std::string_view name = wholeArgument(module, stay.author);
        lines.add(name == module.nameOf(stay.author) ? "arguments"
                                                     : "argument " + std::string(name));
    } else if (stay.kind == Stay::Kind::Constant) {
        lines.add("constants");
    } else if (!source) {
        const hlo::Opcode opcode = module.opcode(stay.author);
        lines.add(module.mnemonic(opcode == Opcode::Fusion ? module.rootOf(stay.author, 0)
                                                           : stay.author));
    } else {
        // What is alive at the peak names the line, if anything of the line is.
        const std::uint64_t weight = stay.bytes + (usage.isAtPeak(stay) ? usage.peak() : 0);
        lines.add(fmt::format("{}:{}", source.file, source.line), weight,
                  [&] { return Chart::Group{titles.of(stay), stay.line}; });
    }
}

/// The scheduler interleaves the two passes a little, so they are parted where the fewest
/// instructions end up on the wrong side.
void addPasses(const ValueTable& values, std::vector<Chart::Span>& spans) {
    Range forward;
    Range backward;
    Time turn = 0;
    std::int64_t lead = 0;
    std::int64_t greatestLead = 0;
    for (Time time = 0; const OperationId operation : values.schedule.order()) {
        if (const hlo::Sweep sweep = sweepOf(values.module, operation); sweep != hlo::Sweep::None) {
            Range& range = sweep == hlo::Sweep::Forward ? forward : backward;
            range = {std::min(range.first, time), time};
            lead += sweep == hlo::Sweep::Forward ? 1 : -1;
            turn = lead > greatestLead ? time : turn;
            greatestLead = std::max(lead, greatestLead);
        }
        ++time;
    }
    if (greatestLead > 0 && turn < backward.last) {
        spans.push_back({forward.first, turn, "forward pass"});
        spans.push_back({turn + 1, backward.last, "backward pass"});
    }
}

std::vector<Chart::Span> spansOf(const ValueTable& values) {
    const hlo::Module& module = values.module;
    std::vector<Chart::Span> spans;
    for (const OperationId operation : values.schedule.order()) {
        if (module.opcode(operation) == Opcode::While && values.schedule.expands(operation) &&
            !values.schedule.loopAround(operation)) {
            const Time first = values.schedule.spanOf(module.calleesOf(operation).front()).first;
            const Time last = values.schedule.timeOf(operation);
            if (last - first >= values.schedule.end() / leastSpan) {
                std::string title =
                    loopText(module, operation).substr(std::string_view("the ").size());
                std::erase(title, '`');
                spans.push_back({first, last, std::move(title)});
            }
        }
    }
    if (spans.empty()) {
        addPasses(values, spans);
    }
    return spans;
}

} // namespace

Chart chartOf(const Usage& usage, std::uint32_t memorySpace) {
    const ValueTable& values = usage.values;
    Chart chart{.title = memorySpace == 0 ? "Memory over the schedule"
                                          : fmt::format("Memory space {}", memorySpace)};
    chart.positions.assign(values.schedule.order().begin(), values.schedule.order().end());
    chart.spans = spansOf(values);
    LineTitles titles(values);
    Grouper lines("line");
    Grouper scopes("scope");
    Grouper kinds("kind");
    for (const Stay& stay : usage.stays) {
        if (stay.memorySpace != memorySpace || stay.bytes == 0) {
            continue;
        }
        chart.items.push_back(
            {stay.range.first, stay.range.last, stay.bytes, stay.line, usage.cellOf(stay)});
        const std::string kind = kindTitles[static_cast<std::size_t>(stay.kind)];
        const std::string scope = values.module.scopeTitle(stay.author);
        addByLine(usage, stay, titles, lines);
        scopes.add(stay.kind <= Stay::Kind::Constant ? kind : scope.empty() ? "no scope" : scope);
        kinds.add(kind);
    }
    chart.groupings = {std::move(lines.grouping), std::move(scopes.grouping),
                       std::move(kinds.grouping)};
    return chart;
}

} // namespace fixscope::hlo_memory
