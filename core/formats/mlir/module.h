#pragma once

#include "core/formats/mlir/format.h"
#include "core/formats/mlir/location.h"
#include "core/formats/mlir/meaning.h"
#include "core/ir/graph_regions.h"

#include <map>

namespace fixscope::mlir {

using ValueId = Index<struct ValueTag>;
using StringId = Index<struct StringTag>;
using AttributeId = Index<struct AttributeTag>;
using NameId = Index<struct NameTag>;

/// A result or a block's argument.
struct SsaValue {
    OperationId definition;
    StringId type;
};

/// A string, number, truth value or symbol. An array of them is an attribute for each element.
struct Attribute {
    StringId name;
    StringId text;
    bool isSymbol = false;
};

/// What MLIR knows of an operation beyond its row in Program::operations.
struct Details {
    /// None for the header of a region, and for an argument.
    NameId name;
    /// Where its name starts in the file.
    std::uint32_t offset = 0;
    /// Its place in its function, children before their parent. For an argument, its position.
    std::uint32_t number = 0;
    LocationId location;
    IndexRange<ValueId> results;
    IndexRange<FunctionId> regions;
    IndexRange<AttributeId> properties;
    IndexRange<AttributeId> attributes;
};

struct Body {
    /// The module, or the part of a split file, in which its symbols are looked up.
    std::uint32_t symbolTable = 0;
    /// The arguments of its entry block.
    IndexRange<ValueId> arguments;
    /// The blocks of a region are joined into one, in the order of the text.
    bool hadManyBlocks = false;
};

/// An MLIR file as a tree of regions, for TensorFlow and StableHLO, which have no branches between
/// blocks. Each named function is followed by all of the regions inside it, outer ones first. Each
/// is a Function of one block: a header, the arguments, and the operations.
class Module final : public Program, public GraphRegions, public Described {
public:
    // The parser fills these in, besides the tables of the Program.
    std::string file;
    std::vector<std::uint32_t> lineStarts;
    Table<OperationId, Details> details;
    Table<FunctionId, Body> bodies;
    Table<ValueId, SsaValue> values;
    /// Runs parallel to operandPool.
    std::vector<ValueId> inputPool;
    Table<AttributeId, Attribute> attributes;
    Locations locations;
    Table<NameId, std::string> names;
    /// By name: the operation's own dialect says that it touches no memory.
    std::vector<bool> isPure;
    Table<StringId, std::string> strings;

    /// Works out all that follows from what the parser filled in.
    void finish();

    const Meaning& meaning(OperationId operation) const {
        const NameId name = details[operation].name;
        return name ? m_meanings[name] : m_nothing;
    }
    /// Whether it is pure, or says that it is stateless. TensorFlow defines some calls as pure
    /// whatever they call, and only `trustsCalls` takes its word where the callee is at hand.
    bool isQuiet(OperationId operation, bool trustsCalls) const;
    bool isResource(ValueId value) const { return m_isResourceType[values[value].type.value]; }
    std::span<const ValueId> inputs(OperationId operation) const {
        return std::span(inputPool).subspan(operations[operation].firstOperand,
                                            operands(operation).size());
    }
    /// None past the last operand.
    ValueId input(OperationId operation, std::size_t position) const {
        return position < inputs(operation).size() ? inputs(operation)[position] : ValueId();
    }
    /// Which result of its operation a value is.
    std::uint32_t position(ValueId value) const {
        return value.value - details[values[value].definition].results.first;
    }
    /// The value that a function or region hands back in a position. None if we cannot tell.
    ValueId returned(FunctionId function, std::size_t position) const;
    /// A named function and the regions inside it.
    IndexRange<FunctionId> family(FunctionId function) const;
    /// The operations of a named function by number, without headers and arguments.
    std::span<const OperationId> postOrder(FunctionId function) const {
        return m_postOrder[function];
    }

    /// Empty if there is none. `element` picks from an array.
    std::string_view attribute(OperationId operation, std::string_view name,
                               std::size_t element = 0) const;
    /// The functions that a call, branch or loop names, with none for each that is not there.
    std::vector<FunctionId> called(OperationId operation) const;
    /// The one operation inside an island, launch or cluster, if there is just one.
    OperationId wrapped(OperationId operation) const;
    std::string valueName(ValueId value) const;

    const FormatInfo& format() const override { return formatInfo; }
    std::string id(OperationId operation) const override;
    std::string name(OperationId operation) const override;
    std::string mnemonic(OperationId operation) const override;
    std::vector<Token> tokens(OperationId operation, Verbosity verbosity) const override;
    std::string edgeLabel(EdgeId /*edge*/) const override { return {}; }
    std::uint32_t line(OperationId operation) const override;
    bool isImplicit(OperationId operation) const override;
    SourcePosition source(OperationId operation) const override {
        return locations.position(locationOf(operation));
    }
    std::vector<std::string> sourceFiles() const override { return locations.files(); }
    bool hasControlFlow() const override { return false; }
    std::vector<FunctionId> callees(OperationId operation) const override;
    std::string_view nameScope(OperationId operation) const override {
        return locations.nameScope(locationOf(operation));
    }
    std::string caption(OperationId operation) const override;
    Category category(OperationId operation) const override;
    std::vector<Property> properties(OperationId operation) const override;
    std::vector<StackFrame> sourceStack(OperationId operation) const override {
        return locations.stack(locationOf(operation));
    }
    bool isGraph(FunctionId region) const override {
        return functions[region].owner && meaning(functions[region].owner).role == Role::Graph;
    }

    /// Visits the attributes in `<{...}>` and then those in `{...}`.
    template <typename Visit>
    void forEachAttribute(OperationId operation, Visit visit) const {
        for (const auto range : {details[operation].properties, details[operation].attributes}) {
            for (const AttributeId attribute : range) {
                visit(attributes[attribute]);
            }
        }
    }
    /// The function that a symbol names, as seen from an operation. None if there is none.
    FunctionId resolve(OperationId operation, StringId symbol) const;

private:
    void nameFunctions();
    void numberOperations();
    LocationId locationOf(OperationId operation) const;

    Meaning m_nothing{Meaning::Effects::None};
    Table<NameId, Meaning> m_meanings;
    std::vector<bool> m_isResourceType;
    Lists<FunctionId, OperationId> m_postOrder;
    std::map<std::pair<std::uint32_t, std::string_view>, FunctionId> m_symbols;
    /// Of the named functions. Where two share a symbol, the later ones are numbered.
    std::map<FunctionId, std::string> m_functionNames;
};

} // namespace fixscope::mlir
