#pragma once

#include "views/shell/workbench.h"

#include <QFrame>

class QLabel;
class QLineEdit;

namespace fixscope {

/// Asks for the value that a step will give a fact, then takes the step and explains it.
class QuestionCard : public QFrame {
    Q_OBJECT

public:
    explicit QuestionCard(Workbench& bench);

    /// The cursor should stand just before `step`.
    void ask(Moment step, CellId cell);
    void giveUp() { reveal(false); }
    void clear();
    bool isWaiting() const { return m_isWaiting; }
    Moment step() const { return m_step; }

signals:
    /// `isRight` is empty if the user made no guess.
    void revealed(std::optional<bool> isRight);

private:
    void reveal(bool hasGuess);
    void setWaiting(bool isWaiting);
    bool eventFilter(QObject* watched, QEvent* event) override;

    Document& m_document;
    QLabel* m_question;
    QLineEdit* m_guess;
    QWidget* m_buttons;
    QLabel* m_verdict;
    QLabel* m_explanation;
    /// Lies over the lattice, which draws values that are yet to come.
    QLabel* m_cover;
    Moment m_step = 0;
    CellId m_cell;
    bool m_isWaiting = false;
};

} // namespace fixscope
