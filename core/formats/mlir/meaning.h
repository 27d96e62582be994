#pragma once

// What TensorFlow's operations do, as far as resources and their order are concerned.

#include "core/formats/mlir/category.h"

#include <cstdint>
#include <string_view>
#include <vector>

namespace fixscope::mlir {

enum class Action : std::uint8_t { Read, Write, Allocate, Free };

/// An effect that TensorFlow's definition of an operation states.
struct DeclaredEffect {
    enum class Target : std::uint8_t {
        Operation, ///< On no value, but on all of its kind that have the same key.
        Operand,
        ResourceOperands, ///< All of them, from the position onward.
        Result,
    };

    Action action = Action::Read;
    /// Such as "Variable" or "Send".
    std::string_view kind;
    Target target = Target::Operation;
    std::uint32_t position = 0;
};

enum class Role : std::uint8_t {
    Plain,
    FreshHandle,
    NamedHandle,
    Identity,
    Cast,
    ReplicatedInput,
    Replicate,
    Assert,
    Call,
    CallModule,
    Branch, ///< tf.If and tf.Case.
    While,
    Graph,
    Wrapper, ///< An island, a launch or a cluster.
    BranchRegion,
    WhileRegion,
    Return, ///< A terminator without effects.
    Yield,
    Fetch,
};

struct Meaning {
    enum class Effects : std::uint8_t { Undeclared, Declared, None };
    /// How two operations with an effect on no value tell whether they touch the same thing.
    enum class Key : std::uint8_t { Global, Attributes, PerOperation, Ignored, OrderingToken };

    /// In an executor graph, only one result of a Switch is live, and a Merge runs if any input is.
    enum class Routing : std::uint8_t { None, Switch, Merge };

    Effects effects = Effects::Undeclared;
    Routing routing = Routing::None;
    Role role = Role::Plain;
    Key key = Key::Global;
    Category category = Category::Other;
    std::vector<DeclaredEffect> declared;
    std::vector<std::string_view> keyAttributes;
    /// The attributes that name the functions that it runs. A loop's condition is first.
    std::vector<std::string_view> calleeAttributes;
    /// The position of the operand that becomes their first argument.
    std::uint32_t firstArgument = 0;

    bool isTerminator() const { return role >= Role::Return; }
    /// Whether it does just what the operations in its regions do.
    bool isTransparent() const { return role >= Role::Graph && role <= Role::WhileRegion; }
};

/// An operation that we have never heard of is undeclared, and so may do anything.
Meaning meaningOf(std::string_view operation);

} // namespace fixscope::mlir
