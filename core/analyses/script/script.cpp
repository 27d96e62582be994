// A user's script as a dense problem. The script runs in fixscope-script, which also keeps its
// facts; here a fact is its number there, and its members for show.

#include "core/analyses/script/script.h"

#include "core/analyses/framework/dense/problem.h"
#include "core/analyses/script/program_data.h"
#include "core/support/error.h"
#include "core/support/system/process.h"
#include "core/support/text.h"

#include <deque>
#include <fmt/format.h>
#include <mutex>
#include <nlohmann/json.hpp>
#include <set>

namespace fixscope::script {
namespace {

using nlohmann::json;

constexpr dense::Words words{
    .start = {"start", "the bottom", "{self} starts at the script's bottom, {new}."},
    .boundary = {"boundary", "the boundary",
                 "The flow starts at {block}, so {self} is the script's boundary, {new}."},
    .join = {"join", "the join of the neighbours",
             "The script joins what flows into {block}: {new}."},
    .transfer = {"transfer", "transfer through {block}",
                 "The script's transfer function takes {0.value} to {new}."},
    .joinSymbol = "⊔"};

constexpr std::array<State, 2> scriptStates{{{"bottom"}, {"above bottom", Tone::Precise}}};

class ScriptProblem final : public dense::Problem {
public:
    ScriptProblem(const Request& request, Solver& solver)
        : Problem(request.program, {.words = &words}), m_solver(solver), m_path(request.analysis),
          m_stop(request.stop), m_data(request.program), m_bottoms(program.functions.size()),
          m_boundaries(program.functions.size()) {
        if (!m_worker.isRunning()) {
            throw InputError("this build of Fixscope cannot run scripts; install "
                             "qt6-declarative-dev and build it again");
        }
        const json script = ask({{"script", request.script}});
        using enum dense::Unreachable;
        const std::string unreachable = script["unreachable"];
        traits.direction =
            script["isBackward"] ? dense::Direction::Backward : dense::Direction::Forward;
        traits.unreachable = unreachable.empty()         ? dense::unreachableBlocksFor(request)
                             : unreachable == "included" ? Included
                             : unreachable == "isolated" ? Isolated
                                                         : Omitted;
        traits.widens = script["widens"];
        traits.narrows = script["narrows"];
        m_hasEdge = script["hasEdge"];
        m_hasTransferBlock = script["hasTransferBlock"];
    }

    void prepare(std::span<const FunctionId> functions) override {
        for (const FunctionId function : functions) {
            ask({"declare", function.value, m_data.describe(function)});
            m_bottomFacts.insert(m_bottoms[function] = factFrom("bottom", function, {}));
            m_boundaries[function] = factFrom("boundary", function, {});
        }
    }

    Value bottom(FunctionId function) const override { return m_bottoms[function]; }
    Value boundary(FunctionId function) override { return m_boundaries[function]; }
    void enter(FunctionId function) override { m_function = function; }
    Value join(Value left, Value right) override { return combine("join", left, right); }
    Value widen(Value old, Value next) override { return combine("widen", old, next); }
    Value narrow(Value old, Value next) override { return combine("narrow", old, next); }

    Value transfer(BlockId block, Value entering) override {
        return factFrom("transfer", m_function, {positionOf(block), number(entering)});
    }

    Value cross(EdgeId edge, Value leaving) override {
        const BlockId entry = program.functions[m_function].blocks.front();
        const std::uint32_t position = edge.value - program.blocks[entry].successors.first;
        return m_hasEdge ? factFrom("edge", m_function, {position, number(leaving)}) : leaving;
    }

    bool isAtMost(Value left, Value right) const override {
        const json request{"isAtMost", fact(right).function.value, number(left), number(right)};
        return left == right || askQuietly(request) == true;
    }

    std::span<const State> states() const override { return scriptStates; }
    const State& state(Value value) const override {
        return scriptStates[m_bottomFacts.contains(value) ? 0 : 1];
    }
    std::string detail(Value value, ValueStyle style) const override {
        const std::vector<std::string>& all = fact(value).members;
        if (!style.isPrinted && (all.empty() || fact(value).isWord)) {
            return all.empty() ? "{}" : oneLine(all.front(), style.limit);
        }
        return dense::spell(all, style);
    }
    std::vector<Value> landmarks() const override { return {*m_bottomFacts.begin()}; }
    std::vector<std::string> members(Value value, std::optional<Value> except,
                                     std::size_t most) const override {
        std::vector<std::string> found;
        std::ranges::set_difference(fact(value).members,
                                    except ? fact(*except).members : std::vector<std::string>(),
                                    std::back_inserter(found));
        found.resize(std::min(found.size(), most));
        return found;
    }
    std::size_t memberCount(Value value) const override { return fact(value).members.size(); }

