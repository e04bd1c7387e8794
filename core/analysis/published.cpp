#include "analysis/published.h"

#include <array>

namespace tagscope {
namespace {

constexpr std::array kPublishedMeasures{"eCon", "tCon", "eFre", "tFre", "eLen", "dOov", "sLen", "eDen"};
constexpr std::array kPublishedSystems{"bow", "graph", "seq", "cPre"};

struct PublishedRow {
  const char* corpus;
  std::array<double, kPublishedMeasures.size()> measures;
  std::array<double, kPublishedSystems.size()> gains;
};

// CoNLL-2003 and six genres of OntoNotes 5.
constexpr std::array<PublishedRow, 7> kPublishedRows{{
    {"CN03", {0.485, 0.514, 0.109, 0.017, 1.436, 0.067, 13.4, 0.232}, {-0.39, 1.47, -0.14, 0.72}},
    {"BC", {0.486, 0.44, 0.113, 0.108, 1.905, 0.064, 16.3, 0.085}, {1.66, 0.17, 0.65, 1.27}},
    {"BN", {0.627, 0.552, 0.147, 0.089, 1.623, 0.004, 19.5, 0.148}, {0.32, 0.42, -0.5, 0.39}},
    {"MZ", {0.496, 0.487, 0.129, 0.119, 1.832, 0.015, 22.9, 0.124}, {1.51, -0.16, 1.49, 0.19}},
    {"WB", {0.294, 0.269, 0.111, 0.084, 1.631, 0.024, 22.9, 0.05}, {3.49, 4.84, 5.61, 7.26}},
    {"NW", {0.567, 0.512, 0.083, 0.108, 2.015, 0.014, 26.1, 0.179}, {0.92, 0.34, 1.13, 0.99}},
    {"TC", {0.261, 0.258, 0.082, 0.105, 1.598, 0.043, 8.3, 0.04}, {0.42, 0.9, 2.39, 6.0}},
}};

}  // namespace

Evidence publishedEvidence() {
  Evidence evidence{.source = "Fu et al. 2021", .published = true};
  evidence.attributes.assign(kPublishedMeasures.begin(), kPublishedMeasures.end());
  evidence.systems.assign(kPublishedSystems.begin(), kPublishedSystems.end());
  for (const PublishedRow& row : kPublishedRows) {
    MeasuredCorpus& corpus = evidence.corpora.emplace_back(row.corpus);
    for (std::size_t i = 0; i < row.measures.size(); ++i) corpus.measures[kPublishedMeasures[i]] = row.measures[i];
    for (std::size_t i = 0; i < row.gains.size(); ++i) corpus.gains[kPublishedSystems[i]] = row.gains[i];
  }
  evidence.correlate();
  return evidence;
}

bool comparableWithPublished(std::string_view attribute) { return attribute != "eFre" && attribute != "dOov"; }

}  // namespace tagscope
