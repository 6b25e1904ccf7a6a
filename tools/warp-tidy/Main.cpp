//===- Main.cpp - The warp-tidy program -----------------------------------===//

#include "warp-tidy/Driver/Driver.h"

int main(int argc, const char **argv) {
  return warptidy::runCommand({argv, argv + argc});
}
