#include "rewrite/selection.h"

#include <algorithm>

#include "base/error.h"

namespace netlathe {
namespace {

const Pipeline* findPipeline(const PassCatalogue& catalogue, std::string_view name) {
  const auto found = std::ranges::find(catalogue.pipelines, name, &Pipeline::name);
  return found == catalogue.pipelines.end() ? nullptr : &*found;
}

[[noreturn]] void refuseName(const PassCatalogue& catalogue, std::string_view name) {
  Strings names;
  for (const Pipeline& pipeline : catalogue.pipelines) names.emplace_back(pipeline.name);
  for (const Pass* pass : catalogue.passes) {
    names.emplace_back(pass->name);
    for (const Rule& rule : pass->rules) names.emplace_back(rule.name);
  }
  failUsage("there is no pass or rule ", quote(name), suggestion(name, names));
}

/// A rule that runs on request is meant by its own name, or by that of a pass that has no other kind.
std::vector<const Rule*> rulesNamed(const PassCatalogue& catalogue, std::string_view name, bool withRequests) {
  std::vector<const Rule*> rules;
  const auto addPass = [&rules](const Pass& pass, bool all) {
    for (const Rule& rule : pass.rules) {
      if (all || !rule.onRequest) rules.push_back(&rule);
    }
  };
  if (const Pipeline* pipeline = findPipeline(catalogue, name)) {
    for (const auto& stage : pipeline->stages) {
      for (const Pass* pass : stage) addPass(*pass, withRequests);
    }
  }
  for (const Pass* pass : catalogue.passes) {
    if (pass->name == name) addPass(*pass, withRequests || std::ranges::all_of(pass->rules, &Rule::onRequest));
    for (const Rule& rule : pass->rules) {
      if (rule.isCalled(name)) rules.push_back(&rule);
    }
  }
  if (rules.empty()) refuseName(catalogue, name);
  return rules;
}

}  // namespace

Selection selectRules(const PassCatalogue& catalogue, std::string_view dialect, const Strings& passes,
                      const Strings& skip, bool exactOnly) {
  Selection selection;
  const Pipeline* order = nullptr;
  for (const std::string& name : passes.empty() ? Strings{std::string(catalogue.pipelines[0].name)} : passes) {
    for (const Rule* rule : rulesNamed(catalogue, name, false)) selection.rules.insert(rule);
    if (!order) order = findPipeline(catalogue, name);
  }
  for (const std::string& name : skip) {
    for (const Rule* rule : rulesNamed(catalogue, name, true)) selection.rules.erase(rule);
  }
  std::erase_if(selection.rules, [&](const Rule* rule) { return exactOnly && rule->exactness != Exactness::Exact; });
  // Two rules that undo each other would never end, so the one that was asked for wins.
  for (const Pass* pass : catalogue.passes) {
    for (const Rule& rule : pass->rules) {
      if (rule.undoes.empty() || !selection.rules.contains(&rule)) continue;
      for (const std::string_view name : splitWords(rule.undoes)) {
        for (const Rule* undone : rulesNamed(catalogue, name, true)) selection.rules.erase(undone);
      }
    }
  }

  std::unordered_set<const Pass*> placed;
  const auto addStage = [&](const std::vector<const Pass*>& listed) {
    placed.insert(listed.begin(), listed.end());
    for (const bool waits : {false, true}) {
      Stage stage{listed, waits};
      std::erase_if(stage.passes, [&](const Pass* pass) {
        const auto runs = [&](const Rule& rule) { return rule.waits == waits && selection.rules.contains(&rule); };
        return std::ranges::none_of(pass->rules, runs) || (!pass->dialect.empty() && pass->dialect != dialect);
      });
      if (!stage.passes.empty()) selection.stages.push_back(std::move(stage));
    }
  };
  for (const auto& stage : (order ? *order : catalogue.pipelines[0]).stages) addStage(stage);
  for (const Pass* pass : catalogue.passes) {
    if (!placed.contains(pass)) addStage({pass});
  }
  return selection;
}

}  // namespace netlathe
