#pragma once

#include <QObject>
#include <QThreadPool>
#include <functional>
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
    void setRunning(bool isRunning);

    std::stop_source m_stop;
    bool m_isRunning = false;
    QThreadPool m_threads;
};

/// For what has so many parts that freeing them would stall the UI thread. Another does that.
template <typename Bulky, typename... Arguments>
std::shared_ptr<Bulky> makeBulky(Arguments&&... arguments) {
    return {new Bulky(std::forward<Arguments>(arguments)...),
            [](Bulky* bulky) { QThreadPool::globalInstance()->start([bulky] { delete bulky; }); }};
}

} // namespace fixscope
