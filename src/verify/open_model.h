#pragma once

// What the parts of the verifier share: the runs, and the models in their runtime.

#include <string>
#include <vector>

#include "verify/runnable_model.h"
#include "verify/verification.h"

namespace netlathe {

using Outputs = std::vector<Tensors>;

/// Ends a verification. Any other Error means "not checked".
class Concluded : public Error {
 public:
  Concluded(Conclusion reached, const std::string& message) : Error(message), conclusion(reached) {}
  Conclusion conclusion;
};

/// Two models at one entry point, and how they are compared.
struct Contest {
  RunnableModel original;
  RunnableModel changed;
  const VerifyOptions& options;
  Runtimes& runtimes;
  Verification& result;
  /// Those of the original, each once.
  Strings outputs;

  std::string outputLabel(const std::string& name) const;
  /// For the end of a message: how the user can supply better inputs.
  std::string adviceOnInputs() const;
  /// Seconds that the changed model may take for what took the original so many.
  double patienceFor(double seconds) const;
};

/// One run of both models.
struct Case {
  std::string purpose;
  Feed feed;
  /// If the original does not take the feed: the rows of it that it does take.
  std::vector<Feed> rows;
  /// Of the original, for the feed or for each of those rows.
  std::vector<Outputs> expected;
  double seconds = 0;
  /// The inputs that each model takes from its own outputs of the case before, with the places of those.
  std::vector<std::pair<std::string, size_t>> fedBack;
  /// The inputs are not such as the model is made for, so it is dropped if the original is unstable on them.
  bool isExtreme = false;
  /// No rule promises anything for such inputs, so a difference on them proves nothing.
  bool holdsNaN = false;
  /// The original refuses the feed by itself, so the changed model may too.
  bool mayBeRefused = false;

  std::span<const Feed> feedsOfOriginal() const { return rows.empty() ? std::span(&feed, 1) : std::span(rows); }
};

struct Reply {
  /// One list for each feed.
  std::vector<Outputs> outputs;
  double seconds = 0;
  double loadSeconds = 0;
  /// Empty if it ran.
  std::string failure;
  /// The runtime crashed or hung.
  bool isLost = false;
};

class OpenModel {
 public:
  /// Runs give the outputs with these names.
  OpenModel(const Contest& contest, const RunnableModel& side, const Strings& outputs, bool optimizes = false);

  Steps load(Reply& reply);
  /// On each feed in turn, up to a failure. Without a limit of seconds, that of the options holds.
  Steps run(std::span<const Feed> feeds, Reply& reply, double timeLimit = 0);
  Steps run(const Feed& feed, Reply& reply, double timeLimit = 0) { return run({&feed, 1}, reply, timeLimit); }

 private:
  const RunnableModel& side_;
  std::string_view runtimeName_;
  std::vector<size_t> places_;
  double timeLimit_;
  LoadedModel loaded_;
};

}  // namespace netlathe
