// The captures that were open when the window closed, each with its pane and its scope.
#pragma once

#include <vector>

#include "ui/document/document.h"

namespace rollscope::ui {

struct SessionPage {
  Source source;
  QString pane;  // its id
  Scope scope;   // less a range of time, which depends on the model's settings
  bool in_front = false;
};

void saveSession(const std::vector<SessionPage>& pages);
// Without the captures whose files have gone.
std::vector<SessionPage> savedSession();

}  // namespace rollscope::ui
