#include "ui/shell/session.h"

#include <QFileInfo>
#include <QSettings>

#include "ui/document/scope_actions.h"

namespace rollscope::ui {
namespace {

constexpr const char* kSessionGroup = "session";

}  // namespace

void saveSession(const std::vector<SessionPage>& pages) {
  QSettings settings;
  settings.remove(kSessionGroup);
  settings.beginWriteArray(kSessionGroup);
  int index = 0;
  for (const auto& [source, pane, scope, in_front] : pages) {
    settings.setArrayIndex(index++);
    settings.setValue("paths", source.paths.size() == 1 ? QVariant(source.paths.first()) : QVariant(source.paths));
    settings.setValue("pane", pane);
    settings.setValue("inFront", in_front);
    if (source.gpu != nullptr) {
      settings.setValue("gpu", toQString(source.gpu->name));
    }
    if (source.frame) {
      settings.setValue("frame", *source.frame);
    }
    if (!source.code_objects.isEmpty()) {
      settings.setValue("codeObjects", source.code_objects);
    }
    if (scope.frames) {
      settings.setValue("frames", QString("%1-%2").arg(scope.frames->first).arg(scope.frames->last));
    }
    if (scope.pass) {
      settings.setValue("pass", *scope.pass);
    }
    if (scope.label) {
      settings.setValue("label", toQString(*scope.label));
    }
    if (scope.pipeline) {
      settings.setValue("pipeline", toQString(*scope.pipeline));
    }
  }
  settings.endArray();
}

std::vector<SessionPage> savedSession() {
  QSettings settings;
  const auto text = [&](const char* key) {
    return settings.contains(key) ? std::optional(settings.value(key).toString().toStdString()) : std::nullopt;
  };
  const auto number = [&](const char* key) {
    return settings.contains(key) ? std::optional(settings.value(key).toUInt()) : std::nullopt;
  };
  std::vector<SessionPage> pages;
  const int count = settings.beginReadArray(kSessionGroup);
  for (int index = 0; index < count; ++index) {
    settings.setArrayIndex(index);
    const QStringList paths = settings.value("paths").toStringList();
    if (paths.isEmpty()) {
      break;
    }
    if (QFileInfo::exists(paths.first())) {
      pages.push_back({{paths, findGpu(text("gpu").value_or("")).value_or(nullptr), number("frame"),
                        settings.value("codeObjects").toStringList()},
                       settings.value("pane").toString(),
                       {.frames = parseFrames(settings.value("frames").toString()),
                        .label = text("label"),
                        .pipeline = text("pipeline"),
                        .pass = number("pass")},
                       settings.value("inFront").toBool()});
    }
  }
  settings.endArray();
  return pages;
}

}  // namespace rollscope::ui
