#include "study/plans/plan.h"

#include "base/files.h"
#include "base/json.h"
#include "base/toml_table.h"
#include "corpus/folds.h"
#include "corpus/label_map.h"
#include "settings/options.h"
#include "study/runs/study.h"
#include "study/runs/sweeps.h"
#include "study/taggers/training_jobs.h"

namespace tagscope {
namespace {

constexpr const char* kPublicPlan =
#include "plans/public.toml.inc"
    ;
constexpr const char* kResultsPlan =
#include "plans/results.toml.inc"
    ;
constexpr const char* kFuPlan =
#include "plans/fu2021.toml.inc"
    ;
constexpr const char* kZhangPlan =
#include "plans/zhang2018.toml.inc"
    ;

std::vector<std::string> corpusKeys() {
  std::vector<std::string> keys = namesIn(readingOptions());
  keys.insert(keys.begin(), {"task", "train", "dev", "test", "folds", "cut", "split-by", "allow-overlap",
                             "attribute-column", "attribute-from-id"});
  return keys;
}

std::vector<std::string> withOptionNames(std::vector<std::string> keys) {
  for (const Option& option : modelOptions()) keys.push_back(option.name);
  return keys;
}

class PlanReader {
 public:
  PlanReader(const toml::table& document, const std::filesystem::path& file)
      : root_(document, file.string()), folder_(file.parent_path()) {}

  Plan read() {
    root_.allowOnly({"corpora", "seeds", "settings", "systems", "corpus", "cut", "slurm"});
    readSeeds();
    plan_.cut = cutOf(root_);
    if (root_.has("corpus")) readSources();
    OptionValues shared;
    if (root_.has("settings")) {
      const TomlTable table = root_.tableAt(root_.at("settings"));
      table.allowOnly(withOptionNames({}));
      if (table.has("k")) table.fail(table.at("k"), "k belongs to each system");
      shared = optionsIn(table, {});
    }
    if (!root_.has("systems")) root_.fail(root_.node(), "the plan has no [[systems]]");
    for (const toml::node* node : root_.list("systems"))
      plan_.systems.push_back(readSystem(root_.tableAt(*node), shared));
    if (root_.has("slurm")) readSlurm(root_.tableAt(root_.at("slurm")));
    return std::move(plan_);
  }

 private:
  std::string pathFrom(const std::string& text) const {
    if (text.starts_with("~/")) return environmentVariable("HOME") + text.substr(1);
    return text.empty() ? text : (folder_ / text).string();
  }

  void readSeeds() {
    std::vector<std::string> parts;
    for (const toml::node* node : root_.list("seeds")) parts.push_back(root_.textOf(*node));
    if (!parts.empty())
      plan_.seeds = atPlace(root_.placeOf(root_.at("seeds")), [&] { return parseSeeds(join(parts, ",")); });
  }

  /// The table's own, or else the plan's.
  Cut cutOf(const TomlTable& owner) const {
    constexpr int kFewestTokens = 100, kMostTokens = 1'000'000'000;
    if (!owner.has("cut")) return plan_.cut;
    const TomlTable table = owner.tableAt(owner.at("cut"));
    table.allowOnly({"train", "dev", "test", "fill-test"});
    Cut cut{.fillsTest = table.flag("fill-test")};
    for (const SplitName split : kSplitNames)
      cut.tokens[static_cast<std::size_t>(split)] = table.number(nameOf(split), kFewestTokens, kMostTokens, 0);
    return cut;
  }

  PublicSource publicSourceIn(const TomlTable& table, const std::string& name) const {
    table.allowOnly({"public", "folds", "cut"});
    const PublicCorpus* entry = findPublicCorpus(table.text("public"));
    if (!entry)
      table.fail(table.at("public"), unknownName("public corpus", table.text("public"), namesIn(publicCorpora())));
    return {name, entry, cutOf(table), table.number("folds", kFewestFolds, kMostFolds, 0)};
  }

