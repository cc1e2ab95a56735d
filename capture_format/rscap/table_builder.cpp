#include "capture_format/rscap/table_builder.h"

#include <utility>

namespace rollscope::rscap {
namespace {

// A damaged chunk leaves a hole in a table, but no real one is larger than this.
constexpr std::size_t kMaxMissingEntries = 1 << 20;

template <typename Entry>
std::uint32_t appendEntry(std::vector<Entry>& entries, std::uint32_t first, Entry entry) {
  entries.push_back(std::move(entry));
  return first + static_cast<std::uint32_t>(entries.size()) - 1;
}

template <typename Entry, typename Define>
void importEntries(std::vector<std::uint32_t>& ids, std::uint32_t first, const std::vector<Entry>& entries,
                   Define define) {
  if (entries.empty() || first < ids.size() || first > kMaxMissingEntries + ids.size() ||
      first > 64 * kMaxMissingEntries) {
    return;
  }
  ids.resize(first);
  for (const Entry& entry : entries) {
    ids.push_back(define(entry));
  }
}

void translateColumn(std::vector<std::uint32_t>& column, const std::vector<std::uint32_t>& ids) {
  for (std::uint32_t& id : column) {
    id = valueAt(ids, id);
  }
}

}  // namespace

StringId TableBuilder::string(std::string_view text) {
  if (text.empty()) {
    return 0;
  }
  if (const auto found = strings_.find(text); found != strings_.end()) {
    return found->second;
  }
  const StringId id = appendEntry(new_.strings, new_.first_string, std::string(text));
  strings_.emplace(text, id);
  return id;
}

LabelId TableBuilder::label(LabelId parent, StringId name) {
  LabelId& id = labels_[std::uint64_t{parent} << 32 | name];
  if (id == 0) {
    id = appendEntry(new_.labels, new_.first_label, Label{parent, name});
  }
  return id;
}

PipelineId TableBuilder::pipeline(const Pipeline& pipeline) {
  return appendEntry(new_.pipelines, new_.first_pipeline, pipeline);
}

QueueId TableBuilder::queue(const Queue& queue) { return appendEntry(new_.queues, new_.first_queue, queue); }

Tables TableBuilder::takeNew() {
  const auto after = [](std::uint32_t first, const auto& entries) {
    return first + static_cast<std::uint32_t>(entries.size());
  };
  return std::exchange(new_, Tables{.first_string = after(new_.first_string, new_.strings),
                                    .first_label = after(new_.first_label, new_.labels),
                                    .first_pipeline = after(new_.first_pipeline, new_.pipelines),
                                    .first_queue = after(new_.first_queue, new_.queues)});
}

void TableImport::add(const Tables& tables, TableBuilder& into) {
  importEntries(strings_, tables.first_string, tables.strings,
                [&](const std::string& text) { return into.string(text); });
  importEntries(labels_, tables.first_label, tables.labels, [&](const Label& label) {
    return into.label(valueAt(labels_, label.parent), valueAt(strings_, label.name));
  });
  importEntries(pipelines_, tables.first_pipeline, tables.pipelines, [&](Pipeline pipeline) {
    pipeline.name = valueAt(strings_, pipeline.name);
    return into.pipeline(pipeline);
  });
  importEntries(queues_, tables.first_queue, tables.queues, [&](Queue queue) {
    queue.name = valueAt(strings_, queue.name);
    return into.queue(queue);
  });
}

void TableImport::translate(Batch& batch) const {
  translateColumn(batch.commands.name, strings_);
  translateColumn(batch.commands.calls, strings_);
  translateColumn(batch.commands.label, labels_);
  translateColumn(batch.commands.pipeline, pipelines_);
  for (Submit& submit : batch.submits) {
    submit.queue = valueAt(queues_, submit.queue);
  }
  for (Range& range : batch.ranges) {
    range.name = valueAt(strings_, range.name);
  }
}

}  // namespace rollscope::rscap
