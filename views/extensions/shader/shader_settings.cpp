#include "views/extensions/shader/shader_settings.h"

#include "core/formats/shader/dialect.h"
#include "core/formats/shader/external.h"
#include "core/formats/spirv/names.h"
#include "core/run/sources.h"
#include "views/widgets/text.h"
#include "views/widgets/widgets.h"

#include <QComboBox>
#include <QFormLayout>
#include <QLabel>
#include <QLineEdit>
#include <QProcess>

namespace fixscope {
namespace {

/// A form with more rows than this would be slow to make, and no use.
constexpr std::size_t mostConstants = 200;

/// Words between spaces, in double quotes where they hold one.
std::vector<std::string> splitWords(const QString& text) {
    std::vector<std::string> words;
    for (const QString& word : QProcess::splitCommand(text)) {
        words.push_back(word.toStdString());
    }
    return words;
}

QString joinWords(const std::vector<std::string>& words) {
    QStringList quoted;
    for (const std::string& word : words) {
        const QString escaped = toQt(word).replace('"', R"(""")");
        quoted << (escaped.contains(' ') ? '"' + escaped + '"' : escaped);
    }
    return quoted.join(' ');
}

/// What the user is in the middle of typing stays.
void fill(QLineEdit& field, const QString& text) {
    if (!field.isModified()) {
        field.setText(text);
    }
}

} // namespace

ShaderSettings::ShaderSettings()
    : m_form(new QFormLayout(this)),
      m_stage(addChoice("Stage", "From the name or the text", shader::stageNames)),
      m_language(addChoice("Language", "From the text", shader::languageNames)),
      m_compiler(addChoice("Compiler", "Whichever can do it", shader::compilerNames)) {
    m_entry = addField("Entry point", "main", readOptionsEdited);
    m_defines = addField("Defines", "such as SHADOWS TAPS=8", readOptionsEdited);
    m_folders = addField("Include folders", "besides the file's own", readOptionsEdited);
    m_prepare = addField("Prepare", "passes, such as inline,ssa or O", readOptionsEdited);
}

QComboBox* ShaderSettings::addChoice(const QString& name, const QString& unset,
                                     std::span<const std::string_view> choices) {
    auto* box = new QComboBox;
    box->setAccessibleName(name);
    box->addItem(unset, QString());
    for (const std::string_view choice : choices) {
        box->addItem(toQt(choice), toQt(choice));
    }
    box->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    connect(box, &QComboBox::activated, this, [this] { readOptionsEdited(); });
    m_form->addRow(makeLabel(name, "muted"), box);
    return box;
}

QLineEdit* ShaderSettings::addField(const QString& name, const QString& hint,
                                    const std::function<void()>& edited) {
    auto* field = new QLineEdit;
    field->setAccessibleName(name);
    field->setPlaceholderText(hint);
    connect(field, &QLineEdit::editingFinished, this, [field, &edited] {
        if (field->isModified()) {
            field->setModified(false);
            edited();
        }
    });
    m_form->addRow(makeLabel(name, "muted"), field);
    return field;
}

bool ShaderSettings::presentRun(const Run& run) {
    const auto* module = run.program->as<spirv::Module>();
    if (module != nullptr) {
        present(isSourceText(run.input->bytes), run.input->options, module,
                run.options.specializations);
    }
    return module != nullptr;
}

bool ShaderSettings::presentText(std::string_view text, const ReadOptions& options) {
    present(true, options, nullptr, {});
    return isSourceText(text);
}

void ShaderSettings::present(bool isSource, const ReadOptions& options, const spirv::Module* module,
                             std::span<const std::string> specializations) {
    for (QWidget* field : std::initializer_list<QWidget*>{m_stage, m_language, m_compiler, m_entry,
                                                          m_defines, m_folders}) {
        m_form->setRowVisible(field, isSource);
    }
    for (const auto& [box, choice] :
         {std::pair(m_stage, toQt(shader::Dialect::stageNamed(options.stage))),
          {m_language, toQt(options.language)},
          {m_compiler, toQt(options.compiler)}}) {
        box->setCurrentIndex(std::max(0, box->findText(choice)));
    }
    fill(*m_entry, toQt(options.entry));
    fill(*m_defines, joinWords(options.defines));
    fill(*m_folders, joinWords(options.includeFolders));
    fill(*m_prepare, toQt(options.prepare));

    std::vector<spirv::SpecializationConstant> constants;
    QStringList labels;
    for (const auto& constant : module == nullptr ? std::vector<spirv::SpecializationConstant>()
                                                  : specializationConstants(*module)) {
        if (constants.size() < mostConstants &&
            std::ranges::count(constants, constant.specId,
                               &spirv::SpecializationConstant::specId) == 0) {
            const QString name = toQt(module->names().inSource(constant.operation)).left(24);
            labels << (name.isEmpty() ? "Constant" : name) + QString(" (%1)").arg(constant.specId);
            constants.push_back(constant);
        }
    }
    if (std::exchange(m_constantLabels, labels) != labels) {
        for (const auto& [specId, field] : std::exchange(m_constants, {})) {
            field->disconnect(this);
            m_form->removeRow(field);
        }
        for (qsizetype row = 0; const auto& constant : constants) {
            m_constants.emplace_back(constant.specId,
                                     addField(labels[row++], {}, specializationsEdited));
        }
    }
    for (std::size_t row = 0; row < constants.size(); ++row) {
        QString value;
        for (const std::string& setting : specializations) {
            const std::size_t equals = setting.find('=');
            if (constants[row].isNamed(*module, setting.substr(0, equals))) {
                value = toQt(setting.substr(equals + 1));
            }
        }
        m_constants[row].second->setPlaceholderText("not set; usually " +
                                                    toQt(constants[row].usualValue));
        fill(*m_constants[row].second, value);
    }
}

ReadOptions ShaderSettings::readOptions() const {
    const auto chosen = [](const QComboBox* box) {
        return box->currentData().toString().toStdString();
    };
    return {m_prepare->text().trimmed().toStdString(),
            chosen(m_stage),
            m_entry->text().trimmed().toStdString(),
            splitWords(m_defines->text()),
            splitWords(m_folders->text()),
            chosen(m_language),
            chosen(m_compiler)};
}

std::vector<std::string> ShaderSettings::specializations() const {
    std::vector<std::string> settings;
    for (const auto& [specId, field] : m_constants) {
        if (const QString value = field->text().trimmed(); !value.isEmpty()) {
            settings.push_back(std::to_string(specId) + '=' + value.toStdString());
        }
    }
    return settings;
}

} // namespace fixscope
