#pragma once

// Copies what MLIR's parser built into the flat tables of a Module.

#include "core/formats/mlir/module.h"
#include "core/formats/mlir/plugin/inspection.h"
#include "core/formats/mlir/plugin/locations.h"
#include "core/formats/mlir/plugin/parser.h"
#include "core/support/error.h"

#include <llvm/ADT/StringExtras.h>
#include <mlir/IR/BuiltinTypes.h>
#include <mlir/IR/Operation.h>
#include <mlir/Interfaces/SideEffectInterfaces.h>

namespace fixscope::mlir {

class Copier {
public:
    explicit Copier(Module& module) : m_module(module) {}

    void copy(const Chunk& chunk) {
        m_chunk = &chunk;
        ::mlir::Block& top = chunk.root().getRegion(0).front();
        std::vector<std::pair<::mlir::Block*, std::uint32_t>> pending{{&top, m_symbolTables++}};
        for (std::size_t next = 0; next < pending.size(); ++next) {
            const auto [block, symbolTable] = pending[next];
            for (::mlir::Operation& operation : *block) {
                if (isFunction(operation)) {
                    copyFunction(operation, symbolTable);
                    continue;
                }
                if (operation.getName().getStringRef() != "builtin.module") {
                    copyOperation(operation, OperationKind::Declaration, {}, chunk.offset);
                }
                for (::mlir::Region& region : operation.getRegions()) {
                    for (::mlir::Block& inner : region) {
                        pending.emplace_back(&inner, m_symbolTables++);
                    }
                }
            }
        }
        resolveOperands();
    }

private:
    static bool isFunction(::mlir::Operation& operation) {
        return operation.getNumRegions() == 1 && findAttribute(operation, "function_type");
    }

    void copyFunction(::mlir::Operation& function, std::uint32_t symbolTable) {
        const FunctionId first = m_module.functions.add(
            {.isEntryPoint = function.hasAttr("tf.entry_function") ||
                             function.hasAttr("tf_saved_model.exported_names")});
        m_regions = {&function.getRegion(0)};
        // Copying a region adds those inside it to the list.
        for (std::size_t next = 0; next < m_regions.size(); ++next) {
            m_module.bodies.add({symbolTable});
            copyRegion(*m_regions[next], FunctionId(first.value + next));
        }
        const auto marks =
            llvm::dyn_cast_or_null<::mlir::ArrayAttr>(findAttribute(function, "arg_attrs"));
        const auto arguments = m_module.bodies[first].arguments;
        for (unsigned at = 0; marks && at < marks.size() && at < arguments.size(); ++at) {
            m_module.details[m_module.values[arguments[at]].definition].attributes =
                copyAttributes(marks[at]);
        }
    }

    void copyRegion(::mlir::Region& region, FunctionId id) {
        const OperationId owner = m_module.functions[id].owner;
        const BlockId block = owner || !region.empty() ? m_module.blocks.add({id}) : BlockId();
        const OperationKind kind = block ? OperationKind::Label : OperationKind::Declaration;
        const OperationId header =
            owner ? addRow(kind, block, {.offset = m_module.details[owner].offset})
                  : copyOperation(*region.getParentOp(), kind, block, m_chunk->offset);
        const std::uint32_t offset = m_module.details[header].offset;
        std::uint32_t position = 0;
        for (::mlir::Block& part : region) {
            const std::uint32_t firstArgument = m_module.values.size();
            for (const ::mlir::BlockArgument argument : part.getArguments()) {
                addRow(OperationKind::Parameter, block,
                       {.offset = m_chunk->offsetOf(argument).value_or(offset),
                        .number = position++,
                        .location = m_chunk->hasLocations() ? m_locations.copy(argument.getLoc())
                                                            : LocationId(),
                        .results = addValues(argument)});
            }
            if (part.isEntryBlock()) {
                m_module.bodies[id].arguments = {firstArgument, m_module.values.size()};
            } else {
                m_module.bodies[id].hadManyBlocks = true;
            }
            for (::mlir::Operation& operation : part) {
                adoptRegions(operation,
                             copyOperation(operation, OperationKind::Ordinary, block, offset));
            }
        }
        Function& function = m_module.functions[id];
        function.header = header;
        function.operations = {header.value, m_module.operations.size()};
        if (block) {
            function.blocks = {block.value, block.value + 1};
            m_module.blocks[block].operations = function.operations;
        }
    }

    void adoptRegions(::mlir::Operation& operation, OperationId owner) {
        const std::uint32_t first = m_module.functions.size();
        for (::mlir::Region& region : operation.getRegions()) {
            m_module.functions.add({.owner = owner});
            m_regions.push_back(&region);
        }
        m_module.details[owner].regions = {first, m_module.functions.size()};
    }

