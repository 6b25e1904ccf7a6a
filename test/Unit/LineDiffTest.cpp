//===- LineDiffTest.cpp - The diff, against brute force -------------------===//

#include "warp-tidy/Support/LineDiff.h"

#include <gtest/gtest.h>
#include <random>

using namespace warptidy;

namespace {

size_t longestCommon(llvm::StringRef a, llvm::StringRef b) {
  if (a.empty() || b.empty())
    return 0;
  if (a[0] == b[0])
    return 1 + longestCommon(a.drop_front(2), b.drop_front(2));
  return std::max(longestCommon(a.drop_front(2), b),
                  longestCommon(a, b.drop_front(2)));
}

TEST(LineDiff, GivesBothTextsAndKeepsTheMostLines) {
  std::seed_seq seed = {1};
  std::mt19937 random(seed);
  for (unsigned round = 0; round < 2000; ++round) {
    std::string texts[2], rebuilt[2];
    for (std::string &text : texts)
      for (unsigned lines = random() % 9; lines > 0; --lines)
        text += {"abc"[random() % 3], '\n'};
    size_t kept = 0;
    for (const DiffLine &line : diffLines(texts[0], texts[1])) {
      rebuilt[0] += line.mark == '+' ? "" : line.text;
      rebuilt[1] += line.mark == '-' ? "" : line.text;
      kept += line.mark == ' ';
    }
    ASSERT_EQ(rebuilt[0], texts[0]);
    ASSERT_EQ(rebuilt[1], texts[1]);
    ASSERT_EQ(kept, longestCommon(texts[0], texts[1]));
  }
}

} // namespace
