#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace tagscope {

/// A file, and a line of it unless that is 0.
struct Place {
  std::string file;
  std::int64_t line = 0;

  std::string text() const { return line == 0 ? file : file + ":" + std::to_string(line); }
};

/// A setting that would help, as in {"name the column with", "tag-column"}. The command line shows it as a flag, and
/// the window as a field.
struct Remedy {
  std::string advice;
  std::string setting;
  std::string value;
};

/// Something that the user gave is wrong. The exit status is 2.
class InputError : public std::runtime_error {
 public:
  enum class Kind : std::uint8_t {
    Invalid,
    NameTaken,  ///< It stands for something else in the study.
    RunTaken,   ///< Another process is training the run, or has finished it.
  };
  using SettingWording = std::function<std::string(const Remedy&)>;

  explicit InputError(std::string cause, std::vector<Remedy> remedies = {});
  InputError(Kind kind, std::string cause, std::vector<Remedy> remedies = {});
  InputError(Place place, std::string cause, std::vector<Remedy> remedies = {});

  Kind kind() const { return details_->kind; }
  const Place& place() const { return details_->place; }

  /// The same error within a larger input, such as the plan that named a file.
  InputError within(Place outer) const;
  InputError withoutPlace() const;
  InputError withoutRemedies() const;
  InputError withRemedy(Remedy remedy) const;
  /// Lines that the command line prints below the message, such as the layouts to choose from.
  InputError withAppendix(std::string lines) const;
  const std::string& appendix() const { return details_->appendix; }

  /// The place, the cause and the remedies. `what()` is this with the settings under their bare names.
  std::string worded(const SettingWording& wording) const { return details_->worded(wording); }

 private:
  struct Details {
    Kind kind;
    Place place;
    std::string cause;
    std::vector<Remedy> remedies;
    std::string appendix;

    std::string worded(const SettingWording& wording) const;
  };

  explicit InputError(Details details);

  std::shared_ptr<const Details> details_;  ///< Shared, since copying an exception must not throw.
};

/// Runs `work`, and puts the place on any InputError.
template <class Work>
auto atPlace(const Place& place, const Work& work) {
  try {
    return work();
  } catch (const InputError& error) {
    throw error.within(place);
  }
}

/// The message of any error, with an InputError's settings worded this way.
std::string messageOf(const std::exception& error, const InputError::SettingWording& wording);
/// "--task pos".
std::string asFlag(const Remedy& remedy);

/// Unwinds a job that was asked to stop.
class Cancelled : public std::runtime_error {
 public:
  Cancelled() : std::runtime_error("cancelled") {}
};

}  // namespace tagscope