    std::optional<Value> parse(const Anchor& cell, std::string_view text) override {
        const FunctionId function = program.functionOf(cell.operation);
        return text == "bottom" ? bottom(function)
                                : factFrom("parse", function, json::array({membersIn(text)}));
    }

    std::vector<dense::Change> changesWithin(BlockId block, Value entering) const override {
        std::vector<OperationId> instructions = m_data.instructions(block);
        if (!isForward()) {
            std::ranges::reverse(instructions);
        }
        const json found = m_hasTransferBlock
                               ? json()
                               : askQuietly({"within", program.blocks[block].function.value,
                                             positionOf(block), number(entering)});
        std::vector<dense::Change> changes;
        for (std::size_t index = 0; index < std::min(found.size(), instructions.size()); ++index) {
            changes.push_back(
                {instructions[index], linesIn(found[index][0]), linesIn(found[index][1])});
        }
        return changes;
    }

    std::string crossing(EdgeId /*edge*/, std::size_t /*limit*/) const override {
        return m_hasEdge ? " after its edge" : "";
    }
    std::string boundaryText(FunctionId function, std::size_t limit) const override {
        return braced(m_boundaries[function], limit);
    }

private:
    struct Fact {
        std::vector<std::string> members;
        /// Not a collection: its one member is all of it.
        bool isWord = false;
        /// Where it was first met.
        FunctionId function;
    };

    static std::uint32_t number(Value value) { return static_cast<std::uint32_t>(value); }
    const Fact& fact(Value value) const { return m_facts[number(value)]; }
    std::uint32_t positionOf(BlockId block) const {
        return block.value - program.functions[program.blocks[block].function].blocks.first;
    }
    static std::vector<std::string> linesIn(const json& list) {
        std::vector<std::string> lines;
        for (const json& member : list) {
            lines.push_back(oneLine(member.get<std::string>()));
        }
        std::ranges::sort(lines);
        lines.erase(std::ranges::unique(lines).begin(), lines.end());
        return lines;
    }

    Value combine(const char* operation, Value left, Value right) {
        return factFrom(operation, m_function, {number(left), number(right)});
    }

    Value factFrom(const char* operation, FunctionId function, const json& arguments) {
        json request{operation, function.value};
        for (const json& argument : arguments) {
            request.push_back(argument);
        }
        const std::size_t known = m_facts.size();
        const json result = ask(request);
        for (std::size_t added = known; added < m_facts.size(); ++added) {
            m_facts[added].function = function;
        }
        return Value{result.get<std::uint32_t>()};
    }

    /// For the run. Throws InputError for an error in the script.
    json ask(const json& request) {
        const json reply = exchange(request, m_stop);
        if (!reply.is_object()) {
            throw InputError(m_path, {},
                             m_stop.stop_requested()
                                 ? "the run was cancelled"
                                 : "the script was ended, having used 2 GiB of memory or being "
                                   "stuck where it could not be interrupted");
        }
        if (reply.contains("error")) {
            throw InputError(m_path, {reply["error"]["line"], 1},
                             oneLine(reply["error"]["cause"].get<std::string>(), 1000));
        }
        for (const json& added : reply["facts"]) {
            m_facts.push_back(
                {linesIn(added.is_string() ? json::array({added}) : added), added.is_string(), {}});
        }
        for (const json& warning : reply["warnings"]) {
            m_solver.warn(fmt::format("{}:{}:1: warning: {}", m_path, warning[0].get<std::size_t>(),
                                      oneLine(warning[1].get<std::string>())));
        }
        return reply["result"];
    }

    /// For views, which make no new facts and must not fail. Null if the script does.
    json askQuietly(const json& request) const {
        const json reply = exchange(request, {});
        return reply.is_object() ? reply.value("result", json()) : json();
    }

    json exchange(const json& request, const std::stop_token& stop) const {
        const std::scoped_lock lock(m_mutex);
        const auto reply =
            m_worker.ask(request.dump(-1, ' ', false, json::error_handler_t::replace), stop);
        return json::parse(reply.value_or(""), nullptr, false);
    }

    /// Only for as long as the run lasts.
    Solver& m_solver;
    std::string m_path;
    std::stop_token m_stop;
    ProgramData m_data;
    mutable std::mutex m_mutex;
    mutable Process m_worker{companionPath("fixscope-script")};
    bool m_hasEdge = false;
    bool m_hasTransferBlock = false;
    FunctionId m_function;
    std::deque<Fact> m_facts;
    Table<FunctionId, Value> m_bottoms;
    Table<FunctionId, Value> m_boundaries;
    std::set<Value> m_bottomFacts;
};

std::unique_ptr<Analysis> makeScript(Solver& solver, const Request& request) {
    return dense::makeAnalysis(solver, request, solver.addDomain<ScriptProblem>(request, solver));
}

} // namespace

const AnalysisInfo info{"script", "Script", dense::appliesTo, makeScript};

} // namespace fixscope::script
