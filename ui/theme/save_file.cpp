#include "ui/theme/save_file.h"

#include "core/platform/files.h"
#include "ui/theme/text.h"

namespace rollscope::ui {

Status saveFile(const QString& path, const QByteArray& contents, const QStringList& inputs) {
  return platform::OutputFile::create(toPath(path), toPaths(inputs)).and_then([&](platform::OutputFile file) {
    return file.write(std::string_view(contents.constData(), contents.size())).and_then([&] { return file.commit(); });
  });
}

}  // namespace rollscope::ui
