#pragma once

#include <QObject>
#include <functional>
#include <list>
#include <memory>
#include <stop_token>

namespace fixscope {

/// Runs work off the UI thread. Starting again cancels what was running, and drops its result.
class Job : public QObject {
    Q_OBJECT

public:
    /// What the work hands back, to be run on the UI thread.
    using Delivery = std::function<void()>;

    Job();
    /// Cancels, and waits for the work to notice.
    ~Job() override;

    /// `work` must hold copies of all that it uses. What it throws goes to failed(), described as
    /// a fault in `file`.
    void start(std::string file, std::function<Delivery(const std::stop_token&)> work);
    void cancel();
    bool isRunning() const { return m_isRunning; }

signals:
    void runningChanged();
    void failed(const QString& message);

private:
    using Task = std::function<Delivery()>;
    struct Attempt;

    void launch();
    /// Called by name, when a thread has finished.
    Q_INVOKABLE void collect();
    void setRunning(bool isRunning);

    std::stop_source m_stop;
    bool m_isRunning = false;
    /// The latest work, until there is a thread for it.
    Task m_waiting;
    std::list<Attempt> m_attempts;
};

/// Runs `chore` on another thread. The program waits for it before it exits.
void runAside(std::function<void()> chore);

/// For what has so many parts that freeing them would stall the UI thread. Another does that.
template <typename Bulky, typename... Arguments>
std::shared_ptr<Bulky> makeBulky(Arguments&&... arguments) {
    return {new Bulky(std::forward<Arguments>(arguments)...),
            [](Bulky* bulky) { runAside([bulky] { delete bulky; }); }};
}

} // namespace fixscope
