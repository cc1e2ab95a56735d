#include <QBoxLayout>
#include <QFontDatabase>
#include <QPushButton>
#include <algorithm>
#include <span>
#include <vector>

#include "core/analysis/rolls/verdict_words.h"
#include "core/output/overview.h"
#include "core/output/page.h"
#include "ui/document/event_text.h"
#include "ui/document/scope_actions.h"
#include "ui/panes/overview/overview_cards.h"
#include "ui/theme/icons.h"
#include "ui/widgets/widgets.h"

namespace rollscope::ui {
namespace {

constexpr std::size_t kMaxFindingsShown = 40;

// The finding that the banner stands for: the verdict's own, or else the gravest if there is no verdict.
const Finding* bannerFinding(const Report& report) {
  if (report.starvation) {
    return report.find(report.starvation->verdict == Verdict::kStarved ? "context-starvation" : "starvation-risk");
  }
  return report.findings.empty() || report.findings.front().rule->severity == Severity::kInfo
             ? nullptr
             : &report.findings.front();
}

QPushButton* makeFindingButton(Document& document, const Finding& finding, ButtonStyle style) {
  const std::size_t index = &finding - document.report().findings.data();
  QPushButton* button = makeButton("Show in the timeline", style, [&document, index, event = finding.events.front()] {
    document.select({.event = event, .finding = index});
    document.showPane();
  });
  button->setAccessibleName("Show: " + toQString(finding.rule->title));
  return button;
}

QLabel* makeSeverityBadge(const Finding& finding) {
  QLabel* badge = makeBadge(toQString(severityName(finding.rule->severity)), toneOf(finding.rule->severity));
  badge->setToolTip(plainTooltip("In reports, and for --fail-on: " + toQString(finding.rule->id)));
  return badge;
}

void addRemedy(QVBoxLayout& column, const Finding& finding) {
  QStringList quoted;
  for (const std::string& line : quoteSites(finding.sites)) {
    quoted << toQString(line);
  }
  if (!quoted.isEmpty()) {
    QLabel* listing = makeParagraph(quoted.join('\n'), TextStyle::kMuted);
    listing->setFont(QFontDatabase::systemFont(QFontDatabase::FixedFont));
    column.addWidget(listing);
  }
  if (!finding.remedy.empty()) {
    auto* row = new QHBoxLayout;
    row->setSpacing(8);
    row->addWidget(makeLabel("Remedy", TextStyle::kStrong), 0, Qt::AlignTop);
    row->addWidget(makeParagraph(reportText(finding.remedy)), 1);
    column.addLayout(row);
  }
}

// The verdict's own finding has its evidence in the banner.
QLayout* makeFindingRow(Document& document, const Finding& finding) {
  auto* head = new QHBoxLayout;
  head->setSpacing(6);
  const Section words = findingSection(finding);
  const bool is_verdict = &finding == bannerFinding(document.report());
  head->addWidget(
      new ElidedLabel(is_verdict ? "Roll the context less often" : toQString(words.heading), TextStyle::kStrong));
  head->addSpacing(4);
  head->addWidget(makeSeverityBadge(finding));
  head->addWidget(makeBasisBadge(finding.basis));
  head->addStretch();
  if (!finding.events.empty() && !is_verdict) {
    head->addWidget(makeFindingButton(document, finding, ButtonStyle::kLink));
  }
  auto* text = new QVBoxLayout;
  text->setSpacing(3);
  if (!is_verdict) {
    text->addWidget(makeParagraph(reportText(words.paragraphs.front())));
  }
  addRemedy(*text, finding);
  auto* grid = new QGridLayout;
  grid->setHorizontalSpacing(10);
  grid->setVerticalSpacing(2);
  grid->addWidget(new ToneIcon(toneOf(finding.rule->severity), 18), 0, 0);
  grid->addLayout(head, 0, 1);
  grid->addLayout(text, 1, 1);
  return grid;
}

// Those that stand before the verdict. With no verdict, the banner has the gravest.
std::vector<const Finding*> leadingFindings(const Report& report) {
  std::vector<const Finding*> findings = findingsByWorth(report);
  findings.resize(report.starvation ? std::min(findings.size(), kLeadingFindings) : 0);
  return findings;
}

Card* cardOfFindings(Document& document, const QString& title, const std::vector<const Finding*>& findings) {
  if (findings.empty()) {
    return nullptr;
  }
  auto* card = new Card(title);
  card->setAccessibleName(title);
  card->body()->setSpacing(9);
  for (const Finding* finding : std::span(findings).first(std::min(findings.size(), kMaxFindingsShown))) {
    if (finding != findings.front()) {
      card->body()->addWidget(makeDivider());
    }
    card->body()->addLayout(makeFindingRow(document, *finding));
  }
  if (findings.size() > kMaxFindingsShown) {
    card->body()->addWidget(makeParagraph(
        countText(findings.size() - kMaxFindingsShown) + " more are in Tables, under Findings.", TextStyle::kMuted));
  }
  return card;
}

bool leads(const Report& report, const Finding* finding) {
  const std::vector<const Finding*> leading = leadingFindings(report);
  return std::find(leading.begin(), leading.end(), finding) != leading.end();
}

struct BannerText {
  Tone tone;
  QString headline;
  QString explanation;
};

BannerText bannerText(const Report& report, const Finding* finding) {
  if (report.starvation) {
    const Starvation& starvation = *report.starvation;
    QString explanation = reportText(starvation.explanation);
    // The verdict is that of one frame, and the figures below are sums.
    if (const auto [least, most] = std::minmax(starvation.light.lost_cycles, starvation.heavy.lost_cycles);
        report.frames.size() > 1 && most > 0) {
      explanation +=
          QString(" Together the %1 lose %2.")
              .arg(countText(report.frames.size(), "frame"), toQString(formatRange(starvation.clock, least, most)));
    }
    return {toneOf(starvation.verdict), toQString(starvation.headline), explanation};
  }
  if (finding != nullptr) {
    const Section words = findingSection(*finding);
    return {toneOf(finding->rule->severity), toQString(words.heading), reportText(words.paragraphs.front())};
  }
  if (const std::optional<Section> work = workSection(report)) {
    QStringList sentences;
    for (const std::string& paragraph : work->paragraphs) {
      sentences << reportText(paragraph);
    }
    if (report.counts.draws > 0U) {
      sentences << reportText(report.no_verdict_reason);
    }
    return {work->tone == rollscope::Tone::kGood ? Tone::kGood : Tone::kInfo, toQString(work->heading),
            sentences.join(' ')};
  }
  return {Tone::kWarning, "No verdict on context rolls", reportText(report.no_verdict_reason)};
}

}  // namespace

QWidget* makeVerdictBanner(Document& document) {
  const Report& report = document.report();
  const Finding* finding = bannerFinding(report);
  const BannerText words = bannerText(report, finding);

  auto* text = new QVBoxLayout;
  text->setSpacing(5);
  text->addWidget(makeParagraph(words.headline, TextStyle::kHeading));
  text->addWidget(makeParagraph(words.explanation));
  auto* badges = new QHBoxLayout;
  badges->setSpacing(6);
  badges->addStretch();
  auto* side = new QVBoxLayout;
  side->setSpacing(8);
  side->addLayout(badges);
  side->addStretch();
  if (finding != nullptr) {
    if (!leads(report, finding)) {
      addRemedy(*text, *finding);
    }
    badges->addWidget(makeSeverityBadge(*finding));
  }
  text->addStretch();
  if (finding != nullptr || report.starvation) {
    badges->addWidget(makeBasisBadge(finding != nullptr ? finding->basis : Basis::kModelled));
  }
  if (finding != nullptr && !finding->events.empty()) {
    side->addWidget(makeFindingButton(document, *finding, ButtonStyle::kPrimary), 0, Qt::AlignRight);
  } else if (document.capture().eventCount() > 0 || report.counts.waves > 0U) {
    side->addWidget(makeButton("Open the timeline", ButtonStyle::kPlain, [&document] { document.showPane(); }), 0,
                    Qt::AlignRight);
  } else if (!report.shaders.empty()) {
    side->addWidget(makeButton("Show the shaders", ButtonStyle::kPlain, [&document] { document.showPane("shaders"); }),
                    0, Qt::AlignRight);
  }

  if (report.starvation && report.frames.size() > 1) {
    const Scope worst = partOfFrame(report.frames[report.starvation->worst_frame].frame);
    side->addWidget(makeButton("Only " + partText(worst), ButtonStyle::kPlain,
                               [&document, worst] { document.setScope(narrowed(document.scope(), worst)); }),
                    0, Qt::AlignRight);
  }

  auto* banner = new QFrame;
  banner->setProperty("role", "banner");
  banner->setProperty("tone", static_cast<int>(words.tone));
  banner->setAccessibleName("Verdict");
  auto* row = new QHBoxLayout(banner);
  row->setContentsMargins(16, 13, 16, 13);
  row->setSpacing(14);
  row->addWidget(new ToneIcon(words.tone, 30), 0, Qt::AlignTop);
  row->addLayout(text, 1);
  row->addLayout(side);
  return banner;
}

QWidget* makeAdviceCard(Document& document) {
  return cardOfFindings(document, "Most worth doing", leadingFindings(document.report()));
}

QWidget* makeFindingsCard(Document& document) {
  const Report& report = document.report();
  std::vector<const Finding*> rest = findingsByWorth(report);
  rest.erase(rest.begin(), rest.begin() + std::ssize(leadingFindings(report)));
  std::erase(rest, bannerFinding(report));
  return cardOfFindings(document, "Findings", rest);
}

}  // namespace rollscope::ui
