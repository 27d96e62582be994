#include "core/support/system/worker.h"

#include <array>
#include <sys/socket.h>
#include <unistd.h>

namespace fixscope {

std::optional<std::string> Worker::ask(std::string line, const std::stop_token& stop) {
    line += '\n';
    return exchange(line, false, stop);
}

std::optional<std::string> Worker::askLast(std::string_view bytes, const std::stop_token& stop) {
    return exchange(bytes, true, stop);
}

std::optional<std::string> Worker::exchange(std::string_view bytes, bool isLast,
                                            const std::stop_token& stop) {
    // Shutting the socket down ends a call that is waiting on it.
    const std::stop_callback interrupt(stop, [this] { shutdown(m_process.socket(), SHUT_RDWR); });
    const auto moved = [&](ssize_t count) {
        if (count == 0 || (count < 0 && errno != EINTR)) {
            m_process.kill();
        }
        return static_cast<std::size_t>(std::max<ssize_t>(count, 0));
    };
    for (std::string_view unsent = bytes; isRunning() && !unsent.empty();) {
        unsent.remove_prefix(
            moved(send(m_process.socket(), unsent.data(), unsent.size(), MSG_NOSIGNAL)));
    }
    if (isLast) {
        shutdown(m_process.socket(), SHUT_WR);
    }
    std::string reply;
    std::array<char, 1U << 16U> buffer;
    while (isRunning() && !reply.ends_with('\n')) {
        reply.append(buffer.data(), moved(read(m_process.socket(), buffer.data(), buffer.size())));
    }
    return isRunning() ? std::optional(std::move(reply)) : std::nullopt;
}

} // namespace fixscope
