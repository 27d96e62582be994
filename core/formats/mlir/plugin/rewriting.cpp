#include "core/formats/mlir/plugin/rewriting.h"

#include "core/formats/mlir/plugin/opaque_operation.h"
#include "core/formats/mlir/plugin/statements.h"

#include <charconv>
#include <unordered_map>
#include <utility>

namespace fixscope::mlir {
namespace {

/// No real operation has more results, and each takes memory.
constexpr std::size_t mostResults = 1U << 16U;

/// Splits `%x#2` into `%x` and 2.
std::pair<std::string_view, std::size_t> splitUse(std::string_view use) {
    const std::size_t hash = std::min(use.find('#'), use.size());
    std::size_t number = 0;
    std::from_chars(use.begin() + std::min(hash + 1, use.size()), use.end(), number);
    return {use.substr(0, hash), number};
}

/// Goes through a text once, and lists the edits that put its unknown operations in generic syntax.
class Rewriter {
public:
    Rewriter(std::string_view text, const std::function<bool(std::string_view)>& isKnown)
        : m_text(text), m_isKnown(isKnown), m_lexer(text) {
        m_open.emplace_back();
        // What follows `{-#` is resources, and no operations.
        for (advance();
             m_now.kind != Lexeme::Kind::End && !text.substr(m_now.offset).starts_with("{-#");
             advance()) {
            visit();
        }
        finish();
    }

    std::vector<Rewriting::Edit> edits;
    std::vector<Rewriting::Use> placeholders;

private:
    /// A value that an operation mentions.
    struct Mention {
        Lexeme lexeme;
        /// The type after it, as in `%x: i32`.
        std::string_view type;
    };
    struct Statement {
        std::uint32_t start = 0;
        Lexeme name;
        std::optional<OpaqueOperation> opaque = {};
        /// Each name to the left of its `=`, and how many results that stands for.
        std::vector<std::pair<std::string_view, std::size_t>> results = {};
        /// Those since its last region.
        std::vector<Mention> mentions = {};
        /// The arguments of its last region. A region that names none of its own shares them.
        std::vector<Mention> arguments = {};
        /// The brackets that are open.
        std::string brackets = {};
        /// Where the text begins that the next edit replaces.
        std::uint32_t unedited = 0;
        std::size_t firstEdit = 0;
    };
    struct Region {
        std::optional<Statement> statement;
        std::vector<std::string_view> defined;
    };
    /// The types of a name's values. It is empty unless an opaque operation defines them.
    using Definition = std::vector<std::string_view>;

    void advance() { m_previous = std::exchange(m_now, m_lexer.next()); }

    void visit() {
        if (std::optional<Statement>& statement = m_open.back().statement) {
            if (!statement->brackets.empty() ||
                (!m_now.is("}") &&
                 !beginsStatement(m_text, statement->start, m_previous, m_now, m_lexer))) {
                return continueStatement(*statement);
            }
            finish();
        }
        if (m_now.is("}")) {
            closeRegion();
        } else if (m_now.kind == Lexeme::Kind::Block) {
            readLabel();
        } else {
            beginStatement();
        }
    }

    void readLabel() {
        if (m_lexer.peek().is("(")) {
            const std::uint32_t end = [rest = m_lexer]() mutable {
                rest.next();
                return rest.skipBrackets().offset;
            }();
            for (advance(); m_now.offset < end; advance()) {
                if (m_now.kind == Lexeme::Kind::Value) {
                    define(m_now.text, {});
                }
            }
        }
        advance();
    }

    void beginStatement() {
        Statement statement{m_now.offset, m_now};
        std::size_t resultCount = 0;
        for (; m_now.kind == Lexeme::Kind::Value; advance()) {
            auto& [name, count] = statement.results.emplace_back(m_now.text, 1);
            if (advance(); m_now.is(":")) {
                advance();
                std::from_chars(m_now.text.begin(), m_now.text.end(), count);
                advance();
            }
            resultCount += std::min(count, mostResults + 1);
        }
        statement.name = m_now;
        statement.unedited = m_now.offset;
        if (std::string name = unknownName(); !name.empty() && resultCount <= mostResults) {
            statement.opaque = {std::move(name), resultCount};
            // The opening is known only at the end, since operands may follow a region.
            statement.firstEdit = edits.size();
            edits.push_back({m_now.offset, m_now.offset, {}, m_now.offset});
        }
        m_open.back().statement = std::move(statement);
    }

