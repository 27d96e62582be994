#include "core/results/summary.h"

namespace fixscope {

SummaryTable::SummaryTable(std::string name, std::string title, std::vector<Column> columns)
    : name(std::move(name)), title(std::move(title)), columns(std::move(columns)) {
    this->columns.insert(this->columns.begin(), {"place", "Line", Column::Type::Place});
    m_fields.resize(this->columns.size());
}

void SummaryTable::add(Row row, std::initializer_list<Field> values) {
    rows.push_back(row);
    const Field* next = values.begin();
    for (std::size_t column = 0; column < columns.size(); ++column) {
        if (columns[column].isStored()) {
            m_fields[column].push_back(next == values.end() ? Field() : *next++);
        }
    }
}

const SummaryTable::Field& SummaryTable::field(std::size_t row, std::size_t column) const {
    static const Field blank;
    return columns[column].isStored() ? m_fields[column][row] : blank;
}

} // namespace fixscope
