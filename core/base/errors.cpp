#include "base/errors.h"

#include <utility>

namespace tagscope {
namespace {

std::string asBareName(const Remedy& remedy) {
  return remedy.value.empty() ? remedy.setting : remedy.setting + " " + remedy.value;
}

}  // namespace

InputError::InputError(Details details)
    : std::runtime_error(details.worded(asBareName)), details_(std::make_shared<Details>(std::move(details))) {}

InputError::InputError(std::string cause, std::vector<Remedy> remedies)
    : InputError(Kind::Invalid, std::move(cause), std::move(remedies)) {}

InputError::InputError(Kind kind, std::string cause, std::vector<Remedy> remedies)
    : InputError(Details{kind, {}, std::move(cause), std::move(remedies)}) {}

InputError::InputError(Place place, std::string cause, std::vector<Remedy> remedies)
    : InputError(Details{Kind::Invalid, std::move(place), std::move(cause), std::move(remedies)}) {}

InputError InputError::within(Place outer) const {
  const std::string inner = place().file.empty() ? "" : place().text() + ": ";
  return InputError(Details{kind(), std::move(outer), inner + details_->cause, details_->remedies, appendix()});
}

InputError InputError::withoutPlace() const { return {kind(), details_->cause, details_->remedies}; }

InputError InputError::withoutRemedies() const {
  Details details = *details_;
  details.remedies.clear();
  return InputError(std::move(details));
}

InputError InputError::withRemedy(Remedy remedy) const {
  Details details = *details_;
  details.remedies.push_back(std::move(remedy));
  return InputError(std::move(details));
}

InputError InputError::withAppendix(std::string lines) const {
  Details details = *details_;
  details.appendix = std::move(lines);
  return InputError(std::move(details));
}

std::string InputError::Details::worded(const SettingWording& wording) const {
  std::string text = place.file.empty() ? cause : place.text() + ": " + cause;
  for (const Remedy& remedy : remedies)
    text += (&remedy == remedies.data() ? "; " : ", or ") + remedy.advice + " " + wording(remedy);
  return text;
}

std::string messageOf(const std::exception& error, const InputError::SettingWording& wording) {
  const auto* input = dynamic_cast<const InputError*>(&error);
  return input ? input->worded(wording) : error.what();
}

std::string asFlag(const Remedy& remedy) { return "--" + asBareName(remedy); }

}  // namespace tagscope