    /// `around` is the place to give for a terminator that the text leaves out.
    OperationId copyOperation(::mlir::Operation& operation, OperationKind kind, BlockId block,
                              std::uint32_t around) {
        NameId& name = m_names[operation.getName()];
        if (!name) {
            name = m_module.names.add(operation.getName().getStringRef().str());
            m_module.isPure.push_back(operation.isRegistered());
        }
        if (m_module.isPure[name.value]) {
            m_module.isPure[name.value] = operation.getNumRegions() == 0 && isValid(operation) &&
                                          ::mlir::isMemoryEffectFree(&operation);
        }
        const OperationId id =
            addRow(kind, block,
                   {.name = name,
                    .offset = m_chunk->offsetOf(operation).value_or(around),
                    .location = m_chunk->hasLocations() ? m_locations.copy(operation.getLoc())
                                                        : LocationId(),
                    .results = addValues(operation.getResults()),
                    .properties = copyAttributes(operation.getPropertiesAsAttribute()),
                    .attributes = copyAttributes(operation.getRawDictionaryAttrs())});
        for (const ::mlir::Value operand : operation.getOperands()) {
            m_operands.push_back(operand);
        }
        return id;
    }

    /// Every row has a result in the Program's sense, since it has facts and can be asked about.
    OperationId addRow(OperationKind kind, BlockId block, const Details& details) {
        const auto firstOperand =
            static_cast<std::uint32_t>(m_module.operandPool.size() + m_operands.size());
        m_module.details.add(details);
        const auto opcode = static_cast<std::uint16_t>(details.name.value);
        return m_module.operations.add({firstOperand, block, opcode, kind, true});
    }

    /// Adds the values that the next row will define.
    IndexRange<ValueId> addValues(::mlir::ValueRange values) {
        const std::uint32_t first = m_module.values.size();
        for (const ::mlir::Value value : values) {
            m_module.values.add(
                {OperationId(m_module.operations.size()), copyType(value.getType())});
            if (!value.use_empty()) {
                m_values[value] = ValueId(m_module.values.size() - 1);
            }
        }
        return {first, m_module.values.size()};
    }

    /// Done last, because a graph may use a value before the line that defines it.
    void resolveOperands() {
        for (const ::mlir::Value operand : m_operands) {
            const auto found = m_values.find(operand);
            if (found == m_values.end()) {
                throw InputError("a module has a result or an argument, which it may not");
            }
            m_module.inputPool.push_back(found->second);
            m_module.operandPool.push_back(m_module.values[found->second].definition);
        }
        m_operands.clear();
        m_values.clear();
    }

    StringId copyType(::mlir::Type type) {
        StringId& id = m_types[type];
        if (!id) {
            id = m_module.strings.add(typeText(type));
        }
        return id;
    }

    IndexRange<AttributeId> copyAttributes(::mlir::Attribute attribute) {
        const auto dictionary = llvm::dyn_cast_or_null<::mlir::DictionaryAttr>(attribute);
        if (!dictionary || dictionary.empty()) {
            return {};
        }
        const auto [known, isNew] = m_dictionaries.try_emplace(dictionary);
        if (isNew) {
            const std::uint32_t first = m_module.attributes.size();
            for (const ::mlir::NamedAttribute named : dictionary) {
                const ::mlir::Attribute value = named.getValue();
                const auto array = llvm::dyn_cast<::mlir::ArrayAttr>(value);
                for (const auto element : array ? array.getValue() : llvm::ArrayRef(value)) {
                    if (const StringId text = copyText(element)) {
                        m_module.attributes.add({copyText(named.getName()), text,
                                                 llvm::isa<::mlir::SymbolRefAttr>(element)});
                    }
                }
            }
            known->second = {first, m_module.attributes.size()};
        }
        return known->second;
    }

    /// None for an attribute that no analysis looks at, such as a tensor.
    StringId copyText(::mlir::Attribute attribute) {
        const auto [known, isNew] = m_texts.try_emplace(attribute);
        if (!isNew) {
            return known->second;
        }
        if (const auto string = llvm::dyn_cast<::mlir::StringAttr>(attribute)) {
            known->second = m_module.strings.add(string.str());
        } else if (const auto truth = llvm::dyn_cast<::mlir::BoolAttr>(attribute)) {
            known->second = m_module.strings.add(truth.getValue() ? "true" : "false");
        } else if (const auto number = llvm::dyn_cast<::mlir::IntegerAttr>(attribute)) {
            known->second = m_module.strings.add(llvm::toString(number.getValue(), 10, true));
        } else if (const auto symbol = llvm::dyn_cast<::mlir::SymbolRefAttr>(attribute)) {
            std::string path = symbol.getRootReference().str();
            for (const ::mlir::FlatSymbolRefAttr nested : symbol.getNestedReferences()) {
                path += "::@" + nested.getValue().str();
            }
            known->second = m_module.strings.add(std::move(path));
        }
        return known->second;
    }

    Module& m_module;
    LocationCopier m_locations{m_module.locations};
    const Chunk* m_chunk = nullptr;
    std::uint32_t m_symbolTables = 0;
    std::vector<::mlir::Region*> m_regions;
    std::vector<::mlir::Value> m_operands;
    llvm::DenseMap<::mlir::Value, ValueId> m_values;
    llvm::DenseMap<::mlir::OperationName, NameId> m_names;
    llvm::DenseMap<::mlir::Type, StringId> m_types;
    llvm::DenseMap<::mlir::Attribute, StringId> m_texts;
    llvm::DenseMap<::mlir::Attribute, IndexRange<AttributeId>> m_dictionaries;
};

} // namespace fixscope::mlir
