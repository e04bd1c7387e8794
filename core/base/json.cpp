#include "base/json.h"

#include <algorithm>

namespace tagscope {
namespace {

/// Builds a value from the parser's events. The library's own builder has no limit on depth, and with a callback it
/// takes quadratic time on long arrays of objects.
class JsonBuilder final : public nlohmann::json::json_sax_t {
 public:
  nlohmann::json root = nlohmann::json::value_t::null;
  std::size_t elementDepth = 0;
  std::function<void(const nlohmann::json&)> onElement;
  std::function<void()> onEnd;

  bool null() override { return put(nullptr); }
  bool boolean(bool value) override { return put(value); }
  bool number_integer(number_integer_t value) override { return put(value); }
  bool number_unsigned(number_unsigned_t value) override { return put(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return put(value); }
  bool string(string_t& value) override { return put(value); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return put(nlohmann::json::value_t::object); }
  bool start_array(std::size_t /*size*/) override { return put(nlohmann::json::value_t::array); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }
  bool key(string_t& name) override { return (member_ = &(*open_.back())[name]) != nullptr; }
  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const nlohmann::json::exception& error) override {
    throw InputError("is not valid JSON: " + causeOf(error));
  }

 private:
  bool put(nlohmann::json value) {
    constexpr std::size_t kDeepest = 64;
    if (open_.size() < elementDepth && !(open_.size() + 1 == elementDepth ? value.is_structured() : value.is_array()))
      throw InputError(std::string("found a JSON ") + value.type_name() + ", but expected a JSON array of sentences");
    nlohmann::json& place = open_.empty() ? root : open_.back()->is_array() ? open_.back()->emplace_back() : *member_;
    place = std::move(value);
    if (place.is_structured()) open_.push_back(&place);
    if (open_.size() > kDeepest) throw InputError("the JSON is nested more than 64 levels deep");
    return true;
  }

  bool close() {
    if (open_.size() == elementDepth) {
      onElement(*open_.back());
      if (open_.size() > 1) open_.end()[-2]->clear();
    }
    if (open_.size() + 1 == elementDepth) onEnd();
    open_.pop_back();
    return true;
  }

  std::vector<nlohmann::json*> open_;
  nlohmann::json* member_ = nullptr;
};

}  // namespace

nlohmann::json parseJson(std::string_view text) {
  JsonBuilder builder;
  nlohmann::json::sax_parse(text, &builder);
  return std::move(builder.root);
}

void streamJson(std::istream& in, std::size_t depth, const std::function<void(const nlohmann::json&)>& element,
                const std::function<void()>& end) {
  JsonBuilder builder;
  builder.elementDepth = depth;
  builder.onElement = element;
  builder.onEnd = end;
  nlohmann::json::sax_parse(in, &builder, nlohmann::json::input_format_t::json, /*strict=*/false);
}

std::string causeOf(const nlohmann::json::exception& error) {
  std::string cause = error.what();
  cause.erase(0, cause.find(']') + 2);
  // What was last read may be a megabyte long, or no text at all.
  return cause.substr(0, std::min(cause.find("; last read"), cause.find(" parsing '")));
}

}  // namespace tagscope
