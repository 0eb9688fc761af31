#pragma once

#include <coroutine>
#include <exception>
#include <utility>

namespace netlathe {

/// Work that advances in short steps, so that its caller can show progress, pause or stop. A function that returns it
/// is a coroutine: it starts at the first `step`, and ends a step with `co_yield fractionDone`. What it takes by
/// reference must outlive it. Dropping it cancels the rest.
class [[nodiscard]] Steps {
 public:
  struct promise_type {
    double progress = 0;
    std::exception_ptr failure;

    Steps get_return_object() { return Steps(Handle::from_promise(*this)); }
    static std::suspend_always initial_suspend() { return {}; }
    static std::suspend_always final_suspend() noexcept { return {}; }
    std::suspend_always yield_value(double fraction) {
      if (fraction > progress) progress = fraction;
      return {};
    }
    void return_void() { progress = 1; }
    void unhandled_exception() { failure = std::current_exception(); }
  };

  Steps(Steps&& other) noexcept : handle_(std::exchange(other.handle_, {})) {}
  Steps& operator=(Steps other) noexcept {
    std::swap(handle_, other.handle_);
    return *this;
  }
  ~Steps() {
    if (handle_) handle_.destroy();
  }

  /// False when nothing is left to do. It throws what the work throws.
  bool step() {
    if (!handle_.done()) handle_.resume();
    if (auto failure = std::exchange(handle_.promise().failure, {})) std::rethrow_exception(failure);
    return !handle_.done();
  }

  /// Takes all the steps that are left.
  void finish() {
    for (bool more = true; more;) more = step();
  }

  /// From 0 to 1; it never falls.
  double progress() const { return handle_.promise().progress; }

 private:
  using Handle = std::coroutine_handle<promise_type>;

  explicit Steps(Handle handle) : handle_(handle) {}

  Handle handle_;
};

}  // namespace netlathe
