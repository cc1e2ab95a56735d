#include "ui/document/titles.h"

#include <algorithm>
#include <set>

namespace rollscope::ui {

QString titleAmong(const Source& source, const std::vector<Source>& others) {
  const QStringList own = source.paths.value(0).split('/');
  std::set<qsizetype> telling;
  for (const Source& other : others) {
    const QStringList theirs = other.paths.value(0).split('/');
    const auto differs = std::mismatch(own.rbegin(), own.rend(), theirs.rbegin(), theirs.rend()).first;
    if (other.title() == source.title() && differs != own.rend()) {
      telling.insert(own.rend() - differs - 1);
    }
  }
  QStringList folders;
  for (const qsizetype index : telling) {
    folders << own[index];
  }
  return source.title() +
         (folders.isEmpty() ? "" : " (" + (folders.join("").isEmpty() ? "/" : folders.join('/')) + ')');
}

QString titleOf(const Document& document) {
  std::vector<Source> others;
  for (const Document* other : document.others()) {
    others.push_back(other->source());
  }
  return titleAmong(document.source(), others);
}

}  // namespace rollscope::ui
