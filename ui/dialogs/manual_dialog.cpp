#include <QCoreApplication>
#include <QDialog>
#include <QFile>
#include <QRegularExpression>
#include <QTextBlock>
#include <QTextBrowser>
#include <QTextTable>

#include "ui/dialogs/dialogs.h"
#include "ui/text.h"
#include "ui/theme.h"
#include "ui/widgets/controls.h"

namespace tagscope::ui {
namespace {

/// Shows the pages of docs/, which are built into the program.
class ManualView : public QTextBrowser {
  Q_DECLARE_TR_FUNCTIONS(Tagscope)

 public:
  ManualView() {
    setObjectName("Manual");
    setAccessibleName(tr("Manual"));
    setFrameShape(QFrame::NoFrame);
    setFont(uiFont(14));
    setOpenLinks(false);
    connect(this, &QTextBrowser::anchorClicked, this, [this](const QUrl& link) { go(source().resolved(link)); });
  }

  void go(const QUrl& page) {
    if (page.scheme() != "qrc" || !page.path().endsWith(".md") || !QFile::exists(":" + page.path())) return;
    setSource(page.adjusted(QUrl::RemoveFragment), QTextDocument::MarkdownResource);
    for (QTextFrame* frame : document()->rootFrame()->childFrames()) {
      if (auto* table = qobject_cast<QTextTable*>(frame)) {
        QTextTableFormat format = table->format();
        format.setCellPadding(5);
        format.setBorderBrush(Theme::current().border);
        table->setFormat(format);
      }
    }
    spaceParagraphs();
    scrollToHeading(page.fragment());
  }

  QVariant loadResource(int type, const QUrl& name) override {
    constexpr int kWidestPicture = 740;
    const QVariant found = QTextBrowser::loadResource(type, name);
    const QImage picture = type == QTextDocument::ImageResource ? QImage::fromData(found.toByteArray()) : QImage();
    return picture.width() > kWidestPicture ? picture.scaledToWidth(kWidestPicture, Qt::SmoothTransformation) : found;
  }

 private:
  /// What the reader types is shaded, and so stands apart from what it prints.
  static void styleCode(const QTextBlock& line) {
    constexpr int kCodePixels = 12;
    const auto languageOf = [](const QTextBlock& block) {
      return block.blockFormat().stringProperty(QTextFormat::BlockCodeLanguage);
    };
    QTextBlockFormat format = line.blockFormat();
    format.setNonBreakableLines(false);
    if (languageOf(line) != "text") format.setBackground(Theme::current().panel);
    if (languageOf(line) != languageOf(line.previous())) format.setTopMargin(6);
    QTextCursor cursor(line);
    cursor.setBlockFormat(format);
    QTextCharFormat letters;
    letters.setProperty(QTextFormat::FontPixelSize, kCodePixels);
    cursor.movePosition(QTextCursor::EndOfBlock, QTextCursor::KeepAnchor);
    cursor.mergeCharFormat(letters);
  }

  void spaceParagraphs() {
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
      QTextCursor cursor(block);
      QTextBlockFormat format = block.blockFormat();
      if (format.hasProperty(QTextFormat::BlockCodeFence)) styleCode(block);
      if (cursor.currentTable() || format.hasProperty(QTextFormat::BlockCodeFence)) continue;
      format.setTopMargin(format.headingLevel() > 1 ? 22 : 8);
      format.setBottomMargin(8);
      cursor.setBlockFormat(format);
    }
  }

  /// Qt gives Markdown's headings no anchors.
  void scrollToHeading(const QString& anchor) {
    static const QRegularExpression kPunctuation("[^\\w -]");
    for (QTextBlock block = document()->begin(); block.isValid(); block = block.next()) {
      if (block.blockFormat().headingLevel() == 0 ||
          block.text().toLower().remove(kPunctuation).replace(' ', '-') != anchor)
        continue;
      moveCursor(QTextCursor::End);
      setTextCursor(QTextCursor(block));
    }
  }
};

/// In the sections and the order of the manual's first page.
void listPages(QListWidget& pages) {
  static const QRegularExpression kEntry(R"(^(?:## (.+)|- \[(.+?)\]\(([\w-]+\.md)\)))",
                                         QRegularExpression::MultilineOption);
  QFile contents(":/docs/README.md");
  if (!contents.open(QIODevice::ReadOnly)) return;
  for (const QRegularExpressionMatch& entry : kEntry.globalMatch(QString::fromUtf8(contents.readAll()))) {
    auto* item = new QListWidgetItem(entry.captured(1) + entry.captured(2), &pages);
    if (entry.hasCaptured(3)) {
      item->setData(Qt::UserRole, QUrl("qrc:/docs/" + entry.captured(3)));
      continue;
    }
    item->setFlags(Qt::NoItemFlags);
    item->setFont(uiFont(13, true));
    item->setTextAlignment(Qt::AlignLeft | Qt::AlignBottom);
    item->setSizeHint({0, pages.count() == 1 ? 24 : 36});
  }
}

}  // namespace

void openManual(QWidget* parent) {
  auto* view = new ManualView;
  auto* pages = new QListWidget;
  pages->setAccessibleName(tr("Pages of the manual"));
  pages->setFixedWidth(240);
  pages->setWordWrap(true);
  pages->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  listPages(*pages);
  QObject::connect(pages, &QListWidget::currentItemChanged, view,
                   [view](const QListWidgetItem* item) { view->go(item->data(Qt::UserRole).toUrl()); });
  QObject::connect(view, &QTextBrowser::sourceChanged, pages, [pages](const QUrl& page) {
    const QSignalBlocker blocker(pages);
    for (int row = 0; row < pages->count(); ++row) {
      if (pages->item(row)->data(Qt::UserRole) == page) pages->setCurrentRow(row);
    }
  });
  view->go(QUrl("qrc:/docs/tutorial.md"));
  openViewer(new QDialog(parent), tr("Tagscope manual"), rowOf({pages, 10, view}), {1080, 660});
}

}  // namespace tagscope::ui
