#include "options/option_table.h"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstdlib>

#include "base/error.h"
#include "memory/block.h"

namespace netlathe {
namespace {

constexpr std::string_view kInterfaceGroup = "Inputs and outputs";
constexpr std::string_view kRewriteGroup = "Rewrites";
constexpr std::string_view kConversionGroup = "Conversions";
constexpr std::string_view kVerifyGroup = "Verifying";
constexpr std::string_view kCheckGroup = "Checks";
constexpr std::string_view kSavingGroup = "Saving";
constexpr std::string_view kInspectGroup = "Inspecting";
constexpr std::string_view kPlanGroup = "Planning";

constexpr OptionSpec kOptionTable[] = {
#define OPTION(theKind, theName, theGroup, theHelp, ...) \
  {.kind = OptionKind::theKind,                          \
   .name = #theName,                                     \
   .member = &Options::theName,                          \
   .group = theGroup,                                    \
   .help = theHelp,                                      \
   __VA_ARGS__},
#include "options/options.def"
#undef OPTION
};

/// By kind.
constexpr std::string_view kValueLabels[] = {"",     "",      "N",     "BYTES",      "X",
                                             "WORD", "NAMES", "FILES", "NAME:ITEMS", "KEY=VALUE"};

uint64_t parseCount(std::string_view word) {
  uint64_t count = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), count);
  if (error != std::errc() || end != word.data() + word.size()) failUsage(quote(word), " is not a whole number");
  return count;
}

double parseMagnitude(const std::string& word) {
  char* end = nullptr;
  const double number = std::strtod(word.c_str(), &end);
  if (word.empty() || *end != '\0' || !std::isfinite(number) || number < 0) {
    failUsage(quote(word), " is not a number of 0 or more");
  }
  return number;
}

void readValue(const OptionSpec& /*spec*/, std::string_view /*word*/, option::Switch& value) { value = true; }
void readValue(const OptionSpec& /*spec*/, std::string_view /*word*/, option::OffSwitch& value) { value = false; }

void readValue(const OptionSpec& spec, std::string_view word, option::Count& value) {
  value = spec.kind == OptionKind::Amount ? parseAmount(word) : parseCount(word);
}

void readValue(const OptionSpec& /*spec*/, std::string_view word, option::Number& value) {
  value = parseMagnitude(std::string(word));
}

void readValue(const OptionSpec& spec, std::string_view word, option::Word& value) { value = spec.choose(word); }

void readValue(const OptionSpec& spec, std::string_view word, option::Names& value) {
  const Strings pieces = splitAt(word, ",");
  if (pieces.empty()) failUsage("expected names with commas between them, but the value is empty");
  for (const std::string& piece : pieces) value.push_back(spec.choose(piece));
}

void readValue(const OptionSpec& /*spec*/, std::string_view word, option::Assignments& value) {
  for (Assignment& assignment : parseAssignments(word)) value.push_back(std::move(assignment));
}

void readValue(const OptionSpec& spec, std::string_view word, option::Pairs& value) {
  const size_t equals = word.find('=');
  if (equals == std::string_view::npos) failUsage("expected ", spec.valueLabel(), ", but got ", quote(word));
  value.emplace_back(trimmed(word.substr(0, equals)), trimmed(word.substr(equals + 1)));
}

}  // namespace

uint64_t parseAmount(std::string_view word) {
  constexpr std::string_view kBinaryUnits[] = {"", "KiB", "MiB", "GiB"};
  uint64_t amount = 0;
  const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), amount);
  const std::string_view unit = trimmed(word.substr(static_cast<size_t>(end - word.data())));
  const auto power = std::ranges::find(kBinaryUnits, unit) - std::begin(kBinaryUnits);
  if (error == std::errc::invalid_argument || power == std::ssize(kBinaryUnits)) {
    failUsage(quote(word), " is not a whole number, such as 4096 or 4KiB");
  }
  if (error != std::errc() || amount >= kMaxArenaBytes >> (10 * power)) failUsage(quote(word), " is too large");
  return amount << (10 * power);
}

std::string withDashes(std::string_view name) {
  std::string text;
  for (const char letter : name) {
    const bool isCapital = letter >= 'A' && letter <= 'Z';
    if (isCapital) text += '-';
    text += isCapital ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  return text;
}

std::string OptionSpec::flagName() const {
  return flag.empty() ? cat(kind == OptionKind::OffSwitch ? "no-" : "", withDashes(name)) : std::string(flag);
}

std::string OptionSpec::valueLabel() const {
  if (!choices.empty()) return join(splitWords(choices), "|");
  return std::string(placeholder.empty() ? kValueLabels[static_cast<size_t>(kind)] : placeholder);
}

bool OptionSpec::isGiven(const Options& options) const {
  return std::visit(
      [&](auto field) {
        if constexpr (requires { (options.*field).empty(); }) {
          return !(options.*field).empty();
        } else {
          return static_cast<bool>(options.*field);
        }
      },
      member);
}

void OptionSpec::read(Options& options, std::string_view word) const {
  std::visit([&](auto field) { readValue(*this, trimmed(word), options.*field); }, member);
}

void OptionSpec::turn(Options& options, bool on) const {
  if (kind == OptionKind::Switch) options.*std::get<option::Switch Options::*>(member) = on;
  if (kind == OptionKind::OffSwitch) options.*std::get<option::OffSwitch Options::*>(member) = on;
}

std::string OptionSpec::choose(std::string_view word) const {
  if (!choices.empty() && !word.empty() && !hasWord(choices, word)) {
    failUsage(quote(word), " is no choice; use ", join(splitWords(choices)));
  }
  return std::string(word);
}

std::vector<const OptionSpec*> optionsOf(std::string_view command) {
  std::vector<const OptionSpec*> specs;
  for (const OptionSpec& spec : kOptionTable) {
    // Merging ends in an optimization.
    const bool isInherited = command == "merge" && hasWord(spec.commands, "optimize");
    if (command.empty() || hasWord(spec.commands, command) || isInherited) specs.push_back(&spec);
  }
  return specs;
}

void checkOptions(const Options& options, std::string_view command) {
  const std::vector<const OptionSpec*> specs = optionsOf(command);
  for (const OptionSpec* spec : specs) {
    if (!spec->isGiven(options)) continue;
    Strings needed;
    bool hasEffect = false;
    for (const OptionSpec* other : specs) {
      if (hasWord(spec->conflicts, other->name) && other->isGiven(options)) {
        failUsage("--", spec->flagName(), " cannot be combined with --", other->flagName());
      }
      if (!hasWord(spec->needs, other->name)) continue;
      needed.push_back(other->flagName());
      hasEffect = hasEffect || other->isGiven(options);
    }
    if (!needed.empty() && !hasEffect)
      failUsage("--", spec->flagName(), " has no effect without --", join(needed, " or --"));
  }
}

}  // namespace netlathe
