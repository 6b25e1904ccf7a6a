//===- DeferredErrors.cpp - Errors that wait until their code is used -----===//

#include "DeferredErrors.h"

#include "warp-tidy/Frontend/Spellings.h"

#include "clang/Basic/DiagnosticSema.h"
#include "clang/Serialization/ASTReader.h"
#include "clang/Serialization/ASTWriter.h"

using namespace clang;

namespace warptidy {
namespace {

void forEachError(
    Sema &sema,
    llvm::function_ref<void(const FunctionDecl &, const PartialDiagnosticAt &)>
        visit) {
  for (const auto &[function, diagnostics] : sema.DeviceDeferredDiags)
    for (const PartialDiagnosticAt &held : diagnostics)
      if (isUserCode(sema.getSourceManager(), held.first) &&
          sema.getDiagnostics().getDiagnosticLevel(
              held.second.getDiagID(), held.first) >= DiagnosticsEngine::Error)
        visit(*function, held);
}

} // namespace

/// Only an error's text is kept, and a repair goes by its kind. These have
/// none.
std::vector<SourceLocation> unstorableErrors(Sema &sema) {
  constexpr unsigned Storable[] = {
      diag::err_ref_bad_target, diag::err_cuda_device_exceptions,
      diag::err_cuda_vla, diag::err_capture_bad_target};
  std::vector<SourceLocation> places;
  forEachError(
      sema, [&](const FunctionDecl &function, const PartialDiagnosticAt &held) {
        if (function.isFromASTFile() ||
            !llvm::is_contained(Storable, held.second.getDiagID()))
          places.push_back(held.first);
      });
  return places;
}

std::string packDeferredErrors(Sema &sema, ASTWriter &writer) {
  Packer out;
  forEachError(
      sema, [&](const FunctionDecl &function, const PartialDiagnosticAt &held) {
        SmallString<128> text;
        held.second.EmitToString(sema.getDiagnostics(), text);
        out.add(held.first.getRawEncoding(),
                writer.getDeclID(&function).getRawValue(), text.str());
      });
  return std::move(out.bytes);
}

void restoreDeferredErrors(StringRef packed, Sema &sema, ASTReader &reader) {
  serialization::ModuleFile &top = reader.getModuleManager().getPrimaryModule();
  unsigned kind =
      sema.getDiagnostics().getCustomDiagID(DiagnosticsEngine::Error, "%0");
  Unpacker in(packed);
  while (auto place = in.take<SourceLocation::UIntTy>()) {
    auto *function = cast<FunctionDecl>(reader.GetLocalDecl(
        top, LocalDeclID::get(reader, top, in.take<uint64_t>())));
    sema.DeviceDeferredDiags[function].emplace_back(
        reader.TranslateSourceLocation(
            top, SourceLocation::getFromRawEncoding(place)),
        sema.PDiag(kind) << in.take<StringRef>());
  }
}

} // namespace warptidy
