//===- Prover.h - Offers only the edits that help -------------------------===//
//
// Each is applied in memory, and the file is compiled and analysed again.
//
//===----------------------------------------------------------------------===//

#ifndef WARP_TIDY_DRIVER_PROVER_H
#define WARP_TIDY_DRIVER_PROVER_H

#include "Pipeline.h"

namespace warptidy {

class Prover {
public:
  Prover(const Input &input, const Options &options, const Analysis &before)
      : input(input), options(options), before(before) {}

  /// Replaces the finding's advice with the first edit that is proved.
  void addFix(Finding &finding, const KernelProfile &kernel);

  /// Why these edits, made for another file, harm this one; empty if they do
  /// not.
  std::string harmOf(const std::vector<Edit> &edits);

  /// Null unless those edits have been tried.
  const Analysis *analysisAfter(const std::vector<Edit> &edits) const;

private:
  /// Null if the edits do not apply, or too many have been tried.
  const Analysis *attempt(const std::vector<Edit> &edits, bool needsNvcc);
  std::string harmOf(const std::vector<Edit> &edits,
                     const Analysis &after) const;
  bool helps(const Finding &finding, const std::vector<Edit> &edits,
             const Analysis &after) const;

  const Input &input;
  const Options &options;
  const Analysis &before;
  std::map<std::vector<Edit>, std::unique_ptr<Analysis>> attempts;
};

} // namespace warptidy

#endif
