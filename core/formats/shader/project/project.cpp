#include "core/formats/shader/project/project.h"

#include "core/formats/shader/dialect.h"
#include "core/formats/shader/external.h"
#include "core/support/text.h"

#include <algorithm>
#include <filesystem>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <span>
#include <toml++/toml.h>

namespace fixscope::shader {
namespace {

/// As in .gitignore: `*` and `?` stay within a name, `**` does not, a pattern with no slash but at
/// its end matches at any depth, and a folder stands for all that is under it.
bool matchesPattern(std::string pattern, std::string_view path) {
    if (pattern.ends_with('/')) {
        pattern.pop_back();
    }
    const std::size_t anchor = pattern.starts_with("./") ? 2 : pattern.starts_with('/') ? 1 : 0;
    pattern = pattern.find('/') == std::string::npos ? "**/" + pattern : pattern.substr(anchor);
    // For each length of the path's start, whether the pattern so far matches just that.
    std::vector<bool> matched(path.size() + 1);
    matched[0] = true;
    for (std::string_view rest = pattern; !rest.empty();) {
        const std::size_t length = rest.starts_with("**/") ? 3 : rest.starts_with("**") ? 2 : 1;
        std::vector<bool> next(matched.size());
        bool isOpen = false;
        for (std::size_t end = 0; end <= path.size(); ++end) {
            const char last = end == 0 ? '/' : path[end - 1];
            if (rest.front() == '*') {
                isOpen = matched[end] || (isOpen && (length > 1 || last != '/'));
                next[end] = matched[end] || (isOpen && (length < 3 || last == '/'));
            } else {
                next[end] = end > 0 && matched[end - 1] &&
                            (rest.front() == last || (rest.front() == '?' && last != '/'));
            }
        }
        matched = std::move(next);
        rest.remove_prefix(length);
    }
    for (std::size_t end = 0; end < path.size(); ++end) {
        if (matched[end] && path[end] == '/') {
            return true;
        }
    }
    return matched.back();
}

class ProjectReader {
public:
    /// `subject` is the path of the shader, from the project's folder.
    ProjectReader(std::filesystem::path file, std::string subject)
        : m_file(std::move(file)), m_subject(std::move(subject)) {}

    ProjectSettings read() const {
        toml::table root;
        try {
            root = toml::parse(readFile(m_file));
        } catch (const toml::parse_error& error) {
            fail(error.source(), std::string(error.description()));
        }
        ProjectSettings settings;
        for (const auto& [key, value] : root) {
            if (key == "exclude") {
                settings.isExcluded = matches(value);
            } else if (key != "shader") {
                apply(key, value, settings);
            }
        }
        if (const toml::node* sections = root.get("shader")) {
            applySections(*sections, settings);
        }
        return settings;
    }

private:
    [[noreturn]] void fail(const toml::source_region& where, const std::string& cause) const {
        throw InputError(m_file, {where.begin.line, where.begin.column}, oneLine(cause));
    }

    std::string text(const toml::node& value) const {
        if (!value.is_string()) {
            fail(value.source(), "expected a string");
        }
        return value.as_string()->get();
    }

    /// One string will do for a list of one.
    std::vector<std::string> texts(const toml::node& value) const {
        if (!value.is_array()) {
            return {text(value)};
        }
        std::vector<std::string> all;
        for (const toml::node& item : *value.as_array()) {
            all.push_back(text(item));
        }
        return all;
    }

    std::string choice(const toml::node& value, std::span<const std::string_view> names) const {
        std::string name = text(value);
        if (std::ranges::count(names, name) == 0) {
            fail(value.source(), fmt::format("expected one of {}", fmt::join(names, ", ")));
        }
        return name;
    }

    bool matches(const toml::node& patterns) const {
        return std::ranges::any_of(texts(patterns), [this](const std::string& pattern) {
            return matchesPattern(pattern, m_subject);
        });
    }

    ProjectSettings::Permutation permutation(const toml::node& values) const {
        if (!values.is_array() || values.as_array()->empty()) {
            fail(values.source(), "expected a list of values, such as [false, true] or [1, 4]");
        }
        ProjectSettings::Permutation all;
        for (const toml::node& value : *values.as_array()) {
            if (value.is_boolean()) {
                all.push_back(value.as_boolean()->get() ? std::optional<std::string>("1")
                                                        : std::nullopt);
            } else {
                all.emplace_back(value.is_integer() ? std::to_string(value.as_integer()->get())
                                                    : text(value));
            }
        }
        return all;
    }

    void apply(const toml::key& key, const toml::node& value, ProjectSettings& settings) const {
        ReadOptions& options = settings.options;
        if (key == "include") {
            for (const std::string& folder : texts(value)) {
                options.includeFolders.push_back(
                    (m_file.parent_path() / folder).lexically_normal());
            }
        } else if (key == "defines") {
            std::ranges::copy(texts(value), std::back_inserter(options.defines));
        } else if (key == "disable") {
            std::ranges::copy(texts(value), std::back_inserter(settings.disabled));
        } else if (key == "entry") {
            settings.entryPoints = texts(value);
        } else if (key == "stage") {
            const std::string_view stage = Dialect::stageNamed(text(value));
            options.stage = stage.empty() ? choice(value, stageNames) : stage;
        } else if (key == "language") {
            options.language = choice(value, languageNames);
        } else if (key == "compiler") {
            options.compiler = choice(value, compilerNames);
        } else if (key == "permutations" && value.is_table()) {
            for (const auto& [macro, values] : *value.as_table()) {
                settings.permutations[std::string(macro.str())] = permutation(values);
            }
        } else {
            fail(key.source(),
                 fmt::format("`{}` is none of include, defines, [permutations], entry, stage, "
                             "language, compiler and disable, nor exclude or [[shader]] at the top",
                             key.str()));
        }
    }

    void applySections(const toml::node& sections, ProjectSettings& settings) const {
        if (!sections.is_array_of_tables()) {
            fail(sections.source(), "write each section as [[shader]]");
        }
        for (const toml::node& section : *sections.as_array()) {
            const toml::node* files = section.as_table()->get("files");
            if (files == nullptr) {
                fail(section.source(), "a [[shader]] section needs `files`");
            }
            // A section about other files is still checked for mistakes.
            ProjectSettings unused;
            ProjectSettings& target = matches(*files) ? settings : unused;
            for (const auto& [key, value] : *section.as_table()) {
                if (key != "files") {
                    apply(key, value, target);
                }
            }
        }
    }

    std::filesystem::path m_file;
    std::string m_subject;
};

} // namespace

ProjectSettings projectSettingsFor(const std::string& path) {
    std::error_code absent;
    if (!std::filesystem::is_regular_file(path, absent)) {
        return {};
    }
    const std::filesystem::path whole = std::filesystem::absolute(path).lexically_normal();
    for (std::filesystem::path folder = whole; folder.has_relative_path();) {
        folder = folder.parent_path();
        if (std::filesystem::path file = folder / "fixscope.toml";
            std::filesystem::is_regular_file(file, absent)) {
            // Messages name the project's files in the way that the user named this one.
            if (std::filesystem::path(path).is_relative()) {
                file = file.lexically_proximate(std::filesystem::current_path());
            }
            return ProjectReader(file, whole.lexically_relative(folder)).read();
        }
    }
    return {};
}

} // namespace fixscope::shader
