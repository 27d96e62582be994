#include "core/formats/mlir/plugin/parser.h"

#include "core/formats/llvm/plugin/crash_guard.h"
#include "core/formats/mlir/plugin/syntax.h"
#include "core/support/place.h"

#include <llvm/Config/llvm-config.h>
#include <mlir/AsmParser/AsmParser.h>
#include <mlir/Bytecode/BytecodeReader.h>
#include <mlir/IR/BuiltinTypes.h>
#include <mlir/IR/Diagnostics.h>
#include <mlir/IR/Dialect.h>

namespace fixscope::mlir {
namespace {

/// Where each chunk starts, and then where the file ends.
std::vector<std::uint32_t> findChunkStarts(llvm::StringRef file) {
    constexpr llvm::StringLiteral marker = "// -----";
    std::vector<std::uint32_t> starts{0};
    for (std::size_t at = file.find(marker); at != llvm::StringRef::npos;) {
        const std::size_t line = file.rfind('\n', at) + 1;
        const std::size_t end = file.find('\n', at);
        if (file.slice(line, end).trim() == marker) {
            starts.push_back(static_cast<std::uint32_t>(line));
        }
        at = file.find(marker, end);
    }
    starts.push_back(static_cast<std::uint32_t>(file.size()));
    return starts;
}

bool isAboutUnknownSyntax(llvm::StringRef message) {
    const auto [before, after] = message.split("custom op '");
    return before.contains("not found for") || after.split('\'').second.starts_with(" is unknown");
}

std::string reader() {
    return "MLIR " + std::to_string(LLVM_VERSION_MAJOR);
}

/// Adds what a user can do to one of MLIR's messages.
std::string withAdvice(llvm::StringRef message, llvm::StringRef textThere) {
    const llvm::StringRef operation = message.split("custom op '").second.split('\'').first;
    if (isAboutUnknownSyntax(message)) {
        return operation.contains('.')
                   ? "cannot make out the custom syntax of `" + operation.str() +
                         "`; print the module with --mlir-print-op-generic"
                   : "`" + operation.str() + "` is not an operation";
    }
    if (!operation.empty() && !operation.starts_with("tf_")) {
        return message.str() + "; if the file is from another version than " + reader() +
               ", print it with --mlir-print-op-generic";
    }
    return message.str() + (textThere.ltrim().starts_with("to ")
                                ? "; a range in a location is newer than the " + reader() +
                                      " that this Fixscope was built with"
                                : "");
}

} // namespace

Chunk::~Chunk() {
    if (m_root != nullptr) {
        // Left to itself, each block would go through all the blocks inside it once more.
        m_root->dropAllReferences();
        m_root->walk([](::mlir::Operation* innermostFirst) { innermostFirst->erase(); });
    }
}

std::uint32_t Chunk::offsetOf(llvm::SMLoc place) const {
    const auto parsed = static_cast<std::uint32_t>(place.getPointer() - m_parsed.data());
    return offset + (m_rewriting ? m_rewriting->origin(parsed) : parsed);
}

std::optional<std::uint32_t> Chunk::offsetOf(::mlir::Location location) const {
    const auto place = llvm::dyn_cast<::mlir::FileLineColLoc>(location);
    if (!place || place.getFilename() != ownFile || place.getLine() - 1 >= m_lineStarts.size()) {
        return std::nullopt;
    }
    const std::size_t parsed = m_lineStarts[place.getLine() - 1] + place.getColumn() - 1;
    return offsetOf(
        llvm::SMLoc::getFromPointer(m_parsed.data() + std::min(parsed, m_parsed.size())));
}

std::optional<std::uint32_t> Chunk::offsetOf(::mlir::Operation& operation) const {
    if (m_state == nullptr) {
        return offsetOf(operation.getLoc());
    }
    const auto* definition = m_state->getOpDef(&operation);
    return definition != nullptr ? std::optional(offsetOf(definition->loc.Start)) : std::nullopt;
}

std::optional<std::uint32_t> Chunk::offsetOf(::mlir::BlockArgument argument) const {
    if (m_state == nullptr) {
        return offsetOf(argument.getLoc());
    }
    const auto* block = m_state->getBlockDef(argument.getOwner());
    const unsigned number = argument.getArgNumber();
    return block != nullptr && number < block->arguments.size() &&
                   block->arguments[number].loc.isValid()
               ? std::optional(offsetOf(block->arguments[number].loc.Start))
               : std::nullopt;
}

std::optional<std::uint32_t> Chunk::offsetOf(::mlir::Block& block) const {
    const auto* definition = m_state->getBlockDef(&block);
    return definition != nullptr && definition->definition.loc.isValid()
               ? std::optional(offsetOf(definition->definition.loc.Start))
               : std::nullopt;
}

/// Finds each name as MLIR would, in the regions around its use.
void Chunk::resolvePlaceholders(std::string_view file) {
    llvm::DenseMap<std::pair<::mlir::Region*, llvm::StringRef>, ::mlir::ValueRange> named;
    const auto spelling = [](llvm::SMRange range) {
        return llvm::StringRef(
            range.Start.getPointer(),
            static_cast<std::size_t>(range.End.getPointer() - range.Start.getPointer()));
    };
    m_root->walk([&](::mlir::Block* block) {
        const auto* labelled = m_state->getBlockDef(block);
        for (unsigned number = 0;
             labelled != nullptr &&
             number < std::min<std::size_t>(labelled->arguments.size(), block->getNumArguments());
             ++number) {
            named[{block->getParent(), spelling(labelled->arguments[number].loc)}] =
                block->getArguments().slice(number, 1);
        }
        for (::mlir::Operation& operation : *block) {
            const auto* definition = m_state->getOpDef(&operation);
            const std::size_t groups = definition != nullptr ? definition->resultGroups.size() : 0;
            for (std::size_t group = 0; group < groups; ++group) {
                const auto& [first, defined] = definition->resultGroups[group];
                const unsigned last = group + 1 < groups
                                          ? definition->resultGroups[group + 1].startIndex
                                          : operation.getNumResults();
                named[{block->getParent(), spelling(defined.loc)}] =
                    operation.getResults().slice(first, last - first);
            }
        }
    });
    ::mlir::Operation& placeholders = m_root->getRegion(0).front().back();
    for (::mlir::OpResult placeholder : placeholders.getResults()) {
        const auto [use, at] = m_rewriting->placeholders[placeholder.getResultNumber()];
        const auto [name, suffix] = llvm::StringRef(use).split('#');
        std::size_t number = 0;
        std::ignore = suffix.getAsInteger(10, number);
        for (::mlir::OpOperand& operand : llvm::make_early_inc_range(placeholder.getUses())) {
            ::mlir::ValueRange found;
            for (::mlir::Region* region = operand.getOwner()->getParentRegion();
                 region != nullptr && found.empty(); region = region->getParentRegion()) {
                found = named.lookup({region, name});
            }
            if (number >= found.size()) {
                throw InputError(placeIn(file, offset + at), "use of undeclared SSA value name");
            }
            ::mlir::Value value = found[number];
            if (!llvm::isa<::mlir::NoneType>(placeholder.getType())) {
                value.setType(placeholder.getType());
            }
            operand.set(value);
        }
    }
    placeholders.erase();
}

Parser::Parser()
    : m_context(std::make_unique<::mlir::MLIRContext>(::mlir::MLIRContext::Threading::DISABLED)) {
    addDialects(*m_context);
    addCustomSyntax(*m_context);
    m_context->printOpOnDiagnostic(false);
    m_context->getDiagEngine().registerHandler([this](::mlir::Diagnostic& diagnostic) {
        if (!m_complaint && diagnostic.getSeverity() == ::mlir::DiagnosticSeverity::Error) {
            m_complaint = {diagnostic.getLocation(), diagnostic.str()};
        }
    });
}

Parser::~Parser() {
    if (m_hasCrashed) {
        std::ignore = m_context.release();
    }
}

void Parser::guard(llvm::function_ref<void()> work) {
    if (!survives(work)) {
        m_hasCrashed = true;
        throw InputError(
            {1, 1},
            "MLIR's reader gave up: the file is damaged, nests too deeply or needs more memory");
    }
}

bool Parser::isKnown(std::string_view operation) {
    ::mlir::Dialect* dialect =
        m_context->getOrLoadDialect(llvm::StringRef(operation).split('.').first);
    return dialect != nullptr && (m_context->isOperationRegistered(operation) ||
                                  dialect->getParseOperationHook(operation));
}

bool Parser::tryParsing(Chunk& chunk, bool keepsAllPlaces) {
    const llvm::StringRef text = chunk.m_rewriting ? chunk.m_rewriting->text : chunk.m_text;
    // The lexer needs a zero after the text, which a chunk in the middle of a file lacks.
    auto buffer = *text.end() == '\0' ? llvm::MemoryBuffer::getMemBuffer(text, ownFile)
                                      : llvm::MemoryBuffer::getMemBufferCopy(text, ownFile);
    chunk.m_parsed = buffer->getBuffer();
    chunk.m_lineStarts = findLineStarts(chunk.m_parsed);
    chunk.m_sources = llvm::SourceMgr();
    chunk.m_sources.AddNewSourceBuffer(std::move(buffer), {});
    // An operation's location is its place in the text unless the text gives it another.
    if (keepsAllPlaces || chunk.m_rewriting || text.contains("loc(")) {
        chunk.m_state = std::make_unique<::mlir::AsmParserState>();
    }
    ::mlir::OperationState description(::mlir::UnknownLoc::get(m_context.get()), "fixscope.file");
    ::mlir::Block& top = description.addRegion()->emplaceBlock();
    ::mlir::Operation* root = ::mlir::Operation::create(description);
    // A module that a pass has left invalid is one that people need to look at.
    const ::mlir::ParserConfig config(m_context.get(), /*verifyAfterParse=*/false, &m_resources);
    bool isParsed = false;
    m_complaint.reset();
    guard([&] {
        isParsed = succeeded(
            ::mlir::parseAsmSourceFile(chunk.m_sources, &top, config, chunk.m_state.get()));
    });
    if (isParsed) {
        chunk.m_root = root;
    } else {
        root->erase();
    }
    return isParsed;
}

void Parser::parse(const std::string& file, bool keepsAllPlaces,
                   llvm::function_ref<void(std::unique_ptr<Chunk>)> take) {
    const std::vector<std::uint32_t> starts = findChunkStarts(file);
    for (std::size_t next = 1; next < starts.size(); ++next) {
        const std::uint32_t start = starts[next - 1];
        auto chunk = std::make_unique<Chunk>(
            std::string_view(file).substr(start, starts[next] - start), start);
        bool isParsed = tryParsing(*chunk, keepsAllPlaces);
        if (!isParsed && m_complaint && isAboutUnknownSyntax(m_complaint->message)) {
            chunk->m_rewriting.emplace(chunk->m_text,
                                       [this](std::string_view name) { return isKnown(name); });
            isParsed = tryParsing(*chunk, keepsAllPlaces);
        }
        if (!isParsed) {
            const std::uint32_t at =
                m_complaint ? chunk->offsetOf(m_complaint->location).value_or(start) : start;
            throw InputError(placeIn(file, at), m_complaint
                                                    ? withAdvice(m_complaint->message,
                                                                 llvm::StringRef(file).substr(at))
                                                    : "this is not valid MLIR");
        }
        if (chunk->m_rewriting && !chunk->m_rewriting->placeholders.empty()) {
            chunk->resolvePlaceholders(file);
        }
        take(std::move(chunk));
    }
}

std::string Parser::disassemble(const std::string& bytecode, bool isGeneric) {
    std::string text;
    bool isRead = false;
    guard([&] {
        ::mlir::Block top;
        const ::mlir::ParserConfig config(m_context.get(), /*verifyAfterParse=*/false,
                                          &m_resources);
        isRead = succeeded(::mlir::readBytecodeFile({bytecode, ownFile}, &top, config));
        llvm::raw_string_ostream stream(text);
        for (::mlir::Operation& operation : top) {
            operation.print(stream, ::mlir::OpPrintingFlags()
                                        .printGenericOpForm(isGeneric)
                                        .enableDebugInfo()
                                        .useLocalScope());
            stream << '\n';
        }
    });
    if (!isRead) {
        throw InputError({1, 1}, reader() + " cannot read this bytecode" +
                                     (m_complaint ? " (" + m_complaint->message + ')' : "") +
                                     "; convert it to text with the mlir-opt of the project that "
                                     "wrote it, such as stablehlo-opt. In JAX, save "
                                     "jax.jit(f).lower(x).as_text(debug_info=True)");
    }
    return text;
}

} // namespace fixscope::mlir
