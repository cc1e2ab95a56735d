#include "ui/theme/system_theme.h"

#include <QDBusConnection>
#include <QDBusMessage>
#include <QGuiApplication>
#include <QPalette>

namespace rollscope::ui {
namespace {

constexpr const char* kPortal = "org.freedesktop.portal.Desktop";
constexpr const char* kPortalPath = "/org/freedesktop/portal/desktop";
constexpr const char* kPortalSettings = "org.freedesktop.portal.Settings";
constexpr const char* kAppearance = "org.freedesktop.appearance";
constexpr const char* kColorScheme = "color-scheme";
constexpr unsigned kPrefersDark = 1;
constexpr int kPortalTimeoutMs = 250;

}  // namespace

SystemTheme::SystemTheme(QObject* parent)
    : QObject(parent),
      palette_dark_(QGuiApplication::palette().color(QPalette::Window).lightness() < 128 ||
                    qEnvironmentVariable("GTK_THEME").contains("dark", Qt::CaseInsensitive)) {
  // With no address, D-Bus would try to start a bus of its own.
  if (qEnvironmentVariableIsEmpty("DBUS_SESSION_BUS_ADDRESS")) {
    return;
  }
  // The slot is looked up by the names of its types, and connecting fails silently on an unknown one.
  qRegisterMetaType<QDBusVariant>();
  QDBusConnection bus = QDBusConnection::sessionBus();
  bus.connect({}, kPortalPath, kPortalSettings, "SettingChanged", this,
              SLOT(takeSetting(QString, QString, QDBusVariant)));
  QDBusMessage question = QDBusMessage::createMethodCall(kPortal, kPortalPath, kPortalSettings, "Read");
  question << QString(kAppearance) << QString(kColorScheme);
  const QDBusMessage answer = bus.call(question, QDBus::Block, kPortalTimeoutMs);
  if (answer.type() == QDBusMessage::ReplyMessage) {
    takeSetting(kAppearance, kColorScheme, answer.arguments().value(0).value<QDBusVariant>());
  }
}

void SystemTheme::takeSetting(const QString& group, const QString& key, const QDBusVariant& value) {
  if (group != kAppearance || key != kColorScheme) {
    return;
  }
  // Read wraps its answer twice.
  const QVariant inner = value.variant();
  const unsigned scheme = (inner.canConvert<QDBusVariant>() ? inner.value<QDBusVariant>().variant() : inner).toUInt();
  preferred_dark_ = scheme == 0 ? std::nullopt : std::optional(scheme == kPrefersDark);
  emit changed();
}

}  // namespace rollscope::ui
