// Where the user has been in one capture, for back and forward.
#pragma once

#include <vector>

#include "ui/document/document.h"

namespace rollscope::ui {

class History {
 public:
  struct Place {
    int pane = 0;
    Selection selection;
    Scope scope;
  };

  void visit(Place place) {
    const Place& here = places_[index_];
    if (here.pane != place.pane || here.scope != place.scope || here.selection.event != place.selection.event ||
        here.selection.frame != place.selection.frame) {
      places_.resize(++index_ + 1);
    }
    places_[index_] = std::move(place);
  }

  bool canStep(bool forward) const { return forward ? index_ + 1 < places_.size() : index_ > 0; }
  Place step(bool forward) { return places_[forward ? ++index_ : --index_]; }

  // What refers to an old snapshot must go with it.
  void forgetDetails() {
    for (Place& place : places_) {
      place.selection = {.event = place.selection.event, .frame = place.selection.frame};
    }
  }

 private:
  std::vector<Place> places_{1};
  std::size_t index_ = 0;
};

}  // namespace rollscope::ui
