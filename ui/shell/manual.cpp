#include "ui/shell/manual.h"

#include <QBoxLayout>
#include <QFile>
#include <QLineEdit>
#include <QListWidget>
#include <QRegularExpression>
#include <QScreen>
#include <QShortcut>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

#include "core/base/process.h"
#include "ui/theme/text.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

constexpr const char* kFirstPage = "window.md";
constexpr int kPictureWidthPx = 720;

QString pageSource(const QString& path) {
  QFile file(path);
  return file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
}

// Links out of the manual would lead nowhere.
QString forReading(QString markdown) {
  static const QRegularExpression outer_link(R"(\[([^\]]*)\]\((\.\./|\w+:)[^)]*\))");
  return markdown.replace(outer_link, R"(\1)");
}

QString anchorOf(const QTextBlock& heading) {
  static const QRegularExpression dropped(R"([^\w -])");
  return heading.text().toLower().remove(dropped).replace(' ', '-');
}

void styleManualPage(QTextDocument& page, const QDir& folder) {
  for (QTextBlock block = page.begin(); block.isValid(); block = block.next()) {
    QTextCursor cursor(block);
    QTextBlockFormat format = block.blockFormat();
    if (format.headingLevel() > 0) {
      format.setTopMargin(20);
      format.setBottomMargin(8);
    } else if (format.hasProperty(QTextFormat::BlockCodeLanguage)) {
      format.setBackground(theme().raised);
      format.setNonBreakableLines(false);
    }
    cursor.setBlockFormat(format);
    for (const QTextLayout::FormatRange& range : block.textFormats()) {
      cursor.setPosition(block.position() + range.start);
      cursor.setPosition(block.position() + range.start + range.length, QTextCursor::KeepAnchor);
      if (QTextImageFormat picture = range.format.toImageFormat(); picture.isValid()) {
        const QImage image(folder.filePath(picture.name()));
        page.addResource(QTextDocument::ImageResource, picture.name(),
                         image.scaledToWidth(2 * kPictureWidthPx, Qt::SmoothTransformation));
        picture.setWidth(kPictureWidthPx);
        cursor.setCharFormat(picture);
      } else if (range.format.fontFixedPitch() || format.hasProperty(QTextFormat::BlockCodeLanguage)) {
        QTextCharFormat code;
        code.setFontFamilies({"monospace"});
        code.setFontPointSize(page.defaultFont().pointSizeF() * 0.95);
        cursor.mergeCharFormat(code);
      }
    }
  }
  for (QTextFrame* frame : page.rootFrame()->childFrames()) {
    if (auto* table = qobject_cast<QTextTable*>(frame)) {
      QTextTableFormat format = table->format();
      format.setBorderCollapse(true);
      format.setBorder(1);
      format.setBorderBrush(theme().border);
      format.setCellPadding(5);
      format.setTopMargin(6);
      format.setBottomMargin(6);
      table->setFormat(format);
    }
  }
}

}  // namespace

Manual::Manual(QWidget* parent)
    : QDialog(parent),
      folder_(pathToQString(platform::manualFolder())),
      pages_(new QListWidget),
      search_(new QLineEdit),
      outcome_(makeLabel({}, TextStyle::kMuted)),
      text_(new QTextBrowser) {
  setWindowTitle("Rollscope manual");
  pages_->setAccessibleName("Pages");
  pages_->setProperty("role", "sidebar");
  pages_->setWordWrap(true);
  pages_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  pages_->setFixedWidth(fontMetrics().horizontalAdvance('0') * 28);
  search_->setAccessibleName("Search the manual");
  search_->setPlaceholderText("Search the manual; Enter finds the next");
  text_->setAccessibleName("Page");
  text_->setOpenLinks(false);
  makeFlushColumn(this)->addWidget(makeTightRow({pages_, makeStack(new PaneBar({{search_, 1}, {outcome_}}), text_)}));
  connect(pages_, &QListWidget::currentItemChanged, this, [this](const QListWidgetItem* item) {
    text_->setMarkdown(forReading(pageSource(folder_.filePath(item->data(Qt::UserRole).toString()))));
    text_->document()->setDocumentMargin(24);
    styleManualPage(*text_->document(), folder_);
  });
  connect(text_, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) { showPage(link.toString()); });
  connect(search_, &QLineEdit::returnPressed, this, &Manual::findNext);
  connect(new QShortcut(QKeySequence::Find, this), &QShortcut::activated, search_, qOverload<>(&QWidget::setFocus));
  resize(QSize(1060, 760).boundedTo(screen()->availableSize() * 0.9));
  listPages();
}

void Manual::listPages() {
  for (const QString& name : folder_.entryList({"*.md"}, QDir::Files)) {
    auto* item = new QListWidgetItem(pageSource(folder_.filePath(name)).section('\n', 0, 0).mid(2));
    item->setData(Qt::UserRole, name);
    pages_->insertItem(name == kFirstPage ? 0 : pages_->count(), item);
  }
  if (pages_->count() == 0) {
    text_->setPlainText("The manual is not installed. It belongs in " + folder_.path());
  }
  pages_->setCurrentRow(0);
}

void Manual::showPage(const QString& link) {
  const QUrl url(link);
  for (int row = 0; row < pages_->count(); ++row) {
    if (pages_->item(row)->data(Qt::UserRole) == url.path()) {
      pages_->setCurrentRow(row);
    }
  }
  QTextBlock heading = text_->document()->begin();
  while (url.hasFragment() && heading.isValid() &&
         (heading.blockFormat().headingLevel() == 0 || anchorOf(heading) != url.fragment())) {
    heading = heading.next();
  }
  if (heading.isValid()) {
    // From the end, so that the heading comes to lie at the top.
    text_->moveCursor(QTextCursor::End);
    text_->setTextCursor(QTextCursor(heading));
  }
}

void Manual::findNext() {
  const QString wanted = search_->text().trimmed();
  const int first = pages_->currentRow();
  bool found = wanted.isEmpty() || text_->find(wanted);
  for (int step = 1; !found && step <= pages_->count(); ++step) {
    const int row = (first + step) % pages_->count();
    const QString path = folder_.filePath(pages_->item(row)->data(Qt::UserRole).toString());
    if (forReading(pageSource(path)).simplified().contains(wanted, Qt::CaseInsensitive)) {
      pages_->setCurrentRow(row);
      text_->moveCursor(QTextCursor::Start);
      found = text_->find(wanted);
    }
  }
  outcome_->setText(found ? "" : "Not found");
}

}  // namespace rollscope::ui
