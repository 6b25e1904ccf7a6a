//===- Deadline.h - When a worker must stop taking on work ----------------===//

#ifndef WARP_TIDY_SUPPORT_DEADLINE_H
#define WARP_TIDY_SUPPORT_DEADLINE_H

namespace warptidy {

/// The process is stopped in `seconds`. Without this call there is no limit.
void setTimeLimit(unsigned seconds);
unsigned timeLimit();

/// A part of the limit is kept for the work in hand, and for the report.
double secondsLeft();
inline bool isOutOfTime() { return secondsLeft() <= 0; }

} // namespace warptidy

#endif
