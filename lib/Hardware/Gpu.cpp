//===- Gpu.cpp - The GPU tables -------------------------------------------===//
//
// docs/hardware.md gives the source of each column.
//
//===----------------------------------------------------------------------===//

#include "warp-tidy/Hardware/Gpu.h"

#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace warptidy {
namespace {

constexpr unsigned KiB = 1024;

constexpr Architecture Architectures[] = {
    {70, 64, 32, 96 * KiB, 0, 256, 64, 32},
    {75, 32, 16, 64 * KiB, 0, 256, 64, 2},
    {80, 64, 32, 164 * KiB, 1024, 128, 64, 32},
    {86, 48, 16, 100 * KiB, 1024, 128, 128, 2},
    {87, 48, 16, 164 * KiB, 1024, 128, 128, 2},
    {89, 48, 24, 100 * KiB, 1024, 128, 128, 2},
    {90, 64, 32, 228 * KiB, 1024, 128, 128, 64},
    {100, 64, 32, 228 * KiB, 1024, 128, 128, 64},
    {103, 64, 32, 228 * KiB, 1024, 128, 128, 2},
    {110, 48, 24, 228 * KiB, 1024, 128, 128, 2},
    {120, 48, 24, 100 * KiB, 1024, 128, 128, 2},
    {121, 48, 24, 100 * KiB, 1024, 128, 128, 2},
};

const Architecture &nearestArchitecture(unsigned capability) {
  for (const Architecture &architecture : reverse(Architectures))
    if (architecture.capability <= capability)
      return architecture;
  return Architectures[0];
}

std::string nameOf(const Architecture &architecture) {
  return "sm_" + std::to_string(architecture.capability);
}

} // namespace

double Gpu::bytesInFlightToSaturate() const {
  double bytesPerCycle = 1000.0 * dramGigabytesPerSecond / boostMegahertz / sms;
  return bytesPerCycle * dramLatencyCycles;
}

ArrayRef<Architecture> architectures() { return Architectures; }

ArrayRef<Gpu> products() {
  // The first product of an architecture is its typical one. A latency that
  // nobody measured is that of another product of the same architecture.
  const auto sm = nearestArchitecture;
  static const Gpu table[] = {
      {"v100", sm(70), 80, 1530, 898, 430},
      {"t4", sm(75), 40, 1590, 320, 496},
      {"rtx-2080-ti", sm(75), 68, 1545, 616, 496},
      {"a100", sm(80), 108, 1410, 1555, 640},
      {"a100-80gb", sm(80), 108, 1410, 2039, 550},
      {"rtx-3090", sm(86), 82, 1740, 936, 550},
      {"rtx-a4500", sm(86), 56, 1650, 640, 550},
      {"rtx-a6000", sm(86), 84, 1800, 768, 550},
      {"rtx-4090", sm(89), 128, 2520, 1008, 636},
      {"l4", sm(89), 58, 2040, 300, 620},
      {"l40s", sm(89), 142, 2520, 864, 620},
      {"h100", sm(90), 132, 1980, 3352, 834},
      {"h100-pcie", sm(90), 114, 1755, 2039, 834},
      {"h200", sm(90), 132, 1980, 4800, 686},
      {"b200", sm(100), 148, 1965, 7672, 860},
      {"rtx-5090", sm(120), 170, 2407, 1792, 936},
      {"rtx-pro-6000-max-q", sm(120), 188, 2300, 1792, 936},
  };
  return table;
}

Gpu typicalGpu(unsigned capability) {
  const Architecture &architecture = nearestArchitecture(capability);
  const Gpu *nearest = &products().front();
  for (const Gpu &gpu : products())
    if (gpu.architecture.capability <= architecture.capability &&
        gpu.architecture.capability > nearest->architecture.capability)
      nearest = &gpu;
  Gpu typical = *nearest;
  // An architecture with no product borrows the size and speed of an older one.
  if (typical.architecture.capability != architecture.capability) {
    typical.name = nameOf(architecture);
    typical.architecture = architecture;
  }
  return typical;
}

std::optional<Gpu> findGpu(StringRef name) {
  for (const Gpu &gpu : products())
    if (name.equals_insensitive(gpu.name))
      return gpu;
  // sm_90a and sm_100f are the same hardware as sm_90 and sm_100.
  if (!name.consume_back("a"))
    name.consume_back("f");
  for (const Architecture &architecture : Architectures)
    if (name.equals_insensitive(nameOf(architecture)))
      return typicalGpu(architecture.capability);
  return std::nullopt;
}

std::vector<std::string> gpuNames() {
  std::vector<std::string> names;
  for (const Gpu &gpu : products())
    names.push_back(gpu.name);
  for (const Architecture &architecture : Architectures)
    names.push_back(nameOf(architecture));
  return names;
}

} // namespace warptidy
