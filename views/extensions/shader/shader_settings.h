#pragma once

#include "core/formats/spirv/specialization.h"
#include "views/source/settings_form.h"

class QComboBox;
class QFormLayout;
class QLineEdit;

namespace fixscope {

/// A form for how a shader is compiled, prepared and specialized.
class ShaderSettings : public SettingsForm {
public:
    ShaderSettings();

    bool presentRun(const Run& run) override;
    bool presentText(std::string_view text, const ReadOptions& options) override;
    ReadOptions readOptions() const override;
    std::vector<std::string> specializations() const override;

private:
    /// `module` may be null, as when the source did not compile.
    void present(bool isSource, const ReadOptions& options, const spirv::Module* module,
                 std::span<const std::string> specializations);
    QComboBox* addChoice(const QString& name, const QString& unset,
                         std::span<const std::string_view> choices);
    QLineEdit* addField(const QString& name, const QString& hint,
                        const std::function<void()>& edited);

    QFormLayout* m_form;
    QComboBox* m_stage;
    QComboBox* m_language;
    QComboBox* m_compiler;
    QLineEdit* m_entry;
    QLineEdit* m_defines;
    QLineEdit* m_folders;
    QLineEdit* m_prepare;
    /// The field for each specialization constant, with its SpecId.
    std::vector<std::pair<spirv::Word, QLineEdit*>> m_constants;
    QStringList m_constantLabels;
};

} // namespace fixscope
