#include "analysis/buckets.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <set>
#include <utility>

#include "base/errors.h"
#include "base/strings.h"

namespace tagscope {
namespace {

std::string shortNumber(double value) {
  return value == std::floor(value) ? fmt::format("{}", value) : fmt::format("{:.3g}", value);
}

}  // namespace

void BucketOptions::addBounds(std::string_view text) {
  const std::vector<std::string_view> sides = splitAt(text, '=');
  std::vector<double> values;
  for (const std::string_view field : splitAt(sides.back(), ',')) {
    const double value = parseNumber<double>(trimBlanks(field)).value_or(NAN);
    if (sides.size() != 2 || !std::isfinite(value) || (!values.empty() && value <= values.back()) ||
        std::ssize(values) + 1 >= kMost) {
      throw InputError(
          fmt::format("found the bounds {}, but expected an attribute and up to {} rising numbers, such as eLen=1,2,4",
                      inQuotes(text), kMost - 1));
    }
    values.push_back(value);
  }
  bounds[std::string(trimBlanks(sides[0]))] = values;
}

std::vector<std::string> BucketOptions::boundsTexts() const {
  std::vector<std::string> texts;
  for (const auto& [attribute, values] : bounds) {
    std::string& text = texts.emplace_back(attribute);
    for (const double& value : values) text += fmt::format("{}{}", &value == values.data() ? '=' : ',', value);
  }
  return texts;
}

std::vector<double> upperBounds(std::vector<double> values, int count) {
  std::ranges::sort(values);
  std::vector<std::pair<double, double>> runs;  // A value, and how many units have it.
  for (const double value : values) {
    if (runs.empty() || runs.back().first != value) runs.emplace_back(value, 0);
    ++runs.back().second;
  }
  std::vector<double> bounds;
  auto left = static_cast<double>(values.size());
  double size = 0;
  for (std::size_t i = 0; i + 1 < runs.size(); ++i) {
    size += runs[i].second;
    const std::size_t open = count - bounds.size();
    const double share = left / static_cast<double>(open);
    const bool nearest = std::abs(size - share) <= std::abs(size + runs[i + 1].second - share);
    if (open > 1 && (nearest || runs.size() - 1 - i < open)) {
      bounds.push_back(runs[i].first);
      left -= std::exchange(size, 0);
    }
  }
  if (!runs.empty()) bounds.push_back(runs.back().first);
  return bounds;
}

std::vector<std::string> bucketNames(int count) {
  switch (count) {
    case 2: return {"S", "L"};
    case 3: return {"S", "M", "L"};
    case 4: return {"XS", "S", "L", "XL"};
    case 5: return {"XS", "S", "M", "L", "XL"};
    default: break;
  }
  std::vector<std::string> names(count);
  for (int i = 0; i < count; ++i) names[i] = fmt::format("Q{}", i + 1);
  return names;
}

Bucketing::Bucketing(const Profile& profile, const Attribute& attribute, const BucketOptions& options)
    : profile_(profile), attribute_(attribute) {
  if (const auto given = options.bounds.find(attribute.name); given != options.bounds.end() && !attribute.byLabel) {
    splitAtBounds(given->second);
    return;
  }
  for (const Attribute::FixedBucket& fixed : attribute.fixedBuckets)
    buckets_.push_back({fixed.name, fixed.name, fixed.upper});
  if (!buckets_.empty()) return;

  std::vector<double> values;
  for (const Span& unit : attribute.unitsOf(profile.gold(), profile.task()))
    values.push_back(attribute.value(profile, unit));
  if (!attribute.byLabel) {
    splitEvenly(values, options.count);
    return;
  }
  for (const double label : std::set(values.begin(), values.end())) {
    const auto& names = attribute.categories.empty() ? profile.labels().strings() : attribute.categories;
    const std::string& name = names[static_cast<int>(label)];
    buckets_.push_back({name, name, label});
  }
}

void Bucketing::splitEvenly(const std::vector<double>& values, int count) {
  const std::vector<std::string> names = bucketNames(count);
  for (const double upper : upperBounds(values, count)) {
    double lowest = upper;
    for (const double value : values) {
      if (buckets_.empty() || value > buckets_.back().upper) lowest = std::min(lowest, value);
    }
    const std::string range =
        lowest == upper ? "= " + shortNumber(upper) : shortNumber(lowest) + " to " + shortNumber(upper);
    buckets_.push_back({names[buckets_.size()], range, upper});
  }
  // Ties may leave fewer buckets, but the highest is still the highest.
  if (buckets_.size() > 1) buckets_.back().name = names.back();
}

void Bucketing::splitAtBounds(const std::vector<double>& bounds) {
  for (const double upper : bounds) {
    const std::string name = fmt::format("≤{}", upper);
    buckets_.push_back({name, buckets_.empty() ? name : fmt::format(">{} and {}", buckets_.back().upper, name), upper});
  }
  const std::string name = fmt::format(">{}", bounds.back());
  buckets_.push_back({name, name, std::numeric_limits<double>::infinity()});
}

int Bucketing::bucketOf(const Span& unit) const {
  if (buckets_.empty()) return kNoBucket;
  // A token's accuracy belongs to the bucket of its gold tag, whatever was predicted.
  const double value = attribute_.value(profile_, profile_.task() == Task::Pos ? profile_.gold()[unit.begin] : unit);
  const auto bucket = std::ranges::lower_bound(buckets_.begin(), buckets_.end() - 1, value, {}, &Bucket::upper);
  return attribute_.byLabel && bucket->upper != value ? kNoBucket : static_cast<int>(bucket - buckets_.begin());
}

}  // namespace tagscope
