//===- Loader.cpp - What clang-tidy --load opens --------------------------===//
//
// The checks use Clang's internals. Another version of clang-tidy would crash
// on them, or drop them and pass, before any of their code could say why. This
// library needs nothing of Clang's, so it loads anywhere and looks first.
//
//===----------------------------------------------------------------------===//

#include "llvm/Config/llvm-config.h"
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>
#include <filesystem>
#include <string>

namespace clang {
/// As in "Debian clang version 22.1.0". Null in a program that hides it.
[[gnu::weak]] std::string getClangFullVersion();
} // namespace clang

[[noreturn]] static void refuse(const std::string &Why) {
  std::fprintf(stderr,
               "error: the pooltidy plugin %s\n"
               "note: 'pooltidy check' runs the same checks, and needs no "
               "clang-tidy\n",
               Why.c_str());
  std::_Exit(EXIT_FAILURE);
}

[[gnu::constructor]] static void loadChecks() {
  const std::string Major = std::to_string(LLVM_VERSION_MAJOR);
  const std::string Host = clang::getClangFullVersion
                               ? clang::getClangFullVersion()
                               : "a build that shows plugins no version";
  if (Host.find("clang version " + Major + ".") == std::string::npos)
    refuse("needs clang-tidy " + Major + ", but this is " + Host);

  Dl_info Self;
  dladdr(reinterpret_cast<void *>(&loadChecks), &Self);
  std::error_code Ignored;
  const std::filesystem::path Checks =
      std::filesystem::canonical(Self.dli_fname, Ignored)
          .replace_filename(POOLTIDY_CHECKS_LIBRARY);
  if (!dlopen(Checks.c_str(), RTLD_LAZY | RTLD_GLOBAL))
    refuse("does not load into " + Host + ": " + dlerror());
}
