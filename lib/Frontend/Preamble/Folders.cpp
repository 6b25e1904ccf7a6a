//===- Folders.cpp - One precompiled header for every spelling of a path --===//

#include "Folders.h"

#include "clang/Lex/HeaderSearchOptions.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace warptidy {

std::vector<std::string> foldersOf(const CompilerInvocation &invocation) {
  StringRef own = llvm::sys::path::parent_path(
      invocation.getFrontendOpts().Inputs[0].getFile());
  std::vector<std::string> folders = {own.empty() ? "." : own.str()};
  for (const auto &entry : invocation.getHeaderSearchOpts().UserEntries)
    folders.push_back(entry.Path);
  return folders;
}

void useRealFolders(CompilerInvocation &invocation) {
  FrontendInputFile &main = invocation.getFrontendOpts().Inputs[0];
  SmallString<128> path(realPath(foldersOf(invocation).front()));
  llvm::sys::path::append(path, llvm::sys::path::filename(main.getFile()));
  main = {path, main.getKind()};
  for (auto &entry : invocation.getHeaderSearchOpts().UserEntries)
    entry.Path = realPath(entry.Path);
}

Renames FileOrigins::renamesFor(const CompilerInvocation &spelt) const {
  std::vector<std::string> spellings = foldersOf(spelt), reals;
  llvm::transform(spellings, std::back_inserter(reals), realPath);
  Renames renames;
  for (auto [name, folder] : llvm::zip(names, folders)) {
    StringRef rest = name;
    if (spellings[folder] == reals[folder] ||
        !rest.consume_front(reals[folder]))
      continue;
    // As Clang has stored it.
    SmallString<128> stored(name);
    llvm::sys::path::remove_dots(stored);
    renames.try_emplace(stored.str().str(),
                        spellings[folder] + "/" + rest.ltrim('/').str());
  }
  return renames;
}

} // namespace warptidy
