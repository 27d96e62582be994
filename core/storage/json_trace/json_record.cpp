#include "core/storage/json_trace/json_record.h"

#include "core/support/error.h"
#include "core/support/text.h"

#include <fmt/format.h>

namespace fixscope {
namespace {

[[noreturn]] void refuseField(std::string_view field, std::string_view wanted, const Json& found) {
    throw InputError(fmt::format("`{}` should be {}, not {}", field, wanted, found.type_name()));
}

/// Returns the JSON library's message without its error code and position.
std::string causeIn(const Json::exception& error) {
    const std::string_view message = error.what();
    const std::size_t dash = message.find(" - ");
    return oneLine(message.substr(dash == std::string_view::npos ? 0 : dash + 3), 160);
}

} // namespace

Record::Record(const Json& json) : m_json(json) {
    if (!json.is_object()) {
        throw InputError(fmt::format("expected an object, not {}", json.type_name()));
    }
}

const Json* Record::find(std::string_view field) const {
    const auto found = m_json.find(field);
    return found == m_json.end() || found->is_null() ? nullptr : &*found;
}

std::string Record::textOf(const Json& json, std::string_view field) {
    if (json.is_string()) {
        return oneLine(json.get_ref<const std::string&>());
    }
    if (!json.is_number() && !json.is_boolean()) {
        refuseField(field, "a string or a number", json);
    }
    return json.dump();
}

std::string Record::text(std::string_view field, std::string_view otherwise) const {
    const Json* found = find(field);
    return found != nullptr ? textOf(*found, field) : std::string(otherwise);
}

std::string Record::content(std::string_view field) const {
    const Json* found = find(field);
    if (found != nullptr && !found->is_string()) {
        refuseField(field, "a string", *found);
    }
    return found != nullptr ? found->get<std::string>() : std::string();
}

bool Record::flag(std::string_view field) const {
    const Json* found = find(field);
    if (found != nullptr && !found->is_boolean()) {
        refuseField(field, "true or false", *found);
    }
    return found != nullptr && found->get<bool>();
}

std::span<const Json> Record::list(std::string_view field) const {
    const Json* found = find(field);
    if (found == nullptr) {
        return {};
    }
    if (!found->is_array()) {
        refuseField(field, "an array", *found);
    }
    return found->get_ref<const Json::array_t&>();
}

std::vector<std::string> Record::texts(std::string_view field) const {
    std::vector<std::string> texts;
    for (const Json& item : list(field)) {
        texts.push_back(textOf(item, field));
    }
    return texts;
}

bool forEachRecord(std::string_view lines,
                   const std::function<bool(const Record&, const JsonLine&)>& visit) {
    JsonLine line;
    for (std::size_t start = 0; start < lines.size(); start += line.text.size() + 1) {
        const std::size_t end = lines.find('\n', start);
        line = {line.number + 1, lines.substr(start, end - start)};
        if (line.text.find_first_not_of(" \t\r") == std::string_view::npos) {
            continue;
        }
        try {
            const Json json = Json::parse(line.text);
            if (!visit(Record(json), line)) {
                break;
            }
        } catch (const Json::parse_error& error) {
            if (end == std::string_view::npos && error.byte > line.text.size() && start > 0) {
                return false;
            }
            throw InputError({line.number, error.byte},
                             "this is not JSON: " + causeIn(error) +
                                 "; a trace has one whole object on each line");
        } catch (const Json::exception& error) {
            throw InputError({line.number, 1}, causeIn(error));
        } catch (const InputError& error) {
            if (error.place().line != 0) {
                throw;
            }
            throw InputError({line.number, 1}, error.what());
        }
    }
    return true;
}

} // namespace fixscope
