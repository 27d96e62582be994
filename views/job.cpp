#include "views/job.h"

#include "core/ir/error.h"
#include "views/text.h"

namespace fixscope {

Job::Job() {
    // Cancelled work that has not noticed yet must not hold up what replaces it.
    m_threads.setMaxThreadCount(3);
}

Job::~Job() {
    m_stop.request_stop();
    m_threads.waitForDone();
}

void Job::start(std::string file, std::function<Delivery(const std::stop_token&)> work) {
    m_stop.request_stop();
    m_stop = std::stop_source();
    m_threads.start(
        [this, file = std::move(file), work = std::move(work), stop = m_stop.get_token()] {
            Delivery delivery;
            const auto fail = [&](const InputError& error) {
                delivery = [this, message = toQt(error.describe(file))] { emit failed(message); };
            };
            try {
                delivery = stop.stop_requested() ? Delivery() : work(stop);
            } catch (const InputError& error) {
                fail(error);
            } catch (const std::bad_alloc&) {
                fail(InputError("there is not enough memory"));
            } catch (const std::exception& error) {
                fail(InputError(error.what()));
            }
            const auto deliver = [this, stop, delivery = std::move(delivery)] {
                if (!stop.stop_requested()) {
                    m_isRunning = false;
                    delivery();
                    emit runningChanged();
                }
            };
            QMetaObject::invokeMethod(this, deliver, Qt::QueuedConnection);
        });
    setRunning(true);
}

void Job::cancel() {
    m_stop.request_stop();
    setRunning(false);
}

void Job::setRunning(bool isRunning) {
    if (std::exchange(m_isRunning, isRunning) != isRunning) {
        emit runningChanged();
    }
}

} // namespace fixscope
