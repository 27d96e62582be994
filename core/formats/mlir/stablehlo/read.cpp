#include "core/formats/mlir/stablehlo/read.h"

#include "core/formats/hlo/reader.h"
#include "core/formats/mlir/spelling.h"
#include "core/formats/mlir/stablehlo/translation.h"
#include "core/support/place.h"
#include "core/support/text.h"

namespace fixscope::mlir::stablehlo {
namespace {

std::string takeText(std::vector<Line>& lines) {
    std::string text;
    for (Line& line : lines) {
        text += std::exchange(line.text, {}) + '\n';
    }
    return text;
}

class TranslatedModule final : public hlo::Module {
public:
    TranslatedModule(std::unique_ptr<mlir::Module> source, std::vector<Line> lines)
        : hlo::Module(takeText(lines)), m_source(std::move(source)), m_lines(std::move(lines)) {
        try {
            hlo::Reader(*this).read();
        } catch (const InputError& error) {
            const OperationId origin =
                m_lines[std::clamp<std::size_t>(error.place().line, 1, m_lines.size()) - 1].origin;
            throw InputError(placeIn(m_source->file, origin ? m_source->details[origin].offset : 0),
                             std::string("as HLO, this is not valid: ") + error.what());
        }
        for (const OperationId operation : operations.ids()) {
            if (const std::string& name = lineOf(operation).name; !name.empty()) {
                instructions[operation].name = invent(name);
            }
        }
    }

    const FormatInfo& format() const override { return mlir::formatInfo; }
    /// Unlike those of HLO, the ids of values have their sigil already.
    std::string name(OperationId operation) const override {
        return opcode(operation) == hlo::Opcode::Header ? '@' + id(operation) : id(operation);
    }
    std::uint32_t line(OperationId operation) const override {
        return m_source->line(lineOf(operation).origin);
    }

    std::vector<Token> tokens(OperationId operation, Verbosity verbosity) const override {
        const Line& written = lineOf(operation);
        if (!written.isWritten) {
            return hlo::Module::tokens(operation, verbosity);
        }
        std::vector<Token> line{{TokenKind::Name, name(operation), operation},
                                {TokenKind::Faint, " = "}};
        addWritten(
            line, std::string_view(m_source->file).substr(m_source->details[written.origin].offset),
            verbosity, [&](const Lexeme& lexeme) {
                return Token{TokenKind::Name, oneLine(lexeme.text), mentioned(operation, lexeme)};
            });
        return line;
    }

private:
    const Line& lineOf(OperationId operation) const {
        return m_lines[hlo::Module::line(operation) - 1];
    }

    /// A value that the text names may be an operand, or an element of the tuple that is.
    OperationId mentioned(OperationId user, const Lexeme& lexeme) const {
        if (lexeme.kind == Lexeme::Kind::Symbol) {
            return calleesOf(user).size() == 1 ? functions[calleesOf(user).front()].header
                                               : OperationId();
        }
        for (const OperationId operand : operands(user)) {
            const bool isOurs = opcode(operand) == hlo::Opcode::Tuple && !lineOf(operand).isWritten;
            for (const OperationId value : isOurs ? operands(operand) : std::span(&operand, 1)) {
                if (nameOf(value) == lexeme.text) {
                    return value;
                }
            }
        }
        return {};
    }

    std::unique_ptr<mlir::Module> m_source;
    std::vector<Line> m_lines;
};

} // namespace

std::unique_ptr<Program> asHlo(std::unique_ptr<Module> source) {
    std::vector<Line> lines = translate(*source);
    return std::make_unique<TranslatedModule>(std::move(source), std::move(lines));
}

} // namespace fixscope::mlir::stablehlo
