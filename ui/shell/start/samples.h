// The samples that the start page offers.
#pragma once

#include <QList>
#include <QString>

namespace rollscope::ui {

struct Sample {
  QString path;
  QString title;
  QString description;
  QString group;
};

// Those of samples.json in the installation's samples folder whose files are there, in its order.
QList<Sample> bundledSamples();

}  // namespace rollscope::ui
