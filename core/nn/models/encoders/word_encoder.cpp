#include "nn/models/encoders/word_encoder.h"

#include <ATen/ops/cat.h>

#include <algorithm>

namespace tagscope {
namespace {

/// With zeros in these rows.
Tensor withoutRows(const Tensor& x, const std::vector<int>& rows) {
  return rows.empty() ? x : x.index_fill(0, indexTensor(rows, x), 0);
}

/// Words start from their pretrained vector, if they have one.
Tensor makeTable(const Blueprint& blueprint) {
  const Lexicon& lexicon = blueprint.lexicon;
  Tensor table =
      blueprint.parameters.table("words.table", {lexicon.rowCount(), blueprint.lookupSize}, 0.1 * std::numbers::sqrt3);
  ParameterGroups& groups = blueprint.parameters.groups();
  groups.sparseTable = table;
  if (!blueprint.training) return table;

  const WordVectors& vectors = blueprint.training->vectors;
  const Tensor onCpu = table.cpu();
  const Rows rows(onCpu);
  groups.pretrainedRows.resize(Lexicon::kUnknownRows);
  for (const std::string& word : lexicon.words().strings()) {
    const int vector = vectors.words.find(word);
    if (vector != Vocabulary::kMissing) std::ranges::copy(vectors.row(vector), rows[std::ssize(groups.pretrainedRows)]);
    groups.pretrainedRows.push_back(vector != Vocabulary::kMissing);
  }
  return table.copy_(onCpu);
}

}  // namespace

WordInput::WordInput(const Batch& batch, const Masking& masking) {
  const EncodedText& text = batch.source;
  std::vector<bool> hidden(batch.types.values.size());
  for (int i = 0; masking.names + masking.words > 0 && i < std::ssize(hidden); ++i) {
    const int type = batch.types.values[i];
    Random random(Random(masking.key + text.stems[type]).next());
    hidden[i] = random.chance(hasCapital(text.casings[type]) ? masking.names : masking.words);
    if (hidden[i] && random.chance(0.5)) unspelled.push_back(i);
  }

  std::vector<int> rows;
  for (int row = 0; row < batch.size(); ++row) {
    for (int slot = 0; slot < text.slots; ++slot)
      rows.push_back(hidden[batch.types.indexOf[row]] ? 0 : text.rows[batch.tokens[row] * text.slots + slot]);
  }
  lookups = Distinct(rows);
}

WordEncoder::WordEncoder(const Blueprint& blueprint)
    : table_(makeTable(blueprint)),
      lookupSize_(blueprint.lexicon.slots() * blueprint.lookupSize),
      characters_(blueprint.lexicon.slots() == 1
                      ? makeModule(characterEncoders(), blueprint.settings.model.chars(), blueprint)
                      : nullptr),
      casingSize_(blueprint.lexicon.slots() == 1 ? blueprint.settings.model.casing() : 0) {
  if (casingSize_ > 0) casings_ = blueprint.parameters.uniform("words.casings", {kCasings, casingSize_}, 1);
}

Tensor WordEncoder::lookUp(const std::vector<int>& rows, const EncodedText& text) const {
  if (text.newVectors.empty()) return gatherRows(table_, rows);
  const auto known = static_cast<int>(table_.size(0));
  std::vector<int> inTable = rows;
  for (int& row : inTable) row = std::min(row, known - 1);
  const Tensor found = gatherRows(table_, inTable).cpu();
  const Rows out(found);
  for (int i = 0; i < std::ssize(rows); ++i) {
    if (rows[i] >= known) std::ranges::copy(text.newVectors[rows[i] - known], out[i]);
  }
  return found.to(table_.device());
}

Tensor WordEncoder::forward(const Batch& batch, Pass& pass) const {
  const WordInput input(batch, pass.masking);
  const Tensor rows = lookUp(input.lookups.values, batch.source);
  if (pass.training) pass.tableRows = {input.lookups.values, rows.requires_grad_()};
  if (size() == lookupSize_) return gatherRows(rows, input.lookups.indexOf).view({batch.size(), lookupSize_});

  // A word's row follows from its spelling, so the parts can be joined once for each distinct word.
  std::vector<int> rowOfType(batch.types.values.size());
  for (int token = 0; token < batch.size(); ++token)
    rowOfType[batch.types.indexOf[token]] = input.lookups.indexOf[token];
  std::vector<Tensor> parts{gatherRows(rows, rowOfType)};
  if (characters_) parts.push_back(withoutRows(characters_->forward(Spellings(batch)), input.unspelled));
  if (casingSize_ > 0) {
    std::vector<int> casings;
    casings.reserve(batch.types.values.size());
    for (const int type : batch.types.values) casings.push_back(static_cast<int>(batch.source.casings[type]));
    parts.push_back(gatherRows(casings_, casings));
  }
  return gatherRows(at::cat(parts, 1), batch.types.indexOf);
}

}  // namespace tagscope
