#include "tensor/read_ahead.h"

#include <algorithm>
#include <utility>

namespace netlathe {

size_t usefulThreads() {
#ifdef __wasm__
  return 1;
#else
  // One thread writes, and three compute faster than that.
  return std::clamp(std::thread::hardware_concurrency(), 1U, 4U);
#endif
}

ReadAhead::ReadAhead(const OutputPlan& plan, Cutter cut, [[maybe_unused]] size_t threads)
    : plan_(plan), cut_(std::move(cut)), upcoming_(cut_(0)) {
#ifndef __wasm__
  if (cut_(upcoming_.offset + upcoming_.size).size == 0) return;
  try {
    while (workers_.size() + 1 < std::min(threads, slots_.size())) workers_.emplace_back([this] { work(); });
  } catch (const std::exception&) {
    // The system allows no more threads, and the caller can do all the work.
  }
#endif
}

ReadAhead::~ReadAhead() {
  {
    const std::lock_guard lock(mutex_);
    upcoming_ = {};
  }
  changed_.notify_all();
  for (std::thread& worker : workers_) worker.join();
}

std::span<const uint8_t> ReadAhead::next() {
  std::unique_lock lock(mutex_);
  // Alone, it stays with one buffer, which is then in the cache.
  if (workers_.empty()) begun_ = handedOver_ = 0;
  released_ = handedOver_;
  changed_.notify_all();
  Slot& slot = slots_[handedOver_++ % slots_.size()];
  while (!slot.isReady) {
    if (!readOne(lock)) changed_.wait(lock);
  }
  slot.isReady = false;
  if (slot.failure) std::rethrow_exception(slot.failure);
  return slot.buffer.first(slot.size);
}

bool ReadAhead::readOne(std::unique_lock<std::mutex>& lock) {
  if (upcoming_.size == 0 || begun_ - released_ == slots_.size()) return false;
  const Chunk chunk = std::exchange(upcoming_, cut_(upcoming_.offset + upcoming_.size));
  Slot& slot = slots_[begun_++ % slots_.size()];
  lock.unlock();
  try {
    slot.size = chunk.size;
    plan_.read(chunk.offset, slot.buffer.first(chunk.size));
  } catch (...) {
    slot.failure = std::current_exception();
  }
  lock.lock();
  slot.isReady = true;
  changed_.notify_all();
  return true;
}

void ReadAhead::work() {
  for (std::unique_lock lock(mutex_); upcoming_.size > 0;) {
    if (!readOne(lock)) changed_.wait(lock);
  }
}

}  // namespace netlathe
