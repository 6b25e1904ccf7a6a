//===- Time.cpp - How long a launch takes, as it is or with faults removed ===//
//
// An SM is a closed network. Its resident blocks, or their warps, each queue
// for the SM's busiest unit, queue for the memory system, and wait out
// latencies.
//
//===----------------------------------------------------------------------===//

#include "warp-tidy/Cost/Time.h"

#include "Traffic.h"
#include "Work.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

#include <cmath>
#include <numeric>

namespace warptidy {
namespace {

/// How long one block keeps a resource busy, if each SM has an equal share.
struct Demand {
  Bound bound;
  double cycles;
};

Demand busiest(std::initializer_list<Demand> demands) {
  return *llvm::max_element(demands, [](const Demand &a, const Demand &b) {
    return a.cycles < b.cycles;
  });
}

/// The time in which each of `customers` goes once through two queues and a
/// wait, by exact mean-value analysis. One customer takes the sum of the three;
/// many take the longer queue's time each.
double roundTrip(unsigned customers, std::array<double, 2> service,
                 double wait) {
  std::array<double, 2> queued{};
  double total = 0;
  for (unsigned present = 1; present <= customers; ++present) {
    std::array<double, 2> stay = {service[0] * (1 + queued[0]),
                                  service[1] * (1 + queued[1])};
    total = wait + stay[0] + stay[1];
    queued = {present * stay[0] / total, present * stay[1] / total};
  }
  return total;
}

double on(const std::array<double, PipeCount> &counts, Pipe pipe) {
  return counts[static_cast<unsigned>(pipe)];
}

class TimeModel {
public:
  TimeModel(const KernelProfile &kernel, const Remedies &remedies)
      : gpu(kernel.gpu), sm(gpu.architecture),
        threads(volume(kernel.launch.block)),
        blocks(volume(kernel.launch.grid)), work(workOf(kernel, remedies)) {
    BlockDemand demand = kernel.demand();
    if (remedies.count({Remedy::Kind::Occupancy}))
      demand = {threads};
    for (const Remedy &remedy : remedies)
      if (remedy.kind == Remedy::Kind::Buffer &&
          kernel.buffers[remedy.index].space == Space::Shared)
        demand.sharedBytes -=
            std::min(demand.sharedBytes, kernel.buffers[remedy.index].bytes);
    resident = occupancy(sm, demand).blocks;
    traffic = trafficOf(kernel, remedies, resident);

    auto shape = remedies.find({Remedy::Kind::Shape});
    if (shape == remedies.end())
      return;
    work.repack(static_cast<double>(threads) / llvm::alignTo(threads, WarpSize),
                static_cast<double>(threads) / shape->threads);
    demand.sharedBytes = std::max(
        demand.sharedBytes, demand.sharedBytes * shape->threads / threads);
    threads = demand.threads = shape->threads;
    blocks = shape->blocks;
    resident = std::max(occupancy(sm, demand).blocks, 1U);
  }

  Cost run() const {
    double perWave = resident * gpu.sms, waves = std::floor(blocks / perWave),
           rest = blocks - waves * perWave;
    double cycles =
        waves * waveCycles(perWave) + (rest > 0 ? waveCycles(rest) : 0);
    Demand serial =
        busiest({{Bound::L2, traffic.atomicsInLine * gpu.atomicCycles},
                 {Bound::Launch, blocks / gpu.blocksPerCycle}});
    double rounds = std::ceil(blocks / gpu.sms),
           overhead = gpu.launchMicroseconds * gpu.megahertz;
    Demand memory = memoryDemand(), own = smDemand();
    Cost cost;
    cost.bound =
        busiest({{memory.bound, memory.cycles * blocks / gpu.sms},
                 {own.bound, own.cycles * rounds},
                 {Bound::Latency, waitCycles() * std::ceil(rounds / resident)},
                 serial,
                 {Bound::Launch, overhead}})
            .bound;
    cycles = std::max(cycles, serial.cycles) + overhead;
    cost.microseconds = cycles / gpu.megahertz;
    cost.flops = std::round(work.flops);
    cost.dramBytes = std::round(traffic.dramBytes);
    cost.roofline = std::min(std::max(traffic.dramBytes / dramBytesPerCycle(),
                                      leastArithmeticCycles() / gpu.sms) /
                                 cycles,
                             1.0);
    return cost;
  }

private:
  double dramBytesPerCycle() const {
    return 1000 * gpu.dramGigabytesPerSecond / gpu.megahertz;
  }

