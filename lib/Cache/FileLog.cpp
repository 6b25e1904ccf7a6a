//===- FileLog.cpp - What some work saw of the file system ----------------===//

#include "warp-tidy/Cache/FileLog.h"

#include "warp-tidy/Support/InputLimits.h"
#include "warp-tidy/Support/SourceText.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <ctime>
#include <sys/stat.h>

using namespace llvm;

namespace warptidy {
namespace {

/// A file system's clock may tick so slowly, and a second write in one tick
/// leaves the times as they were.
constexpr time_t TickSeconds = 2;

} // namespace

FileLog::Stamp FileLog::look(const std::string &path, bool isFreshTrusted,
                             Folders &folders) {
  struct stat status;
  if (lstat(path.c_str(), &status) != 0)
    return {};
  bool isLink = S_ISLNK(status.st_mode);
  if (isLink && stat(path.c_str(), &status) != 0)
    return {};
  if (S_ISDIR(status.st_mode))
    return {Kind::Folder};
  Stamp stamp = {S_ISREG(status.st_mode) ? Kind::File : Kind::Other};
  StringRef name = sys::path::filename(path);
  auto [folder, isNew] =
      folders.try_emplace(StringRef(path).drop_back(name.size()).str() + ".");
  if (isNew)
    folder->second = realPath(folder->first);
  stamp.target =
      xxh3_64bits(isLink ? realPath(path) : folder->second + "/" + name.str());
  // The time of change cannot be set back, as that of modification can.
  if (isFreshTrusted ||
      status.st_ctim.tv_sec + TickSeconds < std::time(nullptr))
    stamp.status =
        xxh3_64bits(Packer()
                        .add(status.st_size, status.st_ino,
                             status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                             status.st_ctim.tv_sec, status.st_ctim.tv_nsec)
                        .bytes);
  return stamp;
}

uint64_t FileLog::contentOf(const std::string &path, Kind kind) {
  if (kind == Kind::File) {
    // Such a file is refused, whatever it holds.
    if (uint64_t size = 0;
        !sys::fs::file_size(path, size) && size > SourceLimit.bytes())
      return size;
    auto buffer = MemoryBuffer::getFile(path, /*IsText=*/false,
                                        /*RequiresNullTerminator=*/false,
                                        /*IsVolatile=*/true);
    return buffer ? xxh3_64bits((*buffer)->getBuffer()) : 0;
  }
  if (sys::fs::file_status status;
      kind == Kind::Program && !sys::fs::status(path, status))
    return xxh3_64bits(Packer()
                           .add(realPath(path), status.getSize(),
                                sys::toTimeT(status.getLastModificationTime()))
                           .bytes);
  // A sum, since the order of entries is not fixed.
  uint64_t sum = 0;
  std::error_code code;
  if (kind == Kind::Listing)
    for (sys::fs::directory_iterator
             entry(path, code, /*follow_symlinks=*/false),
         end;
         !code && entry != end; entry.increment(code))
      sum += xxh3_64bits(entry->path());
  return sum;
}

bool FileLog::note(StringRef path) {
  auto [entry, isNew] = stamps.try_emplace(path.str());
  Stamp &stamp = entry->second;
  if (isNew) {
    stamp = look(entry->first, /*isFreshTrusted=*/false, folders);
    stamp.content = contentOf(entry->first, stamp.kind);
  }
  return stamp.kind != Kind::Missing;
}

void FileLog::noteProgram(StringRef path) {
  stamps.try_emplace(path.str(), Stamp{Kind::Program, 0,
                                       contentOf(path.str(), Kind::Program)});
}

void FileLog::noteListing(StringRef path) {
  note(path);
  if (Stamp &stamp = stamps.find(path)->second; stamp.kind == Kind::Folder)
    stamp = {Kind::Listing, 0, contentOf(path.str(), Kind::Listing)};
}

void FileLog::add(const FileLog &other) {
  stamps.insert(other.stamps.begin(), other.stamps.end());
}

bool FileLog::isCurrent() const {
  Folders folders;
  return all_of(stamps, [&](const auto &entry) {
    const auto &[path, then] = entry;
    Stamp now = look(path, /*isFreshTrusted=*/true, folders);
    if (then.kind != Kind::Program &&
        (now.target != then.target ||
         now.kind != (then.kind == Kind::Listing ? Kind::Folder : then.kind)))
      return false;
    return (then.status && now.status == then.status) ||
           contentOf(path, then.kind) == then.content;
  });
}

std::vector<std::string> FileLog::files() const {
  std::vector<std::string> paths;
  for (const auto &[path, stamp] : stamps)
    if (stamp.kind == Kind::File)
      paths.push_back(path);
  return paths;
}

void FileLog::pack(Packer &out) const {
  out.add(stamps.size());
  for (const auto &[path, stamp] : stamps)
    out.add(path, stamp.kind, stamp.status, stamp.content, stamp.target);
}

FileLog FileLog::unpack(Unpacker &in) {
  FileLog log;
  for (auto count = in.take<size_t>(); count; --count) {
    auto path = in.take<std::string>();
    log.stamps.emplace_hint(log.stamps.end(), std::move(path),
                            Stamp{in.take<Kind>(), in.take<uint64_t>(),
                                  in.take<uint64_t>(), in.take<uint64_t>()});
  }
  return log;
}

} // namespace warptidy
