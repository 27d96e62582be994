// The MLIR plugin: runs MLIR's own parser on each chunk of a file, and copies what it builds.

#include "core/formats/llvm/plugin/crash_guard.h"
#include "core/formats/mlir/plugin/copier.h"
#include "core/formats/mlir/plugin/syntax.h"
#include "core/support/place.h"

#include <llvm/Support/SourceMgr.h>
#include <mlir/AsmParser/AsmParser.h>
#include <mlir/Bytecode/BytecodeReader.h>
#include <mlir/Dialect/Func/IR/FuncOps.h>

namespace fixscope::mlir {
namespace {

std::vector<Chunk> splitIntoChunks(const Module& module) {
    const std::string_view file = module.file;
    std::vector<Chunk> chunks{{file}};
    for (std::uint32_t line = 0; line < module.lineStarts.size(); ++line) {
        const std::uint32_t start = module.lineStarts[line];
        const bool isLast = line + 1 == module.lineStarts.size();
        const std::size_t end = isLast ? file.size() : module.lineStarts[line + 1];
        if (llvm::StringRef(file).slice(start, end).trim() == "// -----") {
            chunks.back().text.remove_suffix(file.size() - start);
            chunks.push_back({file.substr(start), start, line});
        }
    }
    return chunks;
}

/// MLIR's words for syntax that it lacks tell how to link a dialect, which no user of ours can do.
std::string reword(const std::string& message) {
    const auto [before, after] = llvm::StringRef(message).split("custom op '");
    const auto [operation, rest] = after.split('\'');
    if (!before.contains("not found for") && !rest.starts_with(" is unknown")) {
        return message;
    }
    if (!operation.contains('.')) {
        return "`" + operation.str() + "` is not an operation";
    }
    const std::string advice(adviceOnDialectOf(operation));
    return "cannot read the custom syntax of `" + operation.str() + "`, of the dialect `" +
           operation.split('.').first.str() +
           "`; print the module in generic form with --mlir-print-op-generic" +
           (advice.empty() ? "" : "; but " + advice);
}

/// MLIR's reader crashed, and the Parser is not safe to take apart.
struct GaveUp : std::exception {};

class Parser {
public:
    explicit Parser(Module& module) : m_module(module) {
        m_context.loadDialect<::mlir::func::FuncDialect>();
        addCustomSyntax(m_context);
        m_context.getDiagEngine().registerHandler([this](::mlir::Diagnostic& diagnostic) {
            if (!m_error && diagnostic.getSeverity() == ::mlir::DiagnosticSeverity::Error) {
                m_error.emplace(placeOf(diagnostic.getLocation()), reword(diagnostic.str()));
            }
        });
    }

    void run() {
        m_module.lineStarts = findLineStarts(m_module.file);
        Copier copier(m_module);
        for (const Chunk& chunk : splitIntoChunks(m_module)) {
            parse(chunk, copier);
        }
    }

    /// Bytecode has no lines to show and no names for its values, so it is read as its text.
    std::string disassemble() {
        std::string text;
        bool isRead = false;
        const bool hasSurvived = survives([&] {
            ::mlir::Block top;
            isRead = succeeded(::mlir::readBytecodeFile({m_module.file, ownFile}, &top, m_config));
            llvm::raw_string_ostream stream(text);
            for (::mlir::Operation& operation : top) {
                operation.print(stream, ::mlir::OpPrintingFlags()
                                            .printGenericOpForm()
                                            .enableDebugInfo()
                                            .useLocalScope());
                stream << '\n';
            }
        });
        if (!hasSurvived) {
            throw GaveUp();
        }
        check(llvm::success(isRead));
        return text;
    }

private:
    void parse(Chunk chunk, Copier& copier) {
        m_linesBefore = chunk.linesBefore;
        // The lexer needs a zero after the text, which only the last chunk has.
        const bool isLast = chunk.offset + chunk.text.size() == m_module.file.size();
        auto buffer = isLast ? llvm::MemoryBuffer::getMemBuffer(chunk.text, ownFile)
                             : llvm::MemoryBuffer::getMemBufferCopy(chunk.text, ownFile);
        chunk.text = buffer->getBuffer();
        llvm::SourceMgr sources;
        sources.AddNewSourceBuffer(std::move(buffer), {});

        // An operation's location is its place in the text unless the text gives it another. Only
        // then is the parser asked to keep a record of places, which takes much memory.
        ::mlir::AsmParserState state;
        const bool hasLocations = chunk.text.find("loc(") != std::string_view::npos;
        chunk.state = hasLocations ? &state : nullptr;
        auto top = std::make_unique<::mlir::Block>();
        auto result = llvm::failure();
        if (!survives([&] {
                result = ::mlir::parseAsmSourceFile(sources, top.get(), m_config,
                                                    hasLocations ? &state : nullptr);
            })) {
            std::ignore = top.release();
            throw GaveUp();
        }
        check(result);
        copier.copy(*top, chunk);
        // Left to itself, each block would go through all the blocks inside it once more.
        top->dropAllReferences();
        top->walk([](::mlir::Operation* innermostFirst) { innermostFirst->erase(); });
    }

    InputError::Place placeOf(::mlir::Location location) const {
        const auto place = llvm::dyn_cast<::mlir::FileLineColLoc>(location);
        if (!place || place.getFilename() != ownFile || place.getLine() == 0) {
            return {m_linesBefore + 1, 1};
        }
        return {m_linesBefore + place.getLine(), place.getColumn()};
    }

    /// MLIR is built without exceptions, so an error waits until its code has returned.
    void check(llvm::LogicalResult result) const {
        if (failed(result)) {
            throw m_error.value_or(InputError({m_linesBefore + 1, 1}, "this is not valid MLIR"));
        }
    }

    Module& m_module;
    ::mlir::MLIRContext m_context{::mlir::MLIRContext::Threading::DISABLED};
    /// Resources, such as weights, belong to dialects that we lack.
    ::mlir::FallbackAsmResourceMap m_resources;
    /// A module that a pass has left invalid is one that people need to look at.
    ::mlir::ParserConfig m_config{&m_context, /*verifyAfterParse=*/false, &m_resources};
    std::size_t m_linesBefore = 0;
    std::optional<InputError> m_error;
};

} // namespace

extern "C" [[gnu::visibility("default")]] void fixscopeParseMlir(Module& module) {
    auto parser = std::make_unique<Parser>(module);
    try {
        if (module.file.starts_with(bytecodeMagic)) {
            module.file = parser->disassemble();
            parser = std::make_unique<Parser>(module);
        }
        parser->run();
    } catch (const GaveUp&) {
        std::ignore = parser.release();
        throw InputError({1, 1}, "MLIR's reader gave up: the file is damaged, nests too deeply or "
                                 "needs more memory");
    }
}

} // namespace fixscope::mlir
