#include "passes/onnx/pattern.h"

#include <algorithm>
#include <array>
#include <cctype>
#include <cmath>

#include "base/sort.h"
#include "passes/onnx/match.h"

namespace netlathe::onnx {
namespace {

using TermKind = PatternTerm::Kind;

class PatternParser {
 public:
  explicit PatternParser(std::string_view text) : rest_(text) {}

  PatternTerm choice() {
    PatternTerm first = term();
    if (!take("|")) return first;
    return {.kind = TermKind::Choice, .operands = {std::move(first), choice()}};
  }

 private:
  bool take(std::string_view token) {
    while (rest_.starts_with(' ')) rest_.remove_prefix(1);
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  std::string_view word() {
    const std::string_view found = rest_.substr(0, rest_.find_first_of(" (),:|"));
    rest_.remove_prefix(found.size());
    return found;
  }

  static double numberIn(std::string_view digits) {
    double whole = 0;
    double scale = 0;
    for (const char digit : digits.substr(digits.starts_with('-') ? 1 : 0)) {
      scale = digit == '.' ? 1 : scale * 10;
      if (digit != '.') whole = (whole * 10) + (digit - '0');
    }
    return (digits.starts_with('-') ? -whole : whole) / std::max(scale, 1.0);
  }

  PatternTerm term() {
    if (take("#")) return {.kind = TermKind::AnyNumber, .name = word()};
    if (take("~")) return {.kind = TermKind::RoundedNumber, .number = numberIn(word())};
    const std::string_view head = word();
    if (std::isalpha(head[0]) == 0) return {.kind = TermKind::Number, .number = numberIn(head)};
    if (take(":")) {
      PatternTerm named = term();
      named.name = head;
      return named;
    }
    if (!take("(")) return {.name = head};
    PatternTerm call{.kind = head == "Product" ? TermKind::Product : TermKind::Operator, .op = head};
    while (!take(")")) {
      call.takesMore = take("...");
      if (!call.takesMore) call.operands.push_back(choice());
      take(",");
    }
    return call;
  }

  std::string_view rest_;
};

/// A search with backtracking, whose depth the pattern bounds.
class PatternSearch {
 public:
  explicit PatternSearch(const Value* root) : root_(root) {}

  std::optional<Match> run(const PatternTerm& term, Value* value) {
    const Goal goal{&term, value, nullptr, nullptr};
    return solve(&goal) ? std::optional(std::move(match_)) : std::nullopt;
  }

 private:
  /// A term that a value must still match, in a list on the stack.
  struct Goal {
    const PatternTerm* term;
    Value* value;
    const Value* beside;
    const Goal* next;
  };
  static constexpr size_t kMaxOperands = 4;
  static constexpr size_t kMaxNodes = 48;

  bool solve(const Goal* goal) {
    if (!goal) return isClosed();
    const size_t bindings = match_.bindings.size();
    const size_t nodes = nodes_.size();
    if (goal->value && attempt(*goal)) return true;
    match_.bindings.resize(bindings);
    nodes_.resize(nodes);
    return false;
  }

  bool attempt(const Goal& goal) {
    const PatternTerm& term = *goal.term;
    switch (term.kind) {
      case TermKind::Any:
        return bind(term.name, goal.value) && solve(goal.next);
      case TermKind::Operator:
        return attemptOperator(goal);
      case TermKind::Product:
        return attemptProduct(goal);
      case TermKind::Choice:
        return std::ranges::any_of(term.operands, [&](const PatternTerm& option) {
          const Goal chosen{&option, goal.value, goal.beside, goal.next};
          return solve(&chosen);
        });
      default:
        break;
    }
    const auto number = numberBeside(goal.value, goal.beside);
    return number && acceptNumber(term, *number, goal.value->element()) && solve(goal.next);
  }

  bool bind(std::string_view name, Value* value, double number = 0) {
    if (name.empty()) return true;
    if (const auto* known = match_.find(name)) return known->value == value && known->number == number;
    match_.bindings.push_back({name, value, number});
    return true;
  }

  bool acceptNumber(const PatternTerm& term, double number, ElementType type) {
    if (term.kind == TermKind::AnyNumber) return std::isfinite(number) && bind(term.name, nullptr, number);
    return term.kind == TermKind::Number ? number == term.number : isRoundingOf(number, term.number, type);
  }

  /// Matches terms and values pair by pair, and then goes on with `next`.
  bool solveAll(std::span<const PatternTerm> terms, std::span<Value* const> values, const Goal* next) {
    std::array<Goal, kMaxOperands> goals{};
    for (size_t index = terms.size(); index-- > 0;) {
      goals[index] = {&terms[index], values[index], values[index == 0 ? values.size() - 1 : 0], next};
      next = &goals[index];
    }
    return solve(next);
  }

