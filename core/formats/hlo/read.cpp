#include "core/formats/hlo/read.h"

#include "core/formats/hlo/reader.h"

namespace fixscope::hlo {
namespace {

/// How far into a file its kind is looked for. A module's header alone can take 200 KB.
constexpr std::size_t sniffedBytes = std::size_t{1} << 20U;

bool holds(std::string_view text, std::string_view part) {
    return text.find(part) != std::string_view::npos;
}

/// The header may be left out, and then the text begins with a computation or an instruction.
bool beginsAsHlo(const std::string& text) {
    Scanner scanner(text);
    if (scanner.takeWord("HloModule") || scanner.takeWord("ENTRY") ||
        Reader::beginsInstruction(scanner)) {
        return true;
    }
    if (scanner.word().empty()) {
        return false;
    }
    if (scanner.peek() == '(') {
        scanner.skipBrackets();
        return scanner.take('-') && scanner.take('>') && skipShape(scanner) && scanner.take('{');
    }
    if (!scanner.take('{')) {
        return false;
    }
    scanner.takeWord("ROOT");
    return !scanner.word().empty() && scanner.take('=') && skipShape(scanner);
}

bool isProto(std::string_view bytes) {
    const std::string_view start = bytes.substr(0, sniffedBytes);
    // In the binary form a message begins with its field 1, and an opcode is field 2.
    if (start.starts_with('\x0A')) {
        if (holds(start, "\x12\x09parameter") || holds(start, "\x12\x08"
                                                              "constant")) {
            return true;
        }
    }
    return (start.starts_with("hlo") || start.starts_with("name:")) &&
           holds(start, "computations {") && holds(start, "opcode: \"");
}

} // namespace

bool isText(std::string_view bytes) {
    const std::size_t first = std::min(bytes.find_first_not_of(" \t\r\n"), bytes.size());
    if (bytes.substr(first).starts_with("HloModule ")) {
        return true;
    }
    try {
        return beginsAsHlo(std::string(bytes.substr(0, sniffedBytes)));
    } catch (const InputError&) {
        return false;
    }
}

bool recognises(std::string_view bytes) {
    return isText(bytes) || isProto(bytes);
}

std::unique_ptr<Program> read(Input&& input) {
    if (!isText(input.bytes)) {
        throw InputError({1, 1}, "this is an HLO proto, and Fixscope reads HLO text. Dump "
                                 "that with XLA_FLAGS=\"--xla_dump_to=FOLDER "
                                 "--xla_dump_hlo_as_text\"");
    }
    auto module = std::make_unique<Module>(std::move(input.bytes));
    module->origin = {.path = std::move(input.path), .confinedTo = std::move(input.confinedTo)};
    Reader(*module).read();
    return module;
}

} // namespace fixscope::hlo
