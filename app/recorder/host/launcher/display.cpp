#include "app/recorder/host/launcher/display.h"

#include <random>

namespace rollscope::recorder {
namespace {

// One Xauthority entry for any host and display. Numbers are 16 bits, high byte first.
std::string randomAuthority() {
  using namespace std::string_literals;
  std::string entry = "\xFF\xFF\0\0\0\0\0\x12MIT-MAGIC-COOKIE-1\0\x10"s;
  std::random_device random;
  for (int i = 0; i < 16; ++i) {
    entry += static_cast<char>(random());
  }
  return entry;
}

}  // namespace

Result<Helper> startPrivateDisplay(const Workspace& workspace, Environment& environment) {
  const auto authority = workspace.writeFile("Xauthority", randomAuthority());
  if (!authority) {
    return fail(authority.error());
  }
  // The server picks a free number, and prints it once it takes connections.
  auto server = Helper::start({"Xvfb", "-displayfd", "1", "-auth", authority->string(), "-nolisten", "tcp", "-noreset",
                               "-screen", "0", "1920x1080x24"},
                              environment);
  if (!server) {
    return fail("there is no display, and Xvfb cannot start (" + server.error().message +
                "); install the package xvfb");
  }
  const std::string number = server->readLine();
  if (number.empty()) {
    return fail("there is no display, and Xvfb ended as it started; run Xvfb by hand to see why");
  }
  environment.set("DISPLAY", ":" + number);
  environment.set("XAUTHORITY", authority->string());
  return server;
}

}  // namespace rollscope::recorder
