#pragma once

#include "core/formats/input.h"
#include "core/formats/spirv/specialization.h"

#include <QWidget>
#include <functional>

class QComboBox;
class QFormLayout;
class QLineEdit;

namespace fixscope {

/// A form for how a shader is compiled, prepared and specialized.
class ShaderSettings : public QWidget {
public:
    ShaderSettings();

    /// `module` may be null, as when the source did not compile.
    void present(bool isSource, const ReadOptions& options, const spirv::Module* module,
                 std::span<const std::string> specializations);
    ReadOptions readOptions() const;
    /// Returns the constants that the user has set, each as ID=VALUE.
    std::vector<std::string> specializations() const;

    /// Called when the user has finished changing a field.
    std::function<void()> readOptionsEdited = [] {};
    std::function<void()> specializationsEdited = [] {};

private:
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
