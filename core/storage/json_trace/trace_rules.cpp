#include "core/storage/json_trace/trace_rules.h"

#include "core/storage/vocabulary.h"

namespace fixscope {

void TraceRules::declare(const Record& record) {
    const std::string handle = record.text("rule");
    const std::string name = record.text("name", handle);
    m_byName[handle] =
        &m_rules->add(name, record.text("brief", name), record.text("why", becomes.sentence),
                      roleWords.parse(record.text("role", "explains")));
}

const Rule* TraceRules::in(const Record& record, const Rule* otherwise) {
    if (!record.has("rule") && !record.has("why")) {
        return otherwise;
    }
    const std::string name = record.text("rule", otherwise->name);
    if (const auto found = m_byName.find(name); found != m_byName.end() && !record.has("why")) {
        return found->second;
    }
    const std::string sentence = record.text("why", otherwise->sentence);
    const Rule*& rule =
        m_byName[fmt::format("{}\n{}\n{}", name, sentence, roleWords.wordFor(otherwise->role))];
    if (rule == nullptr) {
        rule = &m_rules->add(name, record.has("rule") ? name : sentence, sentence, otherwise->role);
    }
    return rule;
}

} // namespace fixscope
