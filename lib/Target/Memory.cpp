//===- Memory.cpp - What one warp's memory request costs ------------------===//

#include "warp-tidy/Target/Memory.h"

#include "warp-tidy/Support/Assert.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/bit.h"
#include "llvm/Support/MathExtras.h"

#include <algorithm>

using namespace llvm;

namespace warptidy {
namespace {

using Addresses = SmallVector<uint64_t, MostLanes>;

/// The addresses of the active lanes among `lanes`, in order.
Addresses sortedAddresses(const Request &request,
                          LaneMask lanes = firstLanes(MostLanes)) {
  Addresses addresses;
  addresses.resize_for_overwrite(MostLanes);
  uint64_t *next = addresses.data();
  for (LaneMask rest = request.mask & lanes; rest; rest &= rest - 1)
    *next++ = request.addresses[countr_zero(rest)];
  addresses.truncate(next - addresses.data());
  if (!is_sorted(addresses))
    std::sort(addresses.begin(), addresses.end());
  return addresses;
}

void assertFits(const Architecture &sm, const Request &request) {
  WARP_ASSERT(!(request.mask & ~firstLanes(sm.lanes)),
              "a request has only lanes that its architecture has");
}

/// Keeps one address for each aligned run of `unit` bytes.
void keepOnePer(unsigned unit, Addresses &sorted) {
  auto sameUnit = [unit](uint64_t a, uint64_t b) { return (a ^ b) < unit; };
  sorted.erase(llvm::unique(sorted, sameUnit), sorted.end());
}

/// Most requests have not, and that is seen without sorting.
bool hasTwoWordsInBank(const Architecture &sm, const Request &request,
                       LaneMask lanes) {
  uint64_t words[MostBanks], used = 0;
  unsigned wordShift = countr_zero(sm.bankBytes);
  for (; lanes; lanes &= lanes - 1) {
    uint64_t word = request.addresses[countr_zero(lanes)] >> wordShift,
             bank = word & (sm.banks - 1);
    if (used >> bank & 1 && words[bank] != word)
      return true;
    used |= uint64_t{1} << bank;
    words[bank] = word;
  }
  return false;
}

bool lanesPairUp(const Request &request, unsigned distance) {
  for (LaneMask rest = request.mask; rest; rest &= rest - 1)
    if (unsigned lane = countr_zero(rest);
        isActive(request.mask, lane ^ distance) &&
        request.addresses[lane] != request.addresses[lane ^ distance])
      return false;
  return true;
}

} // namespace

GlobalTraffic globalTraffic(const Architecture &sm, const Request &request) {
  assertFits(sm, request);
  Addresses addresses = sortedAddresses(request);
  keepOnePer(request.bytes, addresses);
  GlobalTraffic traffic;
  traffic.sectors.ideal =
      (addresses.size() * request.bytes + sm.sectorBytes - 1) >>
      countr_zero(sm.sectorBytes);
  unsigned fullSectors = 0, bytesOfSector = 0;
  for (size_t i = 0; i < addresses.size(); ++i) {
    uint64_t changedBits = i ? addresses[i] ^ addresses[i - 1] : UINT64_MAX;
    traffic.lines += changedBits >= sm.lineBytes;
    if (changedBits >= sm.sectorBytes) {
      ++traffic.sectors.count;
      bytesOfSector = 0;
    }
    bytesOfSector += request.bytes;
    fullSectors += bytesOfSector == sm.sectorBytes;
  }
  traffic.partialSectors = traffic.sectors.count - fullSectors;
  return traffic;
}

Transactions sharedWavefronts(const Architecture &sm, const Request &request,
                              bool isLoad) {
  assertFits(sm, request);
  // An aligned wide access covers whole runs of banks, so two of them collide
  // exactly when their first words do.
  unsigned unit = std::max(request.bytes, sm.bankBytes);
  unsigned groupLanes = sm.bankSpanBytes() / unit;
  WARP_ASSERT(groupLanes > 0, "one lane's access fits in the banks");
  if (isLoad && unit > sm.bankBytes &&
      (lanesPairUp(request, 1) || lanesPairUp(request, 2)))
    groupLanes *= 2;

  unsigned wordShift = countr_zero(sm.bankBytes), lastBank = sm.banks - 1;
  Transactions wavefronts;
  for (unsigned first = 0; first < sm.lanes; first += groupLanes) {
    LaneMask group = request.mask & firstLanes(groupLanes) << first;
    wavefronts.ideal += group != 0;
    if (!hasTwoWordsInBank(sm, request, group)) {
      wavefronts.count += group != 0;
      continue;
    }
    Addresses addresses = sortedAddresses(request, group);
    keepOnePer(unit, addresses);
    uint8_t wordsOfBank[MostBanks] = {};
    unsigned most = 0;
    for (uint64_t address : addresses)
      most = std::max<unsigned>(most,
                                ++wordsOfBank[address >> wordShift & lastBank]);
    wavefronts.count += most;
  }
  return wavefronts;
}

unsigned l1Cycles(const Architecture &sm, const Request &request,
                  unsigned lines, bool isLoad) {
  // One line has no two words in a bank.
  if (lines == 1 && request.bytes <= sm.bankBytes)
    return 1;
  return std::max<unsigned>(divideCeil(lines, sm.tagsPerCycle),
                            sharedWavefronts(sm, request, isLoad).count);
}

Transactions localSectors(const Architecture &sm, const Request &request) {
  unsigned wordShift = countr_zero(sm.registerBytes);
  Request word = request;
  word.bytes = sm.registerBytes;
  for (unsigned lane = 0; lane < sm.lanes; ++lane)
    word.addresses[lane] =
        ((request.addresses[lane] >> wordShift) * sm.lanes + lane) << wordShift;
  Transactions sectors = globalTraffic(sm, word).sectors;
  unsigned words = divideCeil(request.bytes, sm.registerBytes);
  return {sectors.count * words, sectors.ideal * words};
}

Transactions constantPasses(const Request &request) {
  Addresses addresses = sortedAddresses(request);
  keepOnePer(request.bytes, addresses);
  return {static_cast<unsigned>(addresses.size()), !addresses.empty()};
}

unsigned mostLanesOnOneAddress(const Request &request) {
  Addresses addresses = sortedAddresses(request);
  unsigned most = 0, run = 0;
  for (size_t i = 0; i < addresses.size(); ++i) {
    run = i && addresses[i] == addresses[i - 1] ? run + 1 : 1;
    most = std::max(most, run);
  }
  return most;
}

} // namespace warptidy
