//===- Deadline.cpp - When a worker must stop taking on work --------------===//

#include "warp-tidy/Support/Deadline.h"

#include <chrono>
#include <limits>

namespace warptidy {
namespace {

using Clock = std::chrono::steady_clock;

constexpr double UsableShare = 0.8;

unsigned limit = 0;
Clock::time_point start;

} // namespace

void setTimeLimit(unsigned seconds) {
  limit = seconds;
  start = Clock::now();
}

unsigned timeLimit() { return limit; }

double secondsLeft() {
  if (!limit)
    return std::numeric_limits<double>::infinity();
  return UsableShare * limit -
         std::chrono::duration<double>(Clock::now() - start).count();
}

} // namespace warptidy
