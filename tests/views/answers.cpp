#include "tests/views/answers.h"

#include <QDialogButtonBox>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QListView>
#include <QPushButton>
#include <QTest>

namespace fixscope::test {

void whenAskedForFile(const Window& window, const QString& path) {
    whenAsked<QFileDialog>(window, [path](QFileDialog& dialog) {
        // A selected file would put its own name back.
        dialog.findChild<QListView*>("listView")->clearSelection();
        // Typing would open the completer, which takes the keys that follow.
        dialog.findChild<QLineEdit*>("fileNameEdit")->setText(path);
        QTest::mouseClick(dialog.findChild<QDialogButtonBox*>()->buttons().front(), Qt::LeftButton);
    });
}

void whenAskedToSave(const Window& window, QMessageBox::StandardButton button) {
    whenAsked<QMessageBox>(window, [button](QMessageBox& question) {
        QTest::mouseClick(question.button(button), Qt::LeftButton);
    });
}

void regainFocus(const Window& window) {
    window.bench().activateWindow();
    QVERIFY(QTest::qWaitForWindowActive(&window.bench(), 60'000));
    window.settle();
}

void answerPrompt(const Window& window, const QString& field, const QString& text) {
    QWidget* widget = window.find(field);
    QVERIFY(widget != nullptr);
    QTest::keyClick(widget, Qt::Key_A, Qt::ControlModifier);
    QTest::keyClicks(widget, text);
    QTest::mouseClick(widget->window()->findChild<QPushButton*>(), Qt::LeftButton);
    regainFocus(window);
}

QString bannersOf(const Window& window) {
    QString text;
    for (const QLabel* label : window.bench().findChildren<QLabel*>()) {
        const bool isBanner =
            label->accessibleName() == "Notice" || label->accessibleName() == "Error";
        text += isBanner && label->isVisible() ? label->text() + '\n' : "";
    }
    return text;
}

void clickButton(const Window& window, const QString& caption) {
    QWidget* button = window.find(caption);
    QVERIFY2(button != nullptr, qPrintable(caption + " is not among:\n" + bannersOf(window)));
    window.click(*button);
}

} // namespace fixscope::test
