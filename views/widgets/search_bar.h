#pragma once

#include <QWidget>

class QLabel;
class QLineEdit;

namespace fixscope {

/// The Ctrl+F strip of a panel. The panel does the searching.
class SearchBar : public QWidget {
    Q_OBJECT

public:
    /// Where to start, counted from the present match.
    enum class From : std::int8_t { Previous = -1, Here = 0, Next = 1 };

    /// Closing the bar gives the focus to `searched`.
    SearchBar(const QString& name, QWidget& searched);

    void begin();
    void search(From from);
    void tellNoMatch();
    /// `number` counts from 0.
    void tellMatch(std::size_t number, std::size_t count);

signals:
    void asked(const QString& query, fixscope::SearchBar::From from);

protected:
    bool eventFilter(QObject* watched, QEvent* event) override;

private:
    QWidget& m_searched;
    QLineEdit* m_query;
    QLabel* m_outcome;
};

} // namespace fixscope
