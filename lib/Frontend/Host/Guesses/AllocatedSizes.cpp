//===- AllocatedSizes.cpp - The memory behind a launch's pointers ---------===//

#include "AllocatedSizes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

namespace warptidy {
namespace {

using Kind = HostValue::Kind;
using Part = LaunchFormulas::Part;
using Taken = HostInput::Kind;
using Value = const HostValue *;

/// The parts of an allocation's pointer. No code can name them.
constexpr HostKey BytesKey = {nullptr, INT64_MIN + 16},
                  FileKey = {nullptr, INT64_MIN + 17},
                  LineKey = {nullptr, INT64_MIN + 18},
                  ColumnKey = {nullptr, INT64_MIN + 19};

Location callOf(Value pointer) {
  auto number = [&](const HostKey &key) {
    return static_cast<unsigned>(
        std::get<int64_t>(pointer->parts.at(key)->number));
  };
  return {pointer->parts.at(FileKey)->text, number(LineKey), number(ColumnKey)};
}

class AllocationFinder {
public:
  AllocationFinder(const LaunchFormulas &launch, InputTracer &tracer)
      : tracer(tracer), folder(tracer.folder) {
    for (const Part &part : launch.parts)
      if (part.kind != Part::Kind::Pointer && folder.fold(part.value))
        for (const InputTracer::Found &found : tracer.trace(part.value))
          if (found.kind == Taken::Trip)
            trips.push_back(found.value);
  }

  void add(const Part &argument, Allocations &allocations) {
    isGuessed = false;
    movesWithTrips = !trips.empty();
    int64_t offset = 0;
    Value pointer = startOf(argument.value, offset);
    if (!pointer || !pointer->parts.count(BytesKey))
      return;
    Value size = pointer->parts.at(BytesKey);
    std::optional<int64_t> bytes = folder.foldInteger(size);
    if (!bytes || *bytes <= 0 || offset < 0 || offset > *bytes)
      return;
    // A loop that the launch knows nothing of may have ended.
    for (const InputTracer::Found &found : tracer.trace(size))
      isGuessed |= found.kind == Taken::Guess ||
                   (found.kind == Taken::Trip &&
                    !llvm::is_contained(trips, found.value));
    allocations[argument.path] = {static_cast<uint64_t>(*bytes - offset),
                                  callOf(pointer), isGuessed};
    if (offset)
      allocations[keyOfBytesBefore(argument.path)] = {
          static_cast<uint64_t>(offset), callOf(pointer), isGuessed};
  }

  /// Each place where the pointer's memory may start, with its bytes from
  /// there. The start is the pointer itself if the way back is not known.
  void addOrigins(Value pointer, int64_t offset,
                  std::vector<std::pair<Value, int64_t>> &origins) {
    constexpr size_t MostOrigins = 8;
    movesWithTrips = false;
    int64_t whole = offset;
    if (Value start = startOf(pointer, whole)) {
      origins.emplace_back(start, whole);
    } else if (pointer->kind == Kind::Choice && origins.size() < MostOrigins) {
      addOrigins(pointer->operands[1], offset, origins);
      addOrigins(pointer->operands[2], offset, origins);
    } else {
      origins.emplace_back(pointer, offset);
    }
  }

private:
  void note(Value formula) {
    for (const InputTracer::Found &found : tracer.trace(formula)) {
      isGuessed |= found.kind == Taken::Guess;
      movesWithTrips |= found.kind == Taken::Trip;
    }
  }

  /// Null if some step on the way is not known.
  Value startOf(Value pointer, int64_t &offset) {
    while (pointer->kind != Kind::Input) {
      const auto &operands = pointer->operands;
      if (pointer->kind == Kind::Choice) {
        std::optional<bool> holds = folder.foldCondition(operands[0]);
        if (!holds)
          return nullptr;
        note(operands[0]);
        pointer = operands[*holds ? 1 : 2];
      } else if (pointer->kind == Kind::Offset) {
        std::optional<int64_t> count = folder.foldInteger(operands[1]);
        int64_t step = 0;
        if (!count ||
            llvm::MulOverflow(*count, std::get<int64_t>(pointer->number),
                              step) ||
            llvm::AddOverflow(offset, step, offset))
          return nullptr;
        note(operands[1]);
        pointer = operands[0];
      } else if (pointer->kind == Kind::Trip && !movesWithTrips) {
        // As when a loop swaps two buffers: its first trip is as real as any.
        pointer = operands[0];
      } else {
        return nullptr;
      }
    }
    return pointer;
  }

  InputTracer &tracer;
  Folder &folder;
  /// The variables of host loops that the launch's numbers rest on.
  std::vector<Value> trips;
  // Of the argument in hand.
  bool isGuessed = false, movesWithTrips = false;
};

} // namespace

const HostValue *allocate(HostValues &values, const HostValue *bytes,
                          const Location &call) {
  Value pointer = values.input("", HostValue::Source::Allocation);
  pointer->parts = {{BytesKey, bytes},
                    {FileKey, values.text(call.file)},
                    {LineKey, values.constant(int64_t{call.line})},
                    {ColumnKey, values.constant(int64_t{call.column})}};
  return pointer;
}

Allocations findAllocations(const LaunchFormulas &launch, InputTracer &tracer) {
  Allocations allocations;
  AllocationFinder finder(launch, tracer);
  for (const Part &part : launch.parts)
    if (part.kind == Part::Kind::Pointer)
      finder.add(part, allocations);
  return allocations;
}

Aliasing findAliasing(const LaunchFormulas &launch, InputTracer &tracer) {
  Aliasing aliasing = {{}, true};
  AllocationFinder finder(launch, tracer);
  llvm::DenseMap<Value, std::pair<std::string, int64_t>> first;
  for (const Part &part : launch.parts) {
    if (part.kind != Part::Kind::Pointer || part.value->kind == Kind::Constant)
      continue;
    std::vector<std::pair<Value, int64_t>> origins;
    finder.addOrigins(part.value, 0, origins);
    for (auto [start, offset] : origins) {
      aliasing.isKnown &= start->is(HostValue::Source::Allocation);
      const auto &[name, distance] =
          first.try_emplace(start, part.path, offset).first->second;
      if (name != part.path && start->kind != Kind::Constant)
        aliasing.aliases.try_emplace(part.path, name, offset - distance);
    }
  }
  return aliasing;
}

} // namespace warptidy
