//===- StoredProofs.cpp - What a rewrite was found to do, kept ------------===//

#include "StoredProofs.h"

using namespace llvm;

namespace warptidy {

StoredProof::StoredProof(const FileAnalysis &analysis,
                         const KernelProfile &kernel, const Finding &finding,
                         const Candidate &candidate)
    : store(Store::open(Store::Shelf::Results)) {
  // The rounds of --fix share their proofs with a report.
  FileRequest request = analysis.request;
  request.makesEdits = request.fixesRemarks = false;
  request.pictures = Pictures::None;
  Packer packer;
  packer.add("proof", realPath(request.file),
             request.key([](StringRef path) { return path.str(); }),
             analysis.fingerprintOf(kernel.kernel), candidate.kernelText,
             kernel.kernel.name, kernel.launch.grid, kernel.launch.block,
             kernel.launch.arguments, finding.check, finding.cause);
  for (const Hunk &hunk : candidate.fix.hunks)
    packer.add(hunk.lines);
  key = std::move(packer.bytes);
}

std::optional<Proof> StoredProof::load() const {
  std::optional<Store::Entry> entry = store ? store->read(key) : std::nullopt;
  if (!entry)
    return std::nullopt;
  Unpacker in(entry->bytes);
  Proof proof = {in.take<Proof::Kind>(), in.take<std::string>()};
  if (auto speedup = in.take<double>(); speedup > 0)
    proof.speedup = speedup;
  proof.run = {in.take<EditRun::Outcome>(), in.take<unsigned>(),
               in.take<uint64_t>(), in.take<std::string>()};
  return proof;
}

void StoredProof::save(const Proof &proof) const {
  if (store)
    store->write(key,
                 Packer()
                     .add(proof.kind, proof.words, proof.speedup.value_or(0),
                          proof.run.outcome, proof.run.launches,
                          proof.run.values, proof.run.reason)
                     .bytes);
}

} // namespace warptidy