    /// The full name of the operation that begins here, unless MLIR can parse it.
    std::string unknownName() const {
        if (m_now.kind != Lexeme::Kind::Word || m_now.is("module") ||
            m_now.is("unrealized_conversion_cast")) {
            return {};
        }
        if (m_now.isQualified()) {
            return m_isKnown(m_now.text) ? "" : std::string(m_now.text);
        }
        // Inside an operation, those of its own dialect may go by their short names.
        const auto* owner =
            m_open.size() > 1 ? &m_open[m_open.size() - 2].statement->opaque : nullptr;
        return owner != nullptr && *owner ? (*owner)->name.substr(0, (*owner)->name.find('.') + 1) +
                                                std::string(m_now.text)
                                          : "";
    }

    void continueStatement(Statement& statement) {
        std::string& brackets = statement.brackets;
        if (m_now.is("{") && (brackets.empty() || brackets == "(") && opensRegion(m_now, m_lexer)) {
            return openRegion(statement);
        }
        if (m_now.kind == Lexeme::Kind::Value) {
            Lexer rest = m_lexer;
            const bool isTyped = statement.opaque && !brackets.empty() && rest.next().is(":");
            statement.mentions.push_back({m_now, isTyped ? takeType(m_text, rest) : ""});
        } else if (statement.opaque) {
            learn(statement, *statement.opaque);
        }
        if (m_now.opensBracket(m_text)) {
            brackets += m_now.text;
        } else if (m_now.is(">") && brackets.ends_with('<')) {
            brackets.pop_back();
        } else if (m_now.isOneOf(")]}")) {
            const std::size_t partner = brackets.find_last_not_of('<');
            brackets.resize(partner == std::string::npos ? 0 : partner);
        }
    }

    void learn(const Statement& statement, OpaqueOperation& operation) const {
        const auto throughBrackets = [&](Lexer rest) {
            return m_text.substr(m_now.offset, rest.skipBrackets().end() - m_now.offset);
        };
        if (m_now.kind == Lexeme::Kind::Block) {
            operation.successors.push_back(m_now.text);
        } else if (m_now.kind == Lexeme::Kind::Symbol) {
            if (operation.symbols.empty() && statement.brackets.empty() &&
                statement.mentions.empty() && !operation.hasRegions) {
                operation.leadsWithSymbol = true;
                operation.hasParameters = m_lexer.peek().is("(");
            }
            operation.symbols.push_back(m_now.text);
        } else if (!statement.brackets.empty()) {
            return;
        } else if (m_now.is(":")) {
            operation.afterColon = m_lexer;
        } else if (m_now.is("->")) {
            operation.afterArrow = m_lexer;
        } else if (m_now.is("{") && !m_previous.is("=")) {
            operation.dictionary = throughBrackets(m_lexer);
        } else if (Lexer rest = m_lexer; m_now.is("loc") && rest.next().is("(")) {
            operation.location = throughBrackets(rest);
        }
    }

    /// The names before a region that nothing has defined are its arguments.
    void openRegion(Statement& statement) {
        std::vector<Mention> arguments;
        std::erase_if(statement.mentions, [&](const Mention& mention) {
            return !m_visible.contains(splitUse(mention.lexeme.text).first) &&
                   (arguments.push_back(mention), true);
        });
        useMentions(statement);
        const bool hasLabel = m_lexer.peek().kind == Lexeme::Kind::Block;
        if (!arguments.empty() || !statement.opaque || hasLabel) {
            statement.arguments = std::move(arguments);
        }
        const bool isOpaque = statement.opaque.has_value();
        if (isOpaque) {
            const bool isFirst = !std::exchange(statement.opaque->hasRegions, true);
            edits.push_back(
                {statement.unedited, m_now.end(), isFirst ? " ({" : ", {", m_now.offset});
        }
        // This moves the statement.
        arguments = statement.arguments;
        m_open.emplace_back();
        const auto insert = [&](std::string text, std::uint32_t origin) {
            edits.push_back({m_now.end(), m_now.end(), std::move(text), origin});
        };
        for (const Mention& argument : arguments) {
            const std::string_view name = argument.lexeme.text;
            const std::string_view type = argument.type.empty() ? "none" : argument.type;
            if (!isOpaque || hasLabel) {
                define(name, {});
            } else if (!m_visible.contains(name)) {
                insert(m_open.back().defined.empty() ? "^fixscope.entry(" : ", ", m_now.offset);
                insert(std::string(name) + ": " + std::string(type), argument.lexeme.offset);
                define(name, {type});
            }
        }
        if (isOpaque && !hasLabel && !m_open.back().defined.empty()) {
            insert("):", m_now.offset);
        }
    }

