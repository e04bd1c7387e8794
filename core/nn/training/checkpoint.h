#pragma once

#include <filesystem>
#include <optional>

#include "base/json_fwd.h"
#include "nn/compute/parameters.h"

namespace tagscope {

/// The file from which interrupted training goes on.
class Checkpoint {
 public:
  /// `identity` stands for all that the training depends on. An empty path keeps nothing.
  Checkpoint(std::filesystem::path file, std::string identity, Weights tensors)
      : file_(std::move(file)), identity_(std::move(identity)), tensors_(std::move(tensors)) {}

  /// Writes the tensors as they are now.
  void save(const nlohmann::json& state) const;
  /// Overwrites the tensors and returns the state. Nothing if the file is missing, damaged or from other training,
  /// since starting again then gives the same result.
  std::optional<nlohmann::json> restore() const;

 private:
  std::filesystem::path file_;
  std::string identity_;
  Weights tensors_;
};

}  // namespace tagscope
