#pragma once

#include <string>
#include <utility>

namespace fixscope {

/// Returns the text as a JSON string.
std::string quote(std::string_view text);

/// The text of an object. Steps are many, so they are put together from text that is made once.
class ObjectText {
public:
    ObjectText& json(std::string_view field, std::string_view value) {
        m_text.append(m_text.size() == 1 ? "\"" : ",\"").append(field).append("\":").append(value);
        return *this;
    }
    ObjectText& text(std::string_view field, std::string_view value) {
        return json(field, quote(value));
    }
    ObjectText& textIfAny(std::string_view field, std::string_view value) {
        return value.empty() ? *this : text(field, value);
    }
    ObjectText& flagIf(std::string_view field, bool isSet) {
        return isSet ? json(field, "true") : *this;
    }
    /// Adds an array field, unless there are no items.
    template <typename Items, typename Write>
    ObjectText& list(std::string_view field, const Items& items, Write write) {
        bool isFirst = true;
        for (const auto& item : items) {
            if (std::exchange(isFirst, false)) {
                json(field, "[");
            } else {
                m_text += ',';
            }
            m_text += write(item);
        }
        m_text += isFirst ? "" : "]";
        return *this;
    }
    /// Adds the bytes as a `text` field, or as a `hex` field if they are not UTF-8.
    ObjectText& bytes(std::string_view content);
    std::string done() { return std::move(m_text += '}'); }

private:
    std::string m_text = "{";
};

} // namespace fixscope