  void readOptions(const TomlTable& table, CorpusSource& source) const {
    ReadOptions& options = source.options;

    source.splitBy = table.text("split-by");
    source.allowOverlap = table.flag("allow-overlap");
    source.folds = table.number("folds", kFewestFolds, kMostFolds, 0);

    const auto forEach = [&](const std::string& key, const std::function<void(const std::string&)>& take) {
      for (const toml::node* node : table.list(key))
        atPlace(table.placeOf(*node), [&take, text = table.textOf(*node)] { take(text); });
    };
    for (const ReadingOption& option : readingOptions()) {
      if (option.kind == ReadingOption::Kind::Flag && !table.flag(option.name)) continue;
      if (option.kind != ReadingOption::Kind::Repeated) table.text(option.name);  // Refuses a list.
      forEach(option.name, [&](const std::string& text) {
        const bool isFile = option.kind == ReadingOption::Kind::File && text.find(',') == std::string::npos;
        option.set(options, isFile ? pathFrom(text) : text);
      });
    }

    forEach("attribute-column",
            [&](const std::string& text) { addNamedValue(options.attributeColumns, text, "attribute-column"); });
    forEach("attribute-from-id",
            [&](const std::string& text) { addNamedValue(source.idAttributes, text, "attribute-from-id"); });
  }

  void readSources() {
    if (!root_.at("corpus").is_table())
      root_.fail(root_.at("corpus"), "expected tables such as [corpus.news]; the list of names is \"corpora\"");
    for (const auto& [name, node] : *root_.at("corpus").as_table()) {
      const TomlTable table = root_.tableAt(node);
      if (table.has("public")) {
        plan_.publicSources.push_back(publicSourceIn(table, std::string(name.str())));
        continue;
      }
      table.allowOnly(corpusKeys());
      CorpusSource& source = plan_.sources.emplace_back(std::string(name.str()));
      for (const SplitName split : kSplitNames) source.fileOf(split) = pathFrom(table.text(nameOf(split)));
      const std::string task = table.textOf(table.at("task"));
      source.options.task = atPlace(table.placeOf(table.at("task")), [&] { return parseTask(task); });
      readOptions(table, source);
      source.cut = cutOf(table);

      if (source.train.empty()) table.fail(node, "this table needs the key \"train\"");
    }
  }

  OptionValues optionsIn(const TomlTable& table, OptionValues values) const {
    for (const Option& option : modelOptions()) {
      if (!table.has(option.name) || option.name == "k") continue;
      std::string text = table.text(option.name);
      std::error_code ignored;
      if (option.path != Option::Path::None &&
          (option.path != Option::Path::FolderOrHub || std::filesystem::exists(pathFrom(text), ignored)))
        text = pathFrom(text);
      Settings trial;
      atPlace(table.placeOf(table.at(option.name)), [&] { option.set(trial, text); });
      values[option.name] = text;
    }
    return values;
  }

  PlannedSystem readSystem(const TomlTable& table, const OptionValues& shared) const {
    table.allowOnly(withOptionNames({"name", "corpora", "k-from"}));
    PlannedSystem system{table.text("name"),         optionsIn(table, shared), {}, table.text("k-from"), {},
                         table.placeOf(table.node())};
    if (table.has("k") && !table.at("k").is_array()) system.options["k"] = table.text("k");
    for (const toml::node* node : table.list("k")) {
      const int k =
          atPlace(table.placeOf(*node), [&] { return Settings::from({{"k", table.textOf(*node)}}).window.k(); });
      if (table.at("k").is_array() && std::ranges::count(system.windows, k) == 0) system.windows.push_back(k);
    }
    for (const toml::node* node : (table.has("corpora") ? table : root_).list("corpora"))
      system.corpora.push_back({table.textOf(*node), table.placeOf(*node)});
    if (system.corpora.empty()) table.fail(table.node(), "neither this system nor the plan has \"corpora\"");
    if (table.has("k-from")) checkWindowSource(table, system.windowFrom);
    atPlace(table.placeOf(table.node()), [&] {
      for (const int k : system.ownWindows()) checkName("system", system.nameAt(k));
    });
    return system;
  }

  void checkWindowSource(const TomlTable& table, const std::string& label) const {
    if (table.has("k")) table.fail(table.at("k-from"), "give k or k-from, but not both");
    std::vector<std::string> sweeps;
    for (const PlannedSystem& earlier : plan_.systems) {
      if (std::ranges::any_of(earlier.windows, [](int k) { return k > 1; })) sweeps.push_back(earlier.label());
    }
    if (std::ranges::count(sweeps, label) == 0)
      table.fail(table.at("k-from"), unknownName("earlier system with a list of k named", label, sweeps));
  }

