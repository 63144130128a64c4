//===- StoredFuzzer.cpp - Stored bytes can never crash a run --------------===//
//
// Takes the files of a cache, ignoring their checksums, and gives whatever
// passes validation to all that would use it. A cache folder is a corpus.
//
//===----------------------------------------------------------------------===//

#include "Analysis.h"
#include "facts/Dump.h"
#include "parse/Cache.h"
#include "store/Archive.h"
#include "store/Index.h"

using namespace pooltidy;

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  const store::Blob File = store::Blob::own(
      llvm::StringRef(Data, Size).substr(store::HeaderSize).str());
  store::decode<store::ProgramIndex>(File.Bytes);
  using Answered = std::pair<llvm::StringRef, llvm::StringRef>;
  if (const auto Last = store::decode<Answered>(File.Bytes))
    store::decodeReport(Last->second);

  const auto Stored = store::decode<parse::Entry>(File.Bytes);
  if (const auto Facts = Stored ? store::decodeUnit({Stored->Facts, File.Owner})
                                : std::nullopt) {
    facts::dump(*Facts, llvm::nulls());
    llvm::consumeError(analyse(Input{*Facts, ""}, {}).takeError());
  }
  return 0;
}
