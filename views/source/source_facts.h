#pragma once

#include "core/debug/mentions.h"
#include "core/results/summary.h"
#include "views/source/source_map.h"

class QTextBlock;

namespace fixscope {

class Document;

/// What the run says of each line of one source file, at the cursor. A line is worked out when it
/// is first shown.
class SourceFacts {
public:
    /// A place in a line where a variable is named.
    struct Occurrence {
        int start = 0;
        int length = 0;
        std::size_t mention = 0;
    };
    struct Line {
        std::vector<LineMention> mentions;
        std::vector<Occurrence> occurrences;
    };

    /// `file` must outlast it.
    SourceFacts(const Document& document, const SourceFile& file)
        : m_document(document), m_file(file) {}

    bool isListing() const { return m_file.kind == SourceFile::Kind::Listing; }
    const Line& line(const QTextBlock& block) const;
    /// The line that an operation is on, or 0.
    std::uint32_t lineOf(OperationId operation) const;
    /// The chip for the highest fact among the copies of a mention.
    Chip chipFor(const LineMention& mention) const;
    /// What is shown at the right of a line. In Result that is its callout, if it has one.
    std::vector<Chip> chipsOn(const QTextBlock& block) const;
    const Callout* calloutOn(std::uint32_t line) const;
    /// How the blocks that a line is in stand: the worst of them.
    std::optional<Tone> controlOn(std::uint32_t line) const;
    QString warningOn(std::uint32_t line) const;
    /// The dot of a breakpoint on the line. Invalid if there is none.
    QColor dotOn(std::uint32_t line) const;
    /// The operation that stands for the variable at a column, or else for the line.
    OperationId operationAt(const QTextBlock& block, int column) const;

    /// The summary's measure for the gutter. Null in Steps, and if there is none.
    const Measure* gutterMeasure() const;
    /// The line's largest amount of that, as a share of the file's largest.
    double gutterShare(std::uint32_t line) const;

private:
    std::span<const OperationId> firstOperationsOn(std::uint32_t line) const;
    void takeSummary() const;

    const Document& m_document;
    const SourceFile& m_file;
    mutable std::unordered_map<int, Line> m_lines;
    mutable std::unordered_map<std::uint32_t, const Callout*> m_callouts;
    mutable std::unordered_map<std::uint32_t, double> m_shares;
    /// The summary that those two were made from.
    mutable const Summary* m_summarised = nullptr;
};

/// Lines count from 1.
std::uint32_t numberOf(const QTextBlock& block);

} // namespace fixscope
