#pragma once

#include <iosfwd>
#include <optional>

#include "base/files.h"
#include "corpus/io/output/for_tools.h"
#include "corpus/io/plain_text.h"

namespace tagscope {

/// Where the tags of new text go, and in what form.
struct OutputChoice {
  std::filesystem::path file;  ///< Empty for the stream.
  std::optional<OutputFormat> format;
  bool asOneObject = false;  ///< JSON Lines become the items of a list.

  /// With what the extension says. Throws an InputError if that is unknown, or at odds with the format.
  OutputChoice settled() const;
};

/// The lines of a format that has one for each token, sentence or document.
std::string linesOf(const TextPart& part, const Prediction& prediction, Task task, OutputFormat format, int mostTokens);

/// Writes parts as they come. Only the formats of tools wait for the end.
class TaggedOutput {
 public:
  /// `system` is the tagger's name.
  TaggedOutput(const OutputChoice& choice, Task task, std::string system, std::ostream& stream)
      : choice_(choice.settled()),
        format_(choice_.format.value()),
        task_(task),
        system_(std::move(system)),
        stream_(stream) {}

  void add(const TextPart& part, const Prediction& prediction);
  /// Until then, a file of this name stays as it was. Returns notes.
  std::vector<std::string> finish();

 private:
  void addSpanRows(const TextPart& part, const Prediction& prediction);
  void write(std::string_view bytes);

  OutputChoice choice_;
  OutputFormat format_;
  Task task_;
  std::string system_;
  std::ostream& stream_;
  std::optional<NewFile> file_;
  bool hasStarted_ = false;
  std::int64_t documentCount_ = 0;
  std::vector<MarkedDocument> documents_;
};

}  // namespace tagscope
