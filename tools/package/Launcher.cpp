//===- Launcher.cpp - Starts the bundled program on any glibc -------------===//
//
// A bundle's bin/warp-tidy. A system as new as the build's runs the program as
// it is, so that whatever it preloads finds the C library that it was made for.
// An older one runs it through the bundle's own loader, C library and C++
// library. Neither way changes the environment, which nvcc inherits.
//
// This file may use only what an old glibc has. CheckVersions.cmake sees to it.
//
//===----------------------------------------------------------------------===//

#include <alloca.h>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstring>
#include <gnu/libc-version.h>
#include <unistd.h>

#ifdef FIRST_GLIBC
// Since glibc 2.34, the start-up code asks for a new version of this function.
// The first version does as well for a program that has no constructors.
asm(".symver firstStart, __libc_start_main@GLIBC_" FIRST_GLIBC);
extern "C" int firstStart(void *, int, char **, void *, void *, void *, void *);

int start(void *entry, int argc, char **argv, void *init, void *fini,
          void *loaderFini, void *stack) asm("__wrap___libc_start_main");
int start(void *entry, int argc, char **argv, void *init, void *fini,
          void *loaderFini, void *stack) {
  return firstStart(entry, argc, argv, init, fini, loaderFini, stack);
}
#endif

namespace {

int fail(const char *path) {
  std::fprintf(stderr,
               "warp-tidy: error: cannot run '%s': %s\n"
               "warp-tidy: note: keep the folders of the installation "
               "together, and link to bin/warp-tidy in place of a copy\n",
               path, std::strerror(errno));
  return 2;
}

bool isSystemNewEnough() {
  char built[32];
  std::snprintf(built, sizeof built, "%d.%d", __GLIBC__, __GLIBC_MINOR__);
  return strverscmp(gnu_get_libc_version(), built) >= 0;
}

} // namespace

int main(int argc, char **argv) {
  char prefix[PATH_MAX] = {};
  if (readlink("/proc/self/exe", prefix, sizeof prefix - 1) < 0) {
    std::perror("warp-tidy: error: cannot read '/proc/self/exe'");
    return 2;
  }
  for (int level = 0; level < 2; ++level)
    if (char *slash = std::strrchr(prefix, '/'))
      *slash = '\0';

  char program[PATH_MAX + 64], loader[PATH_MAX + 64];
  std::snprintf(program, sizeof program, "%s/libexec/warp-tidy", prefix);
  if (isSystemNewEnough()) {
    execv(program, argv);
    return fail(program);
  }

  std::snprintf(loader, sizeof loader,
                "%s/lib/warp-tidy/runtime/warp-tidy-ld.so", prefix);
  // The loader expands $ORIGIN last, so the prefix may hold a colon.
  const char *libraries = "$ORIGIN/../lib/warp-tidy/runtime:"
                          "$ORIGIN/../lib/warp-tidy/lib";
  auto **words = static_cast<const char **>(alloca((argc + 5) * sizeof *argv));
  const char **next = words;
  *next++ = loader;
  *next++ = "--library-path";
  *next++ = libraries;
  *next++ = program;
  for (int index = 1; index < argc; ++index)
    *next++ = argv[index];
  *next = nullptr;
  execv(loader, const_cast<char **>(words));
  return fail(loader);
}
