#include "ui/shell/start/samples.h"

#include <QDir>
#include <QJsonArray>
#include <QJsonDocument>
#include <QJsonObject>

#include "core/base/process.h"
#include "ui/theme/text.h"

namespace rollscope::ui {

QList<Sample> bundledSamples() {
  const QDir folder(pathToQString(platform::dataFolder() / "samples"));
  QFile list(folder.filePath("samples.json"));
  QList<Sample> samples;
  if (!list.open(QIODevice::ReadOnly)) {
    return samples;
  }
  for (const auto& value : QJsonDocument::fromJson(list.readAll()).array()) {
    const QJsonObject entry = value.toObject();
    if (const QString file = entry["file"].toString(); folder.exists(file)) {
      samples << Sample{folder.filePath(file), entry["title"].toString(), entry["description"].toString(),
                        entry["group"].toString()};
    }
  }
  return samples;
}

}  // namespace rollscope::ui
