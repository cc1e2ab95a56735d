// Whether the desktop is light or dark. Qt 6.4 does not tell, so this asks the desktop's settings
// portal, and else goes by the palette that the program started with.
#pragma once

#include <QDBusVariant>
#include <QObject>
#include <optional>

namespace rollscope::ui {

class SystemTheme : public QObject {
  Q_OBJECT

 public:
  // Make it before the application's palette is replaced.
  explicit SystemTheme(QObject* parent);

  bool dark() const { return preferred_dark_.value_or(palette_dark_); }

 signals:
  void changed();

 private slots:
  void takeSetting(const QString& group, const QString& key, const QDBusVariant& value);

 private:
  bool palette_dark_;
  std::optional<bool> preferred_dark_;
};

}  // namespace rollscope::ui
