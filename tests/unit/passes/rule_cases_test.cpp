// Runs the cases in tests/rules. docs/development.md describes their form.

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <set>

#include "base/text.h"
#include "ir/verifier.h"
#include "passes/optimizer.h"
#include "support/text.h"

namespace netlathe {
namespace {

struct RuleCase {
  std::string title;
  Strings passes;
  std::string before;
  /// Empty until the update mode fills it in.
  std::string expected;
  bool unchanged = false;
  /// The case as the file has it, up to and with its `// expect` line.
  std::string head;
};

std::vector<RuleCase> readRuleCases(const std::filesystem::path& path) {
  std::vector<RuleCase> cases;
  std::ifstream file(path);
  bool expecting = false;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("// test: ")) {
      cases.push_back({.title = line.substr(line.find(':') + 2)});
      expecting = false;
    }
    RuleCase& current = cases.at(cases.size() - 1);
    if (expecting) {
      if (!line.empty()) current.expected += line + '\n';
      continue;
    }
    current.head += line + '\n';
    current.before += line + '\n';
    if (line.starts_with("// passes: ")) {
      for (const auto name : splitWords(std::string_view(line).substr(line.find(':') + 2)))
        current.passes.emplace_back(name);
    }
    expecting = line.starts_with("// expect");
    current.unchanged = line == "// expect: unchanged";
  }
  return cases;
}

std::vector<std::filesystem::path> ruleFiles() {
  std::vector<std::filesystem::path> paths;
  for (const auto& entry : std::filesystem::directory_iterator(NETLATHE_TEST_DIR "/rules"))
    paths.push_back(entry.path());
  std::ranges::sort(paths);
  return paths;
}

struct Outcome {
  std::string text;
  std::set<std::string_view> fired;
};

Outcome optimizeText(const std::string& text, const Strings& passes) {
  const auto model = parseText(text);
  verify(*model);
  model->distrustDimNames = text.find("// names: untrusted") != std::string::npos;
  RewriteLog log;
  optimizeModel(*model, {.passes = passes, .settings = {.checkRewrites = true}}, log).finish();
  verify(*model);
  Outcome outcome{canonicalText(*model), {}};
  for (const Rewrite& rewrite : log.rewrites) outcome.fired.insert(rewrite.rule);
  return outcome;
}

class RuleFile : public testing::TestWithParam<std::filesystem::path> {};

TEST_P(RuleFile, GivesWhatItExpects) {
  const bool updates = std::getenv("NETLATHE_UPDATE_EXPECTATIONS") != nullptr;
  Strings updated;
  for (RuleCase& each : readRuleCases(GetParam())) {
    SCOPED_TRACE(each.title);
    try {
      const Outcome outcome = optimizeText(each.before, each.passes);
      EXPECT_EQ(outcome.fired.empty(), each.unchanged) << outcome.text;
      if (!each.unchanged && !outcome.fired.empty()) {
        const bool matches = !each.expected.empty() && canonicalText(each.expected) == outcome.text;
        EXPECT_TRUE(matches || updates) << "expected\n" << each.expected << "but got\n" << outcome.text;
        if (!matches) each.expected = outcome.text;
      }
    } catch (const std::exception& error) {
      ADD_FAILURE() << error.what();
    }
    updated.push_back(each.head + each.expected);
  }
  if (updates) std::ofstream(GetParam()) << join(updated, "\n");
}

INSTANTIATE_TEST_SUITE_P(Rules, RuleFile, testing::ValuesIn(ruleFiles()),
                         [](const auto& file) { return file.param.stem().string(); });

TEST(RuleCoverage, EveryRuleFiresInSomeCase) {
  std::set<std::string_view> fired;
  for (const auto& path : ruleFiles()) {
    for (const RuleCase& each : readRuleCases(path)) fired.merge(optimizeText(each.before, each.passes).fired);
  }
  for (const Pass* pass : passCatalogue().passes) {
    for (const Rule& rule : pass->rules) EXPECT_TRUE(fired.contains(rule.name)) << rule.name << " has no case";
  }
}

}  // namespace
}  // namespace netlathe