  bool attemptOperator(const Goal& goal) {
    const PatternTerm& term = *goal.term;
    const Node* node = goal.value->producedBy(term.op);
    if (!node || node->graph() != root_->graph() || goal.value->resultIndex() != 0) return false;
    const size_t count = node->inputs().size();
    if (count < term.operands.size() || (count > term.operands.size() && !term.takesMore)) return false;
    if (!bind(term.name, goal.value)) return false;
    nodes_.push_back(node);
    if (solveAll(term.operands, node->inputs(), goal.next)) return true;
    const bool commutes = count == 2 && (node->has(kCommutative) || node->is("Max") || node->is("Min"));
    return commutes && solveAll(term.operands, std::array{node->input(1), node->input(0)}, goal.next);
  }

  /// Takes a product apart, down to the values that have other readers.
  void collectFactors(Value* value, bool isWhole, double& coefficient, Values& factors) {
    const Node* node = value->producer();
    const bool mayEnter = node && node->graph() == root_->graph() && (isWhole || value->hasOneUse()) &&
                          nodes_.size() < kMaxNodes && isFloat(value->element());
    const bool isMul = mayEnter && node->is("Mul");
    const auto right = isMul || (mayEnter && (node->is("Div") || node->is("Pow")))
                           ? numberBeside(node->input(1), node->input(0))
                           : std::nullopt;
    const auto left = isMul && !right ? numberBeside(node->input(0), node->input(1)) : std::nullopt;
    const bool isPower = right && node->is("Pow");
    if (isPower ? right != 2 && right != 3 : !isMul && !right && !(mayEnter && node->is("Neg"))) {
      factors.push_back(value);
      return;
    }
    nodes_.push_back(node);
    if (isPower) {
      factors.insert(factors.end(), static_cast<size_t>(*right), node->input(0));
      return;
    }
    coefficient *= isMul ? left.value_or(right.value_or(1)) : 1 / right.value_or(-1);
    if (!left) collectFactors(node->input(0), false, coefficient, factors);
    if (isMul && !right) collectFactors(node->input(1), false, coefficient, factors);
  }

  bool attemptProduct(const Goal& goal) {
    const PatternTerm& term = *goal.term;
    const auto wanted = std::span(term.operands).subspan(1);
    double coefficient = 1;
    Values factors;
    collectFactors(goal.value, true, coefficient, factors);
    if (factors.size() != wanted.size() || !bind(term.name, goal.value) ||
        !acceptNumber(term.operands[0], coefficient, goal.value->element())) {
      return false;
    }
    const auto byNumber = [](const Value* a, const Value* b) { return a->number() < b->number(); };
    sortStably(factors, byNumber);
    for (bool more = true; more; more = std::ranges::next_permutation(factors, byNumber).found) {
      if (solveAll(wanted, factors, goal.next)) return true;
    }
    return false;
  }

  bool isClosed() const {
    const auto isInside = [this](const Use& use) { return std::ranges::find(nodes_, use.node) != nodes_.end(); };
    return std::ranges::all_of(nodes_, [&](const Node* node) {
      return std::ranges::all_of(node->outputs(), [&](const Value* result) {
        return !result || result == root_ || std::ranges::all_of(result->uses(), isInside);
      });
    });
  }

  const Value* root_;
  Match match_;
  std::vector<const Node*> nodes_;
};

Value* buildTerm(Patch& patch, const PatternTerm& term, const Match& names, ElementType type) {
  if (term.kind == TermKind::Any) return names[term.name];
  if (term.kind != TermKind::Operator) return patch.scalar(type, names.number(term.name, term.number));
  Values operands;
  for (const PatternTerm& operand : term.operands) {
    if (!operands.emplace_back(buildTerm(patch, operand, names, type))) return nullptr;
  }
  // The driver asks the target, and lets it pass what a decomposition only needs on its way.
  const bool exists = patch.versionOf(term.op) != 0 && portableProfile().mayMake(term.op, type);
  return exists ? patch.op(term.op, std::move(operands)) : nullptr;
}

}  // namespace

const Match::Binding* Match::find(std::string_view name) const {
  const auto found = std::ranges::find(bindings, name, &Binding::name);
  return found == bindings.end() ? nullptr : &*found;
}

Pattern::Pattern(std::string_view text) : root_(PatternParser(text).choice()) {}

std::optional<Match> Pattern::match(Value* value) const { return PatternSearch(value).run(root_, value); }

Value* build(Patch& patch, std::string_view expression, const Match& names, ElementType type) {
  return buildTerm(patch, PatternParser(expression).choice(), names, type);
}

bool rewrite(const Node& node, Patch& patch, const Pattern& pattern, std::string_view expression) {
  const auto match = pattern.match(node);
  Value* result = match ? build(patch, expression, *match, node.output()->element()) : nullptr;
  return result && patch.replace(node.output(), result);
}

bool isRoundingOf(double actual, double wanted, ElementType type) {
  return std::abs(actual - wanted) <= std::abs(wanted) * (elementBits(type) < 32 ? 0x1p-10 : 0x1p-22);
}

std::optional<double> numberBeside(const Value* constant, const Value* beside) {
  return constant && constant->constant() && broadcastsInto(constant, beside) ? fillNumber(constant) : std::nullopt;
}

}  // namespace netlathe::onnx
