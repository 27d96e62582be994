#pragma once

// Runs MLIR's own parser, and keeps track of where things stand in the file.

#include "core/formats/mlir/plugin/rewriting.h"
#include "core/support/error.h"

#include <llvm/Support/SourceMgr.h>
#include <mlir/AsmParser/AsmParserState.h>
#include <mlir/IR/AsmState.h>
#include <mlir/IR/Operation.h>
#include <mlir/IR/OwningOpRef.h>

namespace fixscope::mlir {

/// The file name in the locations that the parser makes up where the text gives none.
constexpr llvm::StringLiteral ownFile = "<fixscope>";

/// Registers the dialects that this plugin has. Each plugin defines it.
void addDialects(::mlir::MLIRContext& context);

/// A stretch of the file that is parsed alone: all of it, or what lies between two `// -----`.
class Chunk {
public:
    Chunk(std::string_view text, std::uint32_t offset) : offset(offset), m_text(text) {}
    Chunk(const Chunk&) = delete;
    Chunk& operator=(const Chunk&) = delete;
    ~Chunk();

    const std::uint32_t offset;

    /// The operations at its top level are in the one block of this operation's one region.
    ::mlir::Operation& root() const { return *m_root; }
    /// Whether locations may say more than where the text stands.
    bool hasLocations() const { return m_state != nullptr; }

    // These give offsets in the file, or none for what the text leaves out.
    std::optional<std::uint32_t> offsetOf(::mlir::Operation& operation) const;
    std::optional<std::uint32_t> offsetOf(::mlir::BlockArgument argument) const;
    /// That of its label. It needs the parser to have kept all places.
    std::optional<std::uint32_t> offsetOf(::mlir::Block& block) const;

private:
    friend class Parser;

    std::uint32_t offsetOf(llvm::SMLoc place) const;
    std::optional<std::uint32_t> offsetOf(::mlir::Location location) const;
    void resolvePlaceholders(std::string_view file);

    std::string_view m_text;
    std::optional<Rewriting> m_rewriting;
    /// What the parser read, which is the text or its rewriting.
    llvm::SourceMgr m_sources;
    std::string_view m_parsed;
    std::vector<std::uint32_t> m_lineStarts;
    /// The parser's record of where things stand. Without it, the locations tell.
    std::unique_ptr<::mlir::AsmParserState> m_state;
    ::mlir::Operation* m_root = nullptr;
};

/// It owns MLIR's context, so it must outlive its chunks. All of its functions throw InputError.
class Parser {
public:
    Parser();

    /// `file` must outlive the chunks. Keeping all places takes much memory.
    void parse(const std::string& file, bool keepsAllPlaces,
               llvm::function_ref<void(std::unique_ptr<Chunk>)> take);
    /// Bytecode has no lines to show and no names for its values, so it is read as its text.
    std::string disassemble(const std::string& bytecode, bool isGeneric);
    /// Runs code of MLIR's that may crash on a damaged file. Then nothing of MLIR's is safe to take
    /// apart any more, so all that this parser made is leaked. `work` must not throw.
    void guard(llvm::function_ref<void()> work);
    ~Parser();
    Parser(const Parser&) = delete;
    Parser& operator=(const Parser&) = delete;

    ::mlir::MLIRContext& context() { return *m_context; }

private:
    struct Complaint {
        ::mlir::Location location;
        std::string message;
    };

    bool tryParsing(Chunk& chunk, bool keepsAllPlaces);
    bool isKnown(std::string_view operation);

    std::unique_ptr<::mlir::MLIRContext> m_context;
    /// Resources, such as weights, belong to dialects that we may lack.
    ::mlir::FallbackAsmResourceMap m_resources;
    /// The first error. MLIR is built without exceptions, so it waits until MLIR has returned.
    std::optional<Complaint> m_complaint;
    bool m_hasCrashed = false;
};

} // namespace fixscope::mlir
