#pragma once

// A summary is what a user should know of a run, as plain data. The window, `fixscope summary` and
// `compare` all show it, and none of them knows which analysis made it.
//
// Text may put a name from the module between backticks.

#include "core/results/chart.h"
#include "core/results/finding.h"

#include <variant>

namespace fixscope {

/// A number worth knowing: "Most live scalars   41 on line 40, 11 uniform".
struct Figure {
    /// What scripts know it by, such as "peak-scalars".
    std::string name;
    std::string title;
    std::uint64_t value = 0;
    Unit unit = Unit::Count;
    /// What follows the number.
    std::string remark = {};
    OperationId operation = {};
    /// It was read from a report beside the module, so its absence does not mean 0.
    bool isFromOutside = false;
};

/// A chip in a table. Its texts must be constants.
struct Badge {
    /// What scripts get, such as "divergent".
    std::string_view name;
    /// What people see, such as "splits".
    std::string_view title;
    Tone tone = Tone::Absent;
};

/// Each row points at an operation, and its first column is the place of that.
struct SummaryTable {
    struct Column {
        enum class Type : std::uint8_t {
            // A row has a Field for each column of these types.
            Number,
            Badge,
            Prose,
            Code, ///< A name or a shape.
            // These follow from the row's operation when they are shown, and take no Field.
            Place,
            SourceLine, ///< The instruction stands in where there is no source.
            Instruction,
            Scope,
            Fact, ///< The final value of the row's cell.
        };

        std::string name;
        std::string title;
        Type type = Type::Number;
        Unit unit = Unit::Count;

        bool isStored() const { return type < Type::Place; }
    };
    /// The first alternative leaves it blank.
    using Field = std::variant<std::monostate, std::uint64_t, Badge, std::string>;
    struct Row {
        OperationId operation;
        /// The fact that Why explains when the row is selected. None means the operation's own.
        CellId cell = {};
        /// In a tree, how far it is below the roots. It comes after its parent.
        std::uint32_t depth = 0;
    };

    /// `name` is for --table. The column of places is added before `columns`.
    SummaryTable(std::string name, std::string title, std::vector<Column> columns);

    /// Add the rows that matter most first, each with a value for each stored column.
    void add(Row row, std::initializer_list<Field> values);
    /// Blank for a column that is not stored.
    const Field& field(std::size_t row, std::size_t column) const;

    std::string name;
    std::string title;
    std::vector<Column> columns;
    std::vector<Row> rows;
    /// Its first column after the place has badges, and `compare` tells of rows whose badge
    /// changed.
    bool comparesLevels = false;

private:
    /// One list for each column, which is empty unless the column is stored.
    std::vector<std::vector<Field>> m_fields;
};

/// A chip that Result shows beside code, such as "splits", "may hang" or "6.5 GiB".
struct Callout {
    OperationId operation;
    std::string text;
    Tone tone = Tone::Absent;
    /// It marks a finding, and so takes the colour of an alarm.
    bool isAlarm = false;
    /// It is about the operation's whole source line, and so is shown only beside that.
    bool isAboutLine = false;
};

/// A number for each operation.
struct Measure {
    enum class Use : std::uint8_t {
        Colour, ///< A graph can be coloured by it. A region has the sum of what it holds.
        Gutter, ///< Source draws a bar for each line, as long as the line's largest.
        Edges,  ///< It is the size of a result, which gives the edges from it their width.
    };

    std::string title;
    Unit unit = Unit::Count;
    Use use = Use::Colour;
    Table<OperationId, std::uint64_t> values;
    /// Its sum is a cost of the whole program, so `compare` tells how that moved in each scope.
    bool addsUp = false;
};

/// Data that travels far between two operations, such as a residual. A graph draws it as an edge.
struct Transfer {
    OperationId from;
    OperationId to;
    std::uint64_t bytes = 0;
};

struct Summary {
    /// The one thing that matters most, in a short sentence: "A barrier may hang."
    std::string headline;
    /// What follows it. If all is well, this says what was checked.
    std::string detail;
    /// The headline tells of a fault.
    bool isAlarm = false;
    /// A few words on what is summed up: "compute, 8 × 8", "as scheduled by XLA".
    std::string subject;
    /// For the status line.
    std::string footnote;

    /// What the headline is about. Views open on it, and Why explains `focusCell`.
    OperationId focus;
    CellId focusCell;

    std::vector<Figure> figures;
    /// The one to show first is first.
    std::vector<SummaryTable> tables;
    std::vector<Chart> charts;

    std::vector<Callout> callouts;
    /// The terminators at which invocations go different ways. Their edges are drawn thick.
    std::vector<OperationId> splits;
    std::vector<Measure> measures;
    std::vector<Transfer> transfers;

    /// What the analysis's own check found, the most important first.
    std::vector<Finding> findings;
};

} // namespace fixscope
