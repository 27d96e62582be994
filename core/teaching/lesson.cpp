#include "core/teaching/lesson.h"

#include "core/support/error.h"
#include "core/support/lines.h"
#include "core/support/system/file.h"

#include <charconv>
#include <filesystem>
#include <fmt/format.h>

namespace fixscope {
namespace {

class LessonParser {
public:
    LessonParser(std::string_view text, const std::string& path) : m_rest(text) {
        m_lesson.path = path;
    }

    Lesson parse() && {
        while (!m_rest.empty()) {
            const std::string_view line = takeLine();
            if (line.starts_with("```")) {
                readFence(line);
            } else if (line.starts_with("# ") && m_lesson.title.empty()) {
                m_lesson.title = withoutBlanks(line.substr(1));
            } else if (line.starts_with("## ")) {
                finishPage();
                m_page = {
                    std::string(withoutBlanks(line.substr(2))), {}, m_page.program, m_page.options};
                m_pageLine = m_line;
                m_isInAnswer = false;
            } else if (withoutBlanks(line) == "### Answer" && m_pageLine != 0) {
                m_isInAnswer = true;
            } else {
                prose().append(line) += '\n';
            }
        }
        finishPage();
        if (m_lesson.title.empty() || m_lesson.pages.empty()) {
            fail(1, "a lesson has a `# Title`, and a `## Heading` for each page");
        }
        m_lesson.summary = std::string(withoutBlanks(m_lesson.summary));
        return std::move(m_lesson);
    }

private:
    std::string_view takeLine() {
        std::string_view line = m_rest.substr(0, m_rest.find('\n'));
        m_rest.remove_prefix(std::min(line.size() + 1, m_rest.size()));
        line.remove_suffix(line.ends_with('\r') ? 1 : 0);
        ++m_line;
        return line;
    }

    std::string& prose() {
        return m_pageLine == 0 ? m_lesson.summary : m_isInAnswer ? m_page.answer : m_page.text;
    }

    void finishPage() {
        if (m_pageLine == 0) {
            return;
        }
        if (!m_page.program) {
            fail(m_pageLine, "no program has been given for this page");
        }
        m_page.text = std::string(withoutBlanks(m_page.text));
        m_page.answer = std::string(withoutBlanks(m_page.answer));
        m_lesson.pages.push_back(m_page);
    }

    void readFence(std::string_view opening) {
        const std::size_t openingLine = m_line;
        const std::string_view fence = opening.substr(0, opening.find_first_not_of('`'));
        // The word may follow a language, for other viewers to highlight: ```js script
        const std::string_view info = withoutBlanks(opening.substr(fence.size()));
        const std::string_view role = info.substr(info.rfind(' ') + 1);
        std::string body;
        while (true) {
            if (m_rest.empty()) {
                fail(openingLine, "this block is never closed");
            }
            const std::string_view line = takeLine();
            if (line.starts_with(fence)) {
                break;
            }
            if (role == "fixscope" && !withoutBlanks(line).empty()) {
                readSetting(line);
            }
            body.append(line) += '\n';
        }
        if (role == "program") {
            m_page.program = programOf(body, m_lesson.title);
        } else if (role == "script") {
            m_page.options.analysis = "<lesson>.js";
            m_page.options.script = body;
        } else if (role != "fixscope") {
            prose() += fmt::format("{}\n{}{}\n", opening, body, fence);
        }
    }

    void readSetting(std::string_view line) {
        const std::size_t colon = std::min(line.find(':'), line.size() - 1);
        const std::string_view key = withoutBlanks(line.substr(0, colon));
        const std::string value(withoutBlanks(line.substr(colon + 1)));
        try {
            apply(key, value);
        } catch (const InputError& error) {
            fail(m_line, error.what());
        }
    }

    std::string folder() const { return std::filesystem::absolute(m_lesson.path).parent_path(); }

    std::shared_ptr<const Input> programOf(std::string text, std::string path) const {
        return std::make_shared<Input>(
            Input{.bytes = std::move(text), .path = std::move(path), .confinedTo = folder()});
    }

    /// A lesson may come from anyone, so it gets only the ordinary files in its own folder.
    std::string readBeside(const std::string& file) const {
        if (!isWithin(file, folder())) {
            throw InputError("a lesson can use only the files in its own folder");
        }
        if (std::error_code absent; std::filesystem::is_other(file, absent)) {
            throw InputError("this is not an ordinary file");
        }
        return readFile(std::filesystem::absolute(file));
    }

    void apply(std::string_view key, const std::string& value) {
        RunOptions& options = m_page.options;
        const std::string file = std::filesystem::path(m_lesson.path).replace_filename(value);
        if (key == "program") {
            m_page.program = programOf(readBeside(file), file);
        } else if (key == "analysis") {
            options.analysis = value;
            options.script = options.namesScript() ? readBeside(options.analysis = file) : "";
        } else if (key == "rules") {
            options.rules = value;
        } else if (key == "order") {
            options.order = Order::parse(value);
        } else if (key == "function") {
            options.function = value;
        } else if (key == "max-steps") {
            const char* end = value.data() + value.size();
            const auto [last, error] = std::from_chars(value.data(), end, options.maxSteps);
            if (error != std::errc() || last != end) {
                throw InputError("`max-steps` takes a number");
            }
        } else if (key == "at" || key == "select") {
            (key == "at" ? m_page.at : m_page.select) = {value, m_line};
        } else {
            throw InputError("a setting is `program`, `analysis`, `rules`, `order`, `function`, "
                             "`max-steps`, `at` or `select`, then a colon and its value");
        }
    }

    [[noreturn]] void fail(std::size_t line, const std::string& cause) const {
        throw InputError(m_lesson.path, {line, 1}, cause);
    }

    std::string_view m_rest;
    std::size_t m_line = 0;
    Lesson m_lesson;
    /// Before the first page, it gathers the settings that the first will start with.
    LessonPage m_page;
    std::size_t m_pageLine = 0;
    bool m_isInAnswer = false;
};

} // namespace

Lesson parseLesson(std::string_view text, const std::string& path) {
    return LessonParser(text, path).parse();
}

} // namespace fixscope
