//===- Store.cpp - Entries on disk that a run can do without --------------===//

#include "warp-tidy/Cache/Store.h"

#include "warp-tidy/Cache/Bytes.h"
#include "warp-tidy/Support/Paths.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Object/BuildID.h"
#include "llvm/Object/ObjectFile.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/xxhash.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

using namespace llvm;

namespace warptidy {
namespace {

constexpr uint64_t DefaultMegabytes = 2048;
/// LLVM's pruning touches only files whose names start so.
constexpr StringLiteral Prefix = "/llvmcache-";

/// Clang trusts a precompiled header, so no one else may be able to plant one.
bool makePrivate(const std::string &folder) {
  struct stat status;
  if (sys::fs::create_directories(folder, /*IgnoreExisting=*/true,
                                  sys::fs::owner_all) ||
      stat(folder.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) ||
      status.st_uid != geteuid())
    return false;
  return ((status.st_mode & (S_IRWXG | S_IRWXO)) == 0 ||
          chmod(folder.c_str(), S_IRWXU) == 0) &&
         sys::fs::can_write(folder);
}

/// The linker's hash of the program, so that any change to it makes every key a
/// new one. Empty if it cannot be read.
const std::string &programHash() {
  static const std::string hash = [] {
    auto program =
        expectedToOptional(object::ObjectFile::createObjectFile(programPath()));
    return program ? toStringRef(object::getBuildID(program->getBinary())).str()
                   : "";
  }();
  return hash;
}

/// With the file's name, so that one entry cannot pass for another.
uint64_t checksumOf(StringRef path, StringRef bytes) {
  return xxh3_64bits(bytes) ^ xxh3_64bits(sys::path::filename(path));
}

} // namespace

std::optional<Store> Store::open(Shelf shelf) {
  uint64_t megabytes = DefaultMegabytes;
  if (const char *text = std::getenv("WARP_TIDY_CACHE_MIB"))
    if (uint32_t given = 0; to_integer(text, given, 10))
      megabytes = given;
  SmallString<128> root;
  if (!megabytes || programHash().empty() ||
      !sys::path::cache_directory(root) || !sys::path::is_absolute(root))
    return std::nullopt;
  root += "/warp-tidy";
  bool isHeaders = shelf == Shelf::Headers;
  std::string folder = (root + (isHeaders ? "/headers" : "/results")).str();
  if (!makePrivate(root.str().str()) || !makePrivate(folder))
    return std::nullopt;
  return Store(folder, (megabytes << 20) / 4 * (isHeaders ? 3 : 1));
}

std::string Store::pathOf(StringRef key) const {
  std::string whole = Packer().add(programHash(), key).bytes;
  return folder + Prefix.str() +
         toHex(BLAKE3::hash<20>(arrayRefFromStringRef(whole)),
               /*LowerCase=*/true);
}

std::optional<Store::Entry> Store::read(StringRef key) const {
  std::string path = pathOf(key);
  struct stat status;
  if (lstat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode) ||
      status.st_uid != geteuid())
    return std::nullopt;
  auto buffer = MemoryBuffer::getFile(path, /*IsText=*/false,
                                      /*RequiresNullTerminator=*/false);
  if (!buffer)
    return std::nullopt;
  StringRef all = (*buffer)->getBuffer();
  Entry entry = {all.substr(sizeof(uint64_t)), Unpacker(all).take<uint64_t>(),
                 std::move(*buffer)};
  if (entry.checksum != checksumOf(path, entry.bytes))
    return std::nullopt;
  // Pruning goes by the time of access, which many mounts do not keep.
  utimensat(AT_FDCWD, path.c_str(), nullptr, 0);
  return entry;
}

Store::Entry Store::write(StringRef key, StringRef bytes) const {
  std::string path = pathOf(key);
  std::shared_ptr<MemoryBuffer> copy = MemoryBuffer::getMemBufferCopy(bytes);
  Entry entry = {copy->getBuffer(), checksumOf(path, bytes), copy};
  // A run that is killed leaves this file, and pruning takes it like any other.
  SmallString<128> draft;
  int descriptor = -1;
  if (bytes.size() > mostBytes ||
      sys::fs::createUniqueFile(path + "-%%%%%%%%", descriptor, draft,
                                sys::fs::OF_None,
                                sys::fs::owner_read | sys::fs::owner_write))
    return entry;
  raw_fd_ostream out(descriptor, /*shouldClose=*/true);
  out << Packer().add(entry.checksum).bytes << bytes;
  out.close();
  if (out.has_error() || sys::fs::rename(draft, path))
    (void)sys::fs::remove(draft);
  out.clear_error();
  return entry;
}

void Store::prune() const {
  CachePruningPolicy policy;
  policy.Interval = std::chrono::seconds(0);
  policy.Expiration = std::chrono::hours(30 * 24);
  policy.MaxSizeBytes = mostBytes;
  pruneCache(folder, policy);
}

} // namespace warptidy