  void readSlurm(const TomlTable& table) {
    table.allowOnly({"partition", "account", "time", "memory", "cpus", "gpus", "options"});
    plan_.slurm = {
        table.text("partition"),          table.text("account"),        table.text("time"), table.text("memory"),
        table.number("cpus", 1, 1024, 1), table.number("gpus", 0, 1, 0)};
    for (const toml::node* node : table.list("options")) {
      if (!plan_.slurm.more.emplace_back(table.textOf(*node)).starts_with("--"))
        table.fail(*node, "expected a long option of sbatch, such as \"--qos=short\"");
    }
  }

  TomlTable root_;
  std::filesystem::path folder_;
  Plan plan_;
};

}  // namespace

std::vector<int> PlannedSystem::ownWindows() const {
  return !windows.empty() ? windows : std::vector{windowFrom.empty() ? 0 : 2};
}

OptionValues PlannedSystem::optionsAt(int k) const {
  OptionValues values = options;
  if (k > 0) values["k"] = windowSizeText(k);
  return values;
}

std::string PlannedSystem::nameAt(int k) const {
  const std::string suggested = Settings::from(optionsAt(k)).suggestedName();
  return name.empty() ? suggested : k > 0 ? fmt::format("{} k={}", name, windowSizeText(k)) : name;
}

std::string PlannedSystem::label() const {
  const int k = std::ranges::max(ownWindows());
  return withoutWindow(nameAt(k), k);
}

std::vector<PlacedName> Plan::corpora() const {
  std::vector<PlacedName> all;
  for (const PlannedSystem& system : systems) {
    for (const PlacedName& corpus : system.corpora) {
      if (std::ranges::count(all, corpus.name, &PlacedName::name) == 0) all.push_back(corpus);
    }
  }
  return all;
}

PublicSource Plan::publicSourceOf(const std::string& corpus) const {
  const auto own = std::ranges::find(publicSources, corpus, &PublicSource::name);
  return own != publicSources.end() ? *own : PublicSource{corpus, findPublicCorpus(corpus), cut};
}

Plan Plan::parse(std::string_view text, const std::filesystem::path& file) {
  const toml::table document = TomlTable::parse(text, file.string());
  return PlanReader(document, file).read();
}

Plan Plan::load(const std::string& name) {
  if (shippedPlans().contains(name) && !std::filesystem::is_regular_file(name)) return parse(shippedPlan(name), name);
  std::string text;
  LineReader reader(name);
  for (std::string_view line; reader.next(line);) (text += line) += '\n';
  return parse(text, name);
}

const std::map<std::string, std::string_view>& shippedPlans() {
  static const std::map<std::string, std::string_view> all{
      {"fu2021", kFuPlan}, {"public", kPublicPlan}, {"results", kResultsPlan}, {"zhang2018", kZhangPlan}};
  return all;
}

std::string_view shippedPlan(const std::string& name) {
  std::vector<std::string> names;
  for (const auto& [each, text] : shippedPlans()) {
    if (each == name) return text;
    names.push_back(each);
  }
  throw InputError(unknownName("plan", name, names));
}

std::string PlanDraft::toToml() const {
  std::string text;
  // JSON's strings, numbers and lists are TOML's too.
  const auto put = [&](std::string_view key, const Json& value) {
    text += fmt::format("{} = {}\n", key, value.dump());
  };
  const auto putOptions = [&](const OptionValues& options) {
    Settings typed;
    applyValues(typed, options);
    for (const auto& [name, value] : options) put(name, optionNamed(name).json(typed));
  };

  put("corpora", corpora);
  put("seeds", seeds);
  text += "\n[settings]\n";
  putOptions(shared.chosenValues());
  for (const PlannedSystem& system : systems) {
    text += "\n[[systems]]\n";
    if (!system.name.empty()) put("name", system.name);
    putOptions(system.options);
    Json sizes = Json::array();
    for (const int k : system.windows) sizes.push_back(windowSizeJson(k));
    if (!sizes.empty()) put("k", sizes);
    if (!system.windowFrom.empty()) put("k-from", system.windowFrom);
  }
  return text;
}

}  // namespace tagscope