  double pipeCycles(Pipe pipe, double lanesPerCycle) const {
    return on(work.issued, pipe) * WarpSize / lanesPerCycle;
  }

  double tensorCycles() const {
    return on(work.issued, Pipe::Tensor) * TensorUnitFmas /
           sm.tensorFmasPerCycle;
  }

  /// The flops, at the peak of the pipes that they use.
  double leastArithmeticCycles() const {
    double fp32 = on(work.executed, Pipe::Fp32),
           fp64 = on(work.executed, Pipe::Fp64);
    double fmas = std::max(
        work.flops / 2 - on(work.executed, Pipe::Tensor) * TensorUnitFmas, 0.0);
    double each = fmas / std::max(fp32 + fp64, 1.0);
    return std::max({each * fp32 / sm.fp32PerCycle,
                     each * fp64 / sm.fp64PerCycle, tensorCycles()});
  }

  Demand memoryDemand() const {
    Demand most = busiest(
        {{Bound::Dram,
          traffic.dramBytes / (dramBytesPerCycle() * gpu.dramEfficiency)},
         {Bound::L2, traffic.l2Sectors * SectorBytes / gpu.l2BytesPerCycle}});
    return {most.bound, most.cycles * gpu.sms / blocks};
  }

  Demand smDemand() const {
    double instructions =
        std::accumulate(work.issued.begin(), work.issued.end(), work.replays);
    double requests = on(work.executed, Pipe::Memory) + work.barriers;
    Demand most =
        busiest({{Bound::Issue, instructions / SmSchedulers},
                 {Bound::Issue, pipeCycles(Pipe::Integer, IntegerPerCycle)},
                 {Bound::Fp32, pipeCycles(Pipe::Fp32, sm.fp32PerCycle)},
                 {Bound::Fp64, pipeCycles(Pipe::Fp64, sm.fp64PerCycle)},
                 {Bound::Sfu, pipeCycles(Pipe::Special, SpecialPerCycle)},
                 {Bound::Tensor, tensorCycles()},
                 {work.sharedCycles > work.l1Cycles ? Bound::Shared : Bound::L1,
                  std::max(work.l1Cycles + work.sharedCycles,
                           requests * WarpSize / sm.memoryLanesPerCycle)}});
    return {most.bound, most.cycles / blocks};
  }

  /// A block's life on an idle GPU. A round of loads waits for its slowest
  /// sector, and the block ends when L2 has taken its last store.
  double waitCycles() const {
    auto chance = [&](double misses) {
      return std::min(misses / std::max(work.loadRounds, 1.0), 1.0);
    };
    double latency =
        gpu.l1LatencyCycles +
        chance(traffic.l1Misses) * (gpu.l2LatencyCycles - gpu.l1LatencyCycles) +
        chance(traffic.l2Misses) *
            (gpu.dramLatencyCycles - gpu.l2LatencyCycles);
    return gpu.blockStartCycles + gpu.l2LatencyCycles +
           (work.busiestLoadRounds * latency + work.busiestChainCycles) /
               blocks;
  }

  /// Warps overlap each other's waits, unless barriers tie them into blocks.
  double waveCycles(double waveBlocks) const {
    double onBusiest = std::ceil(waveBlocks / gpu.sms);
    unsigned parts =
        work.barriers > 0 ? 1 : llvm::divideCeil(threads, WarpSize);
    double memoryShare = waveBlocks / gpu.sms / onBusiest;
    return roundTrip(onBusiest * parts,
                     {memoryDemand().cycles * memoryShare / parts,
                      smDemand().cycles / parts},
                     waitCycles());
  }

  const Gpu &gpu;
  const Architecture &sm;
  uint64_t threads;
  double blocks;
  unsigned resident = 0;
  Work work;
  Traffic traffic;
};

} // namespace

Cost predict(const KernelProfile &kernel, const Remedies &remedies) {
  return TimeModel(kernel, remedies).run();
}

} // namespace warptidy
