//===- SharedAttribute.h - __shared__ as nvcc accepts it ------------------===//
//
// Clang rejects a __shared__ variable with a constructor, and `extern
// __shared__` on anything but an array of unknown size. The prelude spells
// __shared__ as an attribute of ours, which checks neither.
//
//===----------------------------------------------------------------------===//

#ifndef WARP_TIDY_FRONTEND_SHAREDATTRIBUTE_H
#define WARP_TIDY_FRONTEND_SHAREDATTRIBUTE_H

namespace warptidy {

void registerSharedAttribute();

} // namespace warptidy

#endif
