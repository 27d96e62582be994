// Runs one script analysis for another of our programs: each request and reply is JSON.
// server.js has the requests. The script is given plain data and no Qt object.

#include "core/support/system/process.h"

#include <QCoreApplication>
#include <QFile>
#include <QJSEngine>
#include <QJsonDocument>
#include <QJsonObject>
#include <ctime>
#include <iostream>
#include <mutex>
#include <optional>
#include <thread>
#include <utility>

namespace {

/// Processor time for one request, which is usually one block.
constexpr std::clock_t patience = 3 * CLOCKS_PER_SEC;
constexpr std::size_t memoryLimit = std::size_t{2} << 30U;

/// Interrupts a request that takes too long.
class Watchdog {
public:
    explicit Watchdog(QJSEngine& engine)
        : m_engine(engine), m_thread([this](const std::stop_token& stop) { watch(stop); }) {}

    QJSValue call(const QJSValue& function, const QJSValueList& arguments, bool& wasInterrupted) {
        setStart(std::clock());
        const QJSValue result = function.call(arguments);
        setStart({});
        wasInterrupted = m_engine.isInterrupted();
        m_engine.setInterrupted(false);
        return result;
    }

private:
    void setStart(std::optional<std::clock_t> start) {
        const std::scoped_lock lock(m_mutex);
        m_start = start;
    }

    void watch(const std::stop_token& stop) {
        while (!stop.stop_requested()) {
            std::this_thread::sleep_for(std::chrono::milliseconds(100));
            const std::scoped_lock lock(m_mutex);
            const std::clock_t spent = m_start ? std::clock() - *m_start : 0;
            // The engine cannot be interrupted inside one of its own functions, such as a match.
            if (spent > 2 * patience) {
                std::_Exit(EXIT_FAILURE);
            }
            if (spent > patience) {
                m_engine.setInterrupted(true);
            }
        }
    }

    QJSEngine& m_engine;
    std::mutex m_mutex;
    std::optional<std::clock_t> m_start;
    std::jthread m_thread;
};

QJSValue evaluateOwn(QJSEngine& engine, const QString& name) {
    QFile file(":/" + name);
    if (!file.open(QIODevice::ReadOnly)) {
        qFatal("%s is not built in", qPrintable(name));
    }
    return engine.evaluate(QString::fromUtf8(file.readAll()), "qrc:/" + name);
}

} // namespace

int main(int count, char** arguments) {
    fixscope::limitMemory(memoryLimit);
    qInstallMessageHandler([](QtMsgType, const QMessageLogContext& context, const QString& text) {
        if (qstrcmp(context.category, "js") == 0) {
            std::cerr << text.toStdString() << '\n';
        }
    });
    const QCoreApplication application(count, arguments);
    QJSEngine engine;
    engine.installExtensions(QJSEngine::ConsoleExtension);
    // Each of these files is a function, so that the script sees only what library.js exports.
    const QJSValue values = evaluateOwn(engine, "values.js").call();
    const QJSValue library =
        evaluateOwn(engine, "library.js").call({engine.globalObject(), values});
    const QJSValue server =
        evaluateOwn(engine, "server.js").call({library, values, evaluateOwn(engine, "laws.js")});

    Watchdog watchdog(engine);
    bool isLoaded = false;
    fixscope::serveRequests([&](const std::string& request) {
        bool wasInterrupted = false;
        QJSValue reply;
        if (std::exchange(isLoaded, true)) {
            reply = watchdog.call(server.property("serve"), {QString::fromStdString(request)},
                                  wasInterrupted);
        } else {
            // The first request has the script. Wrapped in a function, on the same first line, it
            // can be compiled now and run under the watchdog.
            const QString source =
                QJsonDocument::fromJson(QByteArray::fromStdString(request))["script"].toString();
            const QJSValue script = engine.evaluate("(function () { " + source + "\n})", "script");
            reply = watchdog.call(server.property("load"), {script, source}, wasInterrupted);
        }
        if (wasInterrupted) {
            reply = server.property("interrupted").call();
        }
        return reply.toString().toStdString();
    });
}
