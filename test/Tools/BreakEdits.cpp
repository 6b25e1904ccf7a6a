//===- BreakEdits.cpp - Spoils a file's edits, and has them judged --------===//
//
// usage: warp-break-edits FILE RIGHT WRONG
//
// Each edit that would write the text RIGHT writes WRONG instead. The program
// prints what the prover makes of it.
//
//===----------------------------------------------------------------------===//

#include "Prover.h"

#include "warp-tidy/Result/Edits.h"

using namespace llvm;
using namespace warptidy;

namespace {

/// Only the first RIGHT in the new lines changes.
bool spoil(Fix &fix, StringRef right, StringRef wrong) {
  std::string file = fix.edits.front().file,
              before = cantFail(readSource(file));
  Overrides texts;
  cantFail(applyEdits(fix.edits, texts));
  std::string &after = texts.begin()->second;
  size_t place = after.find(right, lineOffset(before, fix.where.line));
  if (place == std::string::npos)
    return false;
  after.replace(place, right.size(), wrong);
  fix.edits = {{file, 0, before.size(), after, hashOfSource(before)}};
  // One edit of the whole file leaves no line to match findings by.
  fix.scope.isRewrite = true;
  return true;
}

} // namespace

int main(int argc, char **argv) {
  if (argc != 4)
    return 2;
  FileRequest request = {argv[1]};
  request.gpu = *findGpu("a100");
  request.target = {80, 0, 80};
  request.registers.mode = RegisterMode::Estimate;
  std::unique_ptr<FileAnalysis> analysis =
      FileAnalysis::run(request, {}, /*usesStore=*/false);
  TranslationUnit unit(analysis->profiles, analysis->job, analysis->compiled);
  Prover prover(*analysis);
  std::set<std::vector<Edit>> tried;
  for (const Finding &finding : analysis->result.findings) {
    const KernelProfile *kernel =
        finding.launch ? &analysis->profiles[*finding.launch] : nullptr;
    Proposal proposal =
        kernel ? propose(finding, *kernel, unit) : proposeOnHost(finding, unit);
    for (Candidate &candidate : proposal.candidates) {
      if (!spoil(candidate.fix, argv[2], argv[3]) ||
          !tried.insert(candidate.fix.edits).second)
        continue;
      Proof proof = prover.prove(candidate, finding, kernel).value_or(Proof());
      outs() << candidate.fix.description << ": "
             << (proof.kind == Proof::Kind::Offered ? "offered"
                 : proof.kind == Proof::Kind::Harm
                     ? "withheld, since " + proof.words
                     : "withheld, since it does not help")
             << '\n';
    }
  }
  return 0;
}