    void closeRegion() {
        if (m_open.size() == 1) {
            return;
        }
        for (const std::string_view name : m_open.back().defined) {
            m_visible.erase(name);
        }
        m_open.pop_back();
        m_open.back().statement->unedited = m_now.end();
    }

    void finish() {
        if (!m_open.back().statement) {
            return;
        }
        Statement statement = std::move(*std::exchange(m_open.back().statement, std::nullopt));
        useMentions(statement);
        std::vector<std::string_view> types;
        if (const auto& operation = statement.opaque) {
            types = operation->resultTypes(m_text);
            edits[statement.firstEdit].text = operation->opening();
            edits.push_back({statement.unedited, m_previous.end(),
                             (operation->hasRegions ? ")" : "") + operation->closing(types),
                             statement.name.offset});
        }
        for (auto next = types.begin(); const auto& [name, count] : statement.results) {
            const auto first =
                std::exchange(next, next + static_cast<std::ptrdiff_t>(types.empty() ? 0 : count));
            define(name, {first, next});
        }
    }

    void useMentions(Statement& statement) {
        for (const auto& [lexeme, type] : std::exchange(statement.mentions, {})) {
            const auto [name, number] = splitUse(lexeme.text);
            const auto found = m_visible.find(name);
            const bool isVisible = found != m_visible.end();
            if (!statement.opaque) {
                if (!isVisible) {
                    m_usedEarly[name].push_back(lexeme);
                } else if (!found->second.empty()) {
                    replaceByPlaceholder(lexeme);
                }
            } else if (isVisible && number < found->second.size()) {
                statement.opaque->operands.push_back(
                    {std::string(lexeme.text), found->second[number]});
            } else if (isVisible || !statement.opaque->hasParameters ||
                       !statement.results.empty()) {
                // The exception is a parameter in the declaration of a function.
                statement.opaque->operands.push_back({addPlaceholder(lexeme), "none"});
            }
        }
    }

    void define(std::string_view name, const Definition& types) {
        if (const auto early = m_usedEarly.extract(name); early && !types.empty()) {
            std::ranges::for_each(early.mapped(),
                                  [&](const Lexeme& use) { replaceByPlaceholder(use); });
        }
        if (m_visible.try_emplace(name, types).second) {
            m_open.back().defined.push_back(name);
        }
    }

    std::string addPlaceholder(const Lexeme& use) {
        placeholders.push_back({use.text, use.offset});
        return std::string(placeholderName) + '#' + std::to_string(placeholders.size() - 1);
    }

    void replaceByPlaceholder(const Lexeme& use) {
        edits.push_back({use.offset, use.end(), addPlaceholder(use), use.offset});
    }

    std::string_view m_text;
    const std::function<bool(std::string_view)>& m_isKnown;
    Lexer m_lexer;
    Lexeme m_now;
    Lexeme m_previous;
    /// The top level, and then each region that the present lexeme is in.
    std::vector<Region> m_open;
    std::unordered_map<std::string_view, Definition> m_visible;
    /// The uses that known operations have made of names that are not defined yet.
    std::unordered_map<std::string_view, std::vector<Lexeme>> m_usedEarly;
};

} // namespace

Rewriting::Rewriting(std::string_view original,
                     const std::function<bool(std::string_view)>& isKnown) {
    Rewriter rewriter(original, isKnown);
    placeholders = std::move(rewriter.placeholders);
    const auto end = static_cast<std::uint32_t>(original.size());
    const std::string count = std::to_string(placeholders.size());
    rewriter.edits.push_back({end, end,
                              placeholders.empty()
                                  ? ""
                                  : '\n' + std::string(placeholderName) + ':' + count + " = " +
                                        std::string(placeholderOperation) + ' ' + count,
                              end});
    std::ranges::stable_sort(rewriter.edits, {}, &Edit::first);
    const auto append = [&](std::string_view part, std::uint32_t from, bool isCopied) {
        m_stretches.push_back({static_cast<std::uint32_t>(text.size()), from, isCopied});
        text += part;
    };
    for (std::uint32_t done = 0; const Edit& edit : rewriter.edits) {
        append(original.substr(done, std::max(edit.first, done) - done), done, true);
        append(edit.text, edit.origin, false);
        done = std::max(edit.last, done);
    }
}

std::uint32_t Rewriting::origin(std::uint32_t offset) const {
    const Stretch& stretch =
        *(std::ranges::upper_bound(m_stretches, offset, {}, &Stretch::start) - 1);
    return stretch.origin + (stretch.isCopied ? offset - stretch.start : 0);
}

} // namespace fixscope::mlir
