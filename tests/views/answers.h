#pragma once

// Answering the window's dialogs, prompts and banners.

#include "tests/views/window.h"

#include <QApplication>
#include <QMessageBox>
#include <QTimer>

namespace fixscope::test {

/// Runs `answer` on the next dialog of a type that shows, even from inside its own event loop.
template <typename Dialog>
void whenAsked(const Window& window, const std::function<void(Dialog&)>& answer) {
    auto* poll = new QTimer(&window.bench());
    QObject::connect(poll, &QTimer::timeout, [poll, answer] {
        if (auto* dialog = qobject_cast<Dialog*>(QApplication::activeModalWidget())) {
            poll->stop();
            answer(*dialog);
        }
    });
    poll->start(1);
}

void whenAskedForFile(const Window& window, const QString& path);
void whenAskedToSave(const Window& window, QMessageBox::StandardButton button);
void regainFocus(const Window& window);
/// Types into a field of the prompt that is open, and accepts it.
void answerPrompt(const Window& window, const QString& field, const QString& text);
QString bannersOf(const Window& window);
void clickButton(const Window& window, const QString& caption);

} // namespace fixscope::test
