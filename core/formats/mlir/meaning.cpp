#include "core/formats/mlir/meaning.h"

#include <algorithm>
#include <array>
#include <charconv>

namespace fixscope::mlir {
namespace {

#include "resources/tables/tensorflow_effects.inc"

using Effects = Meaning::Effects;

/// What the table of effects does not tell: how values and control pass through an operation.
struct Structure {
    std::string_view name;
    Role role = Role::Plain;
    std::string_view calleeAttributes = {};
    std::uint32_t firstArgument = 0;
    bool isPure = false;
};

constexpr auto structures = std::to_array<Structure>({
    {"tf.Identity", Role::Identity},
    {"tf.IdentityN", Role::Identity},
    {"tf.Cast", Role::Cast},
    {"tf.TPUReplicatedInput", Role::ReplicatedInput},
    {"tf_device.replicate", Role::Replicate},
    {"tf.Assert", Role::Assert},
    {"func.call", Role::Call, "callee"},
    {"tf_device.cluster_func", Role::Call, "func"},
    {"tf.RemoteCall", Role::Call, "f", 1},
    {"tf.XlaCallModule", Role::CallModule, "function_list"},
    {"tf.If", Role::Branch, "then_branch,else_branch", 1},
    {"tf.Case", Role::Branch, "branches", 1},
    {"tf.While", Role::While, "cond,body"},
    {"tf_executor.graph", Role::Graph},
    {"tf_executor.island", Role::Wrapper},
    {"tf_device.launch", Role::Wrapper},
    {"tf_device.cluster", Role::Wrapper},
    {"tf.IfRegion", Role::BranchRegion},
    {"tf.CaseRegion", Role::BranchRegion},
    {"tf.WhileRegion", Role::WhileRegion},
    {"tf.Yield", Role::Return},
    {"tf_executor.yield", Role::Yield},
    {"tf_executor.fetch", Role::Fetch},
    {.name = "func.return", .role = Role::Return, .isPure = true},
    {.name = "tf_device.return", .role = Role::Return, .isPure = true},

    {.name = "builtin.unrealized_conversion_cast", .isPure = true},
});

/// Removes the text up to the first separator, and the separator.
std::string_view takeField(std::string_view& text, char separator) {
    const std::string_view field = text.substr(0, text.find(separator));
    text.remove_prefix(std::min(field.size() + 1, text.size()));
    return field;
}

std::vector<std::string_view> fieldsOf(std::string_view text, char separator) {
    std::vector<std::string_view> fields;
    while (!text.empty()) {
        fields.push_back(takeField(text, separator));
    }
    return fields;
}

/// From ACTION:KIND, or ACTION:KIND:WHERE with in2, in1+, in* or out0.
DeclaredEffect parseEffect(std::string_view text) {
    using enum DeclaredEffect::Target;
    constexpr std::array<std::string_view, 4> actions{"read", "write", "alloc", "free"};
    DeclaredEffect effect;
    effect.action = Action(std::ranges::find(actions, takeField(text, ':')) - actions.begin());
    effect.kind = takeField(text, ':');
    if (!text.empty()) {
        const bool isOpenEnded = text.ends_with('*') || text.ends_with('+');
        effect.target =
            text.starts_with("out") ? Result : (isOpenEnded ? ResourceOperands : Operand);
        std::from_chars(text.begin() + (effect.target == Result ? 3 : 2), text.end(),
                        effect.position);
    }
    return effect;
}

Meaning parseRow(std::string_view row) {
    using enum Meaning::Key;
    Meaning meaning;
    takeField(row, '|');
    const std::string_view kind = takeField(row, '|');
    meaning.effects = kind.empty()         ? Effects::None
                      : kind == "declared" ? Effects::Declared
                                           : Effects::Undeclared;
    std::ranges::transform(fieldsOf(takeField(row, '|'), ' '), std::back_inserter(meaning.declared),
                           parseEffect);
    std::string_view key = takeField(row, '|');
    const std::string_view keying = takeField(key, ':');
    meaning.keyAttributes = fieldsOf(key, ',');
    meaning.key = keying == "attrs"            ? Attributes
                  : keying == "per-op"         ? PerOperation
                  : keying == "ignored"        ? Ignored
                  : keying == "ordering-token" ? OrderingToken
                                               : Global;
    if (row == "call") {
        meaning.role = Role::Call;
        meaning.calleeAttributes = {"f"};
    } else if (!row.empty()) {
        meaning.role = row == "fresh-handle" ? Role::FreshHandle : Role::NamedHandle;
    }
    return meaning;
}

} // namespace

Meaning meaningOf(std::string_view operation) {
    static const std::vector<std::string_view> rows = fieldsOf(tensorflowOperations, '\n');
    Meaning meaning;
    if (operation.starts_with("tf.") && operation != "tf.") {
        const auto nameOf = [](std::string_view row) { return takeField(row, '|'); };
        const auto found = std::ranges::equal_range(rows, operation.substr(3), {}, nameOf);
        if (!found.empty()) {
            meaning = parseRow(found.front());
        }
    }
    meaning.category = categoryOf(operation);
    if (operation == "tf_executor.Switch" || operation == "tf_executor._SwitchN") {
        meaning.routing = Meaning::Routing::Switch;
    } else if (operation == "tf_executor.Merge") {
        meaning.routing = Meaning::Routing::Merge;
    }
    // These two dialects only compute, whether or not their definitions were loaded.
    if (operation.starts_with("arith.") || operation.starts_with("math.")) {
        meaning.effects = Effects::None;
    }
    const auto* structure = std::ranges::find(structures, operation, &Structure::name);
    if (structure != structures.end()) {
        meaning.role = structure->role;
        meaning.calleeAttributes = fieldsOf(structure->calleeAttributes, ',');
        meaning.firstArgument = structure->firstArgument;
        meaning.effects = structure->isPure ? Effects::None : meaning.effects;
    }
    return meaning;
}

} // namespace fixscope::mlir
