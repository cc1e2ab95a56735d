#include "app/gui/options.h"

#include <QCommandLineParser>

#include "ui/document/scope_actions.h"
#include "ui/shell/pane_types.h"

namespace rollscope::gui {
namespace {

constexpr QSize kSmallestShot(640, 400);
constexpr QSize kLargestShot(8192, 8192);

QString viewNames() {
  QStringList names;
  for (const ui::PaneType& type : ui::paneTypes()) {
    names << type.id;
  }
  return names.join(", ");
}

QString usage() {
  return "Usage: rollscope-gui [FILE...] [--gpu NAME] [--frame N] [--view VIEW] [--event N] [--theme light|dark]\n"
         "                     [--frames A-B] [--label NAME] [--pipeline NAME] [--pass N] [--code-object FILE]...\n"
         "       rollscope-gui --shot FILE -o PNG [--size WxH] [the options above]\n"
         "Opens the window or, with --shot, draws it into a picture with no display.\n"
         "Views: " +
         viewNames();
}

tl::unexpected<Error> badValue(const QCommandLineParser& parser, const QString& option, const QString& wanted) {
  return fail(QString("--%1 takes %2, not '%3'").arg(option, wanted, parser.value(option)).toStdString());
}

Result<ui::Source> parseSource(const QCommandLineParser& parser) {
  ui::Source source{.paths = parser.positionalArguments(), .code_objects = parser.values("code-object")};
  if (parser.isSet("gpu")) {
    const Result<const Gpu*> gpu = findGpu(parser.value("gpu").toStdString());
    if (!gpu) {
      return fail(gpu.error());
    }
    source.gpu = *gpu;
  }
  if (parser.isSet("frame")) {
    bool is_number = false;
    source.frame = parser.value("frame").toUInt(&is_number);
    if (!is_number) {
      return badValue(parser, "frame", "a frame's number");
    }
  }
  return source;
}

Status parseScope(const QCommandLineParser& parser, Scope& scope) {
  const auto name = [&](const char* option) {
    return parser.isSet(option) ? std::optional(parser.value(option).toStdString()) : std::nullopt;
  };
  scope = {.frames = ui::parseFrames(parser.value("frames")), .label = name("label"), .pipeline = name("pipeline")};
  if (parser.isSet("pass")) {
    bool is_number = false;
    scope.pass = parser.value("pass").toUInt(&is_number);
    if (!is_number) {
      return badValue(parser, "pass", "a pass's number");
    }
  }
  return scope.frames || !parser.isSet("frames") ? Status() : badValue(parser, "frames", "a range such as 3-5");
}

Status parseLook(const QCommandLineParser& parser, Options& options) {
  if (parser.isSet("view")) {
    options.pane = ui::paneIndex(parser.value("view"));
    if (options.pane < 0) {
      return badValue(parser, "view", "one of " + viewNames());
    }
  }
  if (parser.isSet("event")) {
    bool is_number = false;
    options.event = parser.value("event").toULongLong(&is_number);
    if (!is_number) {
      return badValue(parser, "event", "an event's number");
    }
  }
  if (parser.isSet("size")) {
    const QStringList sides = parser.value("size").toLower().split('x');
    options.size = sides.size() == 2 ? QSize(sides[0].toInt(), sides[1].toInt()) : QSize();
    if (options.size != options.size.expandedTo(kSmallestShot).boundedTo(kLargestShot)) {
      return badValue(parser, "size", "WxH, from 640x400 to 8192x8192");
    }
  }
  if (parser.isSet("theme")) {
    if (parser.value("theme") != "light" && parser.value("theme") != "dark") {
      return badValue(parser, "theme", "light or dark");
    }
    options.theme = parser.value("theme") == "dark" ? ui::ThemeChoice::kDark : ui::ThemeChoice::kLight;
  }
  return {};
}

}  // namespace

Result<Options> parseOptions(const QStringList& arguments) {
  QCommandLineParser parser;
  parser.addOptions({QCommandLineOption("shot"), QCommandLineOption("version"),
                     QCommandLineOption(QStringList{"h", "help"}),
                     QCommandLineOption(QStringList{"o", "output"}, {}, "PNG")});
  for (const char* name :
       {"gpu", "frame", "event", "view", "size", "theme", "frames", "label", "pipeline", "pass", "code-object"}) {
    parser.addOption(QCommandLineOption(name, {}, "VALUE"));
  }
  if (!parser.parse(arguments)) {
    return fail((parser.errorText() + '\n' + usage()).toStdString());
  }
  if (parser.isSet("help") || parser.isSet("version")) {
    return Options{.text_to_print = parser.isSet("help") ? usage() : "rollscope-gui " ROLLSCOPE_VERSION};
  }
  const Result<ui::Source> source = parseSource(parser);
  if (!source) {
    return fail(source.error());
  }
  Options options{.source = *source, .shot = parser.isSet("shot"), .output = parser.value("output")};
  if (options.shot && (options.source.paths.isEmpty() || options.output.isEmpty())) {
    return fail("a shot needs a capture to show, and -o with the picture to write");
  }
  return parseLook(parser, options).and_then([&] { return parseScope(parser, options.scope); }).map([&] {
    return options;
  });
}

}  // namespace rollscope::gui
