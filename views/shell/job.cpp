#include "views/shell/job.h"

#include "core/support/error.h"
#include "views/widgets/text.h"

#include <future>
#include <thread>

namespace fixscope {
namespace {

/// Cancelled work that has not noticed yet must not hold up what replaces it, nor pile up.
constexpr std::size_t mostAttempts = 3;

} // namespace

/// Standard threads and futures, and not Qt's, so that ThreadSanitizer sees each hand-over.
struct Job::Attempt {
    std::stop_token stop;
    std::future<Delivery> result;
    std::jthread thread;
};

Job::Job() = default;

Job::~Job() {
    m_stop.request_stop();
    m_attempts.clear();
}

void Job::start(std::string file, std::function<Delivery(const std::stop_token&)> work) {
    m_stop.request_stop();
    m_stop = std::stop_source();
    m_waiting = [this, file = std::move(file), work = std::move(work), stop = m_stop.get_token()] {
        const auto fail = [&](const InputError& error) -> Delivery {
            return [this, message = toQt(error.describe(file))] { emit failed(message); };
        };
        try {
            return work(stop);
        } catch (const InputError& error) {
            return fail(error);
        } catch (const std::bad_alloc&) {
            return fail(InputError("there is not enough memory"));
        } catch (const std::exception& error) {
            return fail(InputError(error.what()));
        }
    };
    launch();
    setRunning(true);
}

void Job::launch() {
    if (!m_waiting || m_attempts.size() == mostAttempts) {
        return;
    }
    std::promise<Delivery> promise;
    Attempt& attempt =
        m_attempts.emplace_back(Attempt{m_stop.get_token(), promise.get_future(), {}});
    attempt.thread = std::jthread([this, promise = std::move(promise), stop = attempt.stop,
                                   task = std::exchange(m_waiting, {})]() mutable {
        // What the work held, and a result that nobody wants, are freed here.
        Delivery delivery = std::exchange(task, {})();
        if (stop.stop_requested()) {
            delivery = {};
        }
        promise.set_value(std::move(delivery));
        QMetaObject::invokeMethod(this, "collect", Qt::QueuedConnection);
    });
}

void Job::collect() {
    const auto finished = std::ranges::find_if(m_attempts, [](const Attempt& attempt) {
        return attempt.result.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    const Delivery delivery = finished->result.get();
    const bool isWanted = !finished->stop.stop_requested();
    m_attempts.erase(finished);
    launch();
    if (isWanted) {
        m_isRunning = false;
        delivery();
        emit runningChanged();
    }
}

void Job::cancel() {
    m_stop.request_stop();
    m_waiting = {};
    setRunning(false);
}

void Job::setRunning(bool isRunning) {
    if (std::exchange(m_isRunning, isRunning) != isRunning) {
        emit runningChanged();
    }
}

void runAside(std::function<void()> chore) {
    static std::mutex mutex;
    static std::list<std::future<void>> chores;
    const std::scoped_lock lock(mutex);
    chores.remove_if([](const std::future<void>& earlier) {
        return earlier.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
    });
    chores.push_back(std::async(std::move(chore)));
}

} // namespace fixscope
