#include "core/formats/mlir/blocks/plugin/layout.h"

#include "core/formats/mlir/blocks/plugin/traits.h"
#include "core/formats/mlir/lexer.h"
#include "core/formats/mlir/plugin/inspection.h"
#include "core/support/place.h"
#include "core/support/text.h"

#include <mlir/IR/BuiltinTypes.h>
#include <mlir/IR/SymbolTable.h>

namespace fixscope::mlir::blocks {
namespace {

using Form = Row::Form;

bool isNamedCode(::mlir::Operation& operation) {
    return operation.getNumRegions() != 0 &&
           (findAttribute(operation, "sym_name") ||
            hasTrait<::mlir::OpTrait::SymbolTable>(operation, "SymbolTable"));
}

/// Whether an operation outside all functions only groups others, as a module does.
bool isContainer(::mlir::Operation& operation) {
    bool holdsNamedCode = false;
    bool computes = false;
    for (::mlir::Region& region : operation.getRegions()) {
        for (::mlir::Operation& inner : region.getOps()) {
            holdsNamedCode = holdsNamedCode || isNamedCode(inner);
            computes = computes || inner.getNumResults() != 0;
        }
    }
    const bool isModule = hasTrait<::mlir::OpTrait::SymbolTable>(operation, "SymbolTable") ||
                          operation.getParentOp() == nullptr;
    return !findAttribute(operation, "function_type") &&
           (holdsNamedCode || (isModule && !computes));
}

std::string regionName(::mlir::Region& region) {
    const llvm::StringRef owner = region.getParentOp()->getName().getStringRef();
    const unsigned number = region.getRegionNumber();
    if (owner.ends_with(".if") && number < 2) {
        return number == 0 ? "then" : "else";
    }
    if (owner.ends_with(".while") && number < 2) {
        return number == 0 ? "before" : "after";
    }
    return region.getParentOp()->getNumRegions() == 1 ? "body" : "region" + std::to_string(number);
}

} // namespace

Layout::Layout(Parsed& parsed, Module& module)
    : m_parsed(parsed), m_module(module), m_locations(module.locations),
      m_lineStarts(findLineStarts(module.file)) {
    module.names = {"jump"};
    for (const auto& chunk : parsed.chunks) {
        m_chunk = chunk.get();
        m_offset = chunk->offset;
        std::vector<::mlir::Operation*> pending{&chunk->root()};
        while (!pending.empty()) {
            ::mlir::Operation& operation = *pending.back();
            pending.pop_back();
            addTopLevel(operation, pending);
        }
    }
}

void Layout::addTopLevel(::mlir::Operation& operation, std::vector<::mlir::Operation*>& pending) {
    if (const auto name =
            llvm::dyn_cast_or_null<::mlir::StringAttr>(findAttribute(operation, "sym_name"))) {
        symbols.try_emplace({operation.getParentOp(), name}, &operation);
    }
    if (operation.getNumRegions() == 0) {
        addOperation(operation, operation.getNumResults() == 0 ? OperationKind::Declaration
                                                               : OperationKind::Opaque);
    } else if (isContainer(operation)) {
        for (::mlir::Region& region : llvm::reverse(operation.getRegions())) {
            for (::mlir::Block& block : llvm::reverse(region)) {
                for (::mlir::Operation& inner : llvm::reverse(block)) {
                    pending.push_back(&inner);
                }
            }
        }
    } else {
        for (::mlir::Region& region : operation.getRegions()) {
            addFunction(operation, &region);
        }
    }
}

void Layout::addFunction(::mlir::Operation& function, ::mlir::Region* body) {
    const auto symbol =
        llvm::dyn_cast_or_null<::mlir::StringAttr>(findAttribute(function, "sym_name"));
    const auto visibility =
        llvm::dyn_cast_or_null<::mlir::StringAttr>(findAttribute(function, "sym_visibility"));
    Row row{Form::Header, m_chunk->offsetOf(function).value_or(m_offset),
            symbol ? symbol.str() : function.getName().stripDialect().str()};
    row.isExported = !visibility || visibility != "private";
    const OperationId header = addRow(OperationKind::Declaration, std::move(row), &function);
    const FunctionId id =
        m_module.functions.add({.header = header,
                                .isEntryPoint = m_module.rows[header].spelling == "main" ||
                                                function.hasAttr("gpu.kernel")});
    functionOf.try_emplace(&function, id);
    const std::uint32_t firstBlock = m_module.blocks.size();
    if (!body->empty()) {
        addArguments(body->front(), OperationKind::Parameter);
        m_owners.push_back({&function, "^bb0"});
        for (::mlir::Block& block : llvm::reverse(*body)) {
            m_owners.back().blocks.push_back(&block);
        }
        addBody();
    }
    m_module.functions[id].operations = {header.value, m_module.operations.size()};
    m_module.functions[id].blocks = {firstBlock, m_module.blocks.size()};
}

void Layout::addBody() {
    ::mlir::Operation* next = nullptr;
    while (m_block || m_owners.size() > 1 || !m_owners.back().blocks.empty()) {
        if (!m_block && m_owners.back().blocks.empty()) {
            next = leave();
        } else if (!m_block) {
            ::mlir::Block& block = *m_owners.back().blocks.back();
            m_owners.back().blocks.pop_back();
            beginRegionBlock(block);
            next = block.empty() ? nullptr : &block.front();
        } else if (next == nullptr) {
            endRegionBlock(nullptr);
        } else if (next->getNumRegions() != 0) {
            enter(*next);
        } else if (next->getNextNode() == nullptr &&
                   (!next->isRegistered() ||
                    hasTrait<::mlir::OpTrait::IsTerminator>(*next, "IsTerminator")) &&
                   next->getNumResults() == 0) {
            endRegionBlock(next);
        } else {
            addOperation(*next, trusts(*next) ? OperationKind::Ordinary : OperationKind::Opaque);
            next = next->getNextNode();
        }
    }
    m_owners.clear();
}

void Layout::beginRegionBlock(::mlir::Block& block) {
    const bool isEntry = m_owners.size() == 1 && block.isEntryBlock();
    const auto label = m_chunk->offsetOf(block);
    const Lexeme written = label ? Lexer(m_module.file, *label).next() : Lexeme();
    // Every region calls its first block ^bb0, which would tell a reader nothing.
    const bool keepsLabel = written.kind == Lexeme::Kind::Block && (isEntry || !written.is("^bb0"));
    const std::string& stem = m_owners.back().stem;
    m_owners.back().present = &block;
    blockOf[&block] = beginBlock(keepsLabel ? std::string(written.text)
                                 : isEntry  ? stem
                                            : stem + '.' + regionName(*block.getParent()),
                                 label.value_or(m_offset));
    if (!isEntry) {
        addArguments(block, OperationKind::Opaque);
    }
}

void Layout::enter(::mlir::Operation& operation) {
    m_offset = m_chunk->offsetOf(operation).value_or(m_offset);
    const auto line = std::ranges::upper_bound(m_lineStarts, m_offset) - m_lineStarts.begin();
    Owner owner{&operation, '^' + operation.getName().getStringRef().rsplit('.').second.str() +
                                std::to_string(line)};
    Exit exit{&operation, trusts(operation)};
    if (hasKnownRegions(operation)) {
        exit.jumps = jumpsOf(operation, true);
    } else {
        owner.dispatch = BlockId(m_block.value + 1);
        endBlock({.jumps = {{}}, .detours = {owner.dispatch}});
        beginBlock(owner.stem, m_offset);
        for (::mlir::Region& region : operation.getRegions()) {
            if (!region.empty()) {
                exit.jumps.push_back({&region.front()});
            }
        }
        exit.jumps.push_back({&operation});
        exit.isTrusted = false;
    }
    endBlock(std::move(exit));
    for (::mlir::Region& region : llvm::reverse(operation.getRegions())) {
        for (::mlir::Block& block : llvm::reverse(region)) {
            owner.blocks.push_back(&block);
        }
    }
    m_owners.push_back(std::move(owner));
}

/// Returns the operation that follows the one whose regions are done.
::mlir::Operation* Layout::leave() {
    ::mlir::Operation& operation = *m_owners.back().operation;
    const std::uint32_t end = m_offset;
    blockOf[&operation] = beginBlock(m_owners.back().stem + ".end", end);
    m_owners.pop_back();
    for (const ::mlir::Value result : operation.getResults()) {
        addRow(OperationKind::Opaque, {Form::Result, m_chunk->offsetOf(operation).value_or(end)},
               &operation, result);
    }
    m_offset = end;
    return operation.getNextNode();
}

void Layout::addOperation(::mlir::Operation& operation, OperationKind kind) {
    const auto offset = m_chunk->offsetOf(operation);
    for (unsigned number = 0; number < std::max(operation.getNumResults(), 1U); ++number) {
        const Form form = !offset ? Form::Implicit : number == 0 ? Form::Operation : Form::Result;
        const OperationId row =
            addRow(kind, {form, offset.value_or(m_offset)}, &operation,
                   number < operation.getNumResults() ? operation.getResult(number) : nullptr);
        if (kind == OperationKind::Ordinary) {
            describeOperation(operation, m_module.rows[row]);
        }
    }
}

/// A block may also end with an operation that has results or regions, and so has its rows already.
void Layout::endRegionBlock(::mlir::Operation* terminator) {
    ::mlir::Block& block = *m_owners.back().present;
    ::mlir::Operation* last = block.empty() ? nullptr : &block.back();
    Exit exit{terminator, terminator != nullptr && trusts(*terminator)};
    if (last != nullptr && last->getNumSuccessors() != 0) {
        exit.jumps = jumpsOf(*last, exit.isTrusted);
    } else if (const BlockId dispatch = m_owners.back().dispatch) {
        exit = {terminator, false, {{}}, {dispatch}};
    } else if (m_owners.size() > 1) {
        exit.jumps = jumpsOf(*last, true);
    } else if (!exit.isTrusted) {
        returnsUnknown.insert(m_owners.front().operation);
    }
    endBlock(std::move(exit));
}

BlockId Layout::beginBlock(std::string name, std::uint32_t offset) {
    m_block = m_module.blocks.add({FunctionId(m_module.functions.size() - 1)});
    exits.add({});
    m_module.blocks[m_block].operations.first =
        addRow(OperationKind::Label, {Form::Label, offset, std::move(name)}).value;
    return m_block;
}

void Layout::endBlock(Exit exit) {
    // A phi has one input for each edge, so a second jump to one target goes through a block of its
    // own, unless it passes nothing.
    std::vector<Exit> pending;
    llvm::DenseSet<Target> targets;
    exit.detours.resize(exit.jumps.size());
    for (std::size_t at = 0; at < exit.jumps.size(); ++at) {
        if (Jump& jump = exit.jumps[at];
            !targets.insert(jump.target).second && !jump.passed.empty()) {
            pending.push_back(
                {.jumps = {{jump.target, std::exchange(jump.passed, {})}}, .detours = {{}}});
            exit.detours[at] = BlockId(m_block.value + pending.size());
        }
    }
    pending.insert(pending.begin(), std::move(exit));
    const std::string name = m_module.rows[m_module.blocks[m_block].operations.front()].spelling;
    for (Exit& next : pending) {
        if (!m_block) {
            beginBlock(name + ".edge", m_offset);
        }
        const auto offset =
            next.operation != nullptr ? m_chunk->offsetOf(*next.operation) : std::nullopt;
        const OperationId row = addRow(
            OperationKind::Terminator,
            {offset ? Form::Operation : Form::Implicit, offset.value_or(m_offset)}, next.operation);
        if (next.isTrusted) {
            describeOperation(*next.operation, m_module.rows[row]);
        }
        m_module.blocks[m_block].operations.last = row.value + 1;
        exits[std::exchange(m_block, {})] = std::move(next);
    }
}

OperationId Layout::addRow(OperationKind kind, Row row, ::mlir::Operation* source,
                           ::mlir::Value value) {
    std::uint16_t opcode = 0;
    if (source != nullptr) {
        // An opcode has 16 bits, so any names beyond that many share the last.
        const auto [known, isNew] = m_opcodes.try_emplace(
            source->getName(),
            static_cast<std::uint16_t>(std::min<std::size_t>(m_module.names.size(), UINT16_MAX)));
        if (isNew) {
            m_module.names.push_back(source->getName().getStringRef().str());
        }
        opcode = known->second;
        row.location = m_locations.copy(source->getLoc());
    }
    if (value) {
        const auto [type, isNew] = m_types.try_emplace(value.getType());
        if (isNew && !llvm::isa<::mlir::NoneType>(value.getType())) {
            type->second = oneLine(typeText(value.getType()), 200);
        }
        row.type = type->second;
        row.integer.width = widthOf(value.getType());
        rowOf[value] = OperationId(m_module.rows.size());
    }
    const bool isNamed = value || row.form == Form::Label || row.form == Form::Header;
    m_offset = row.offset;
    m_module.rows.add(std::move(row));
    m_parsed.values.add(value);
    sources.add(source);
    return m_module.operations.add({0, m_block, opcode, kind, isNamed});
}

void Layout::addArguments(::mlir::Block& block, OperationKind kind) {
    for (const ::mlir::BlockArgument argument : block.getArguments()) {
        const auto offset = m_chunk->offsetOf(argument);
        const Lexeme written = offset ? Lexer(m_module.file, *offset).next() : Lexeme();
        const bool isNamed = written.kind == Lexeme::Kind::Value;
        addRow(kind,
               {Form::Argument, offset.value_or(m_offset),
                isNamed ? std::string(written.text) : "%argument"},
               nullptr, argument);
    }
}

bool Layout::trusts(::mlir::Operation& operation) {
    return isValid(operation) || (untrusted.insert(&operation), false);
}

} // namespace fixscope::mlir::blocks
