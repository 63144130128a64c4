// Library calls that wipe a thread-local, and the ones that libraries hide.
// RUN: %check_pooltidy %s

#include "../checks/Inputs/pool.h"
#include <algorithm>
#include <array>
#include <bitset>
#include <cfenv>
#include <cmath>
#include <cstring>
#include <map>
#include <sstream>
#include <utility>

extern "C" {
int cudaSetDevice(int);
int cudaMalloc(void **, std::size_t);
int SSL_get_error(const void *, int);
void ERR_clear_error();
}

static std::atomic<long> total;

template <class Serve> static void serveEach(Serve serve) {
  Pool pool(1);
  for (int id : {7, 0, 9, 0})
    pool.post([=] { total += serve(id); });
}

static void neverWiped() {
  static thread_local int seen[4];
  serveEach([](int id) {
    if (id != 0)
      seen[0] = id;
      // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [pool-thread-local-leak]
    return seen[0];
  });
}

static void structureIsZeroed() {
  static thread_local struct { int user; } seen;
  serveEach([](int id) {
    std::memset(&seen, 0, sizeof seen);
    if (id != 0)
      seen.user = id;
    return seen.user;
  });
}

static void bytesAreZeroed() {
  static thread_local char seen[8];
  serveEach([](int id) {
    explicit_bzero(seen, sizeof seen);
    if (id != 0)
      seen[0] = id;
    return seen[0];
  });
}

static void arrayIsFilled() {
  static thread_local int seen[4];
  serveEach([](int id) {
    std::fill(std::begin(seen), std::end(seen), 0);
    if (id != 0)
      seen[0] = id;
    return seen[0];
  });
}

static void rangeIsFilled() {
  static thread_local std::array<int, 4> seen;
  serveEach([](int id) {
    std::ranges::fill(seen, -1);
    if (id != 0)
      seen[0] = id;
    return seen[0];
  });
}

static void arrayFillsItself() {
  static thread_local std::array<int, 4> seen;
  serveEach([](int id) {
    seen.fill(0);
    if (id != 0)
      seen[0] = id;
    return seen[0];
  });
}

static void dataIsZeroed() {
  static thread_local std::array<int, 4> seen;
  serveEach([](int id) {
    std::memset(seen.data(), 0, sizeof seen);
    if (id != 0)
      seen[0] = id;
    return seen[0];
  });
}

static void vectorIsFilled() {
  static thread_local std::vector<int> seen(4);
  serveEach([](int id) {
    std::fill_n(seen.begin(), 4, 0);
    if (id != 0)
      seen[0] = id;
    return seen[0];
  });
}

static void blankIsCopied() {
  static thread_local struct { int user; } seen, blank;
  serveEach([](int id) {
    std::memcpy(&seen, &blank, sizeof seen);
    if (id != 0)
      seen.user = id;
    return seen.user;
  });
}

static void stringIsErased() {
  static thread_local std::string seen;
  serveEach([](int id) {
    seen.erase();
    if (id != 0)
      seen += std::to_string(id);
    return seen.size();
  });
}

static void stringIsErasedToItsEnd() {
  static thread_local std::string seen;
  serveEach([](int id) {
    seen.erase(seen.begin(), seen.end());
    if (id != 0)
      seen += std::to_string(id);
    return seen.size();
  });
}

static void vectorIsErased() {
  static thread_local std::vector<int> seen;
  serveEach([](int id) {
    seen.erase(seen.begin(), seen.end());
    if (id != 0)
      seen.push_back(id);
    return seen.size();
  });
}

static void swappedWithAnEmptyOne() {
  static thread_local std::vector<int> seen;
  serveEach([](int id) {
    std::vector<int>().swap(seen);
    if (id != 0)
      seen.push_back(id);
    return seen.size();
  });
}

static void givenAway() {
  static thread_local std::string seen;
  serveEach([](int id) {
    std::exchange(seen, {});
    if (id != 0)
      seen += std::to_string(id);
    return seen.size();
  });
}

static void bitsAreReset() {
  static thread_local std::bitset<8> seen;
  serveEach([](int id) {
    seen.reset();
    if (id != 0)
      seen.set(1);
    return seen.count();
  });
}

static void lineIsRead() {
  static thread_local std::string seen;
  serveEach([](int id) {
    std::istringstream text("a");
    std::getline(text, seen);
    if (id != 0)
      seen += std::to_string(id);
    return seen.size();
  });
}

static void tied() {
  static thread_local int user, tenant;
  serveEach([](int id) {
    std::tie(user, tenant) = std::pair(0, 0);
    if (id != 0)
      user = id;
    return user + tenant;
  });
}

static void pairIsConverted() {
  static thread_local std::pair<long, long> seen;
  serveEach([](int id) {
    seen = std::make_pair(0, 0);
    if (id != 0)
      seen.first = id;
    return seen.first;
  });
}

static void roundingStaysBehind() {
  Pool pool(1);
  std::fesetround(FE_UPWARD);
  pool.post([] { total += std::lrint(total * 0.5); });
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [pool-thread-local-lost]
  std::fesetround(FE_TONEAREST);
}

static void newThreadsCopyTheRounding() {
  std::fesetround(FE_UPWARD);
  Pool pool(1);
  pool.post([] { total += std::lrint(total * 0.5); });
  std::fesetround(FE_TONEAREST);
}

static void deviceStaysBehind() {
  cudaSetDevice(1);
  Pool pool(1);
  pool.post([] {
  // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [pool-thread-local-lost]
    void *memory;
    cudaMalloc(&memory, 64);
  });
  pool.post([] {
    void *memory;
    cudaSetDevice(1);
    cudaMalloc(&memory, 64);
    cudaSetDevice(0);
  });
  cudaSetDevice(0);
}

static void errorsStayInTheQueue() {
  serveEach([](int id) {
    return SSL_get_error(nullptr, id);
    // CHECK: :[[@LINE-1]]:{{[0-9]+}}: warning: {{.*}} [pool-thread-local-leak]
  });
}

static void queueIsClearedFirst() {
  serveEach([](int id) {
    ERR_clear_error();
    return SSL_get_error(nullptr, id);
  });
}

bool checkOutcome(int code);

static void unseenCodeHandlesTheError() {
  serveEach([](int id) { return checkOutcome(SSL_get_error(nullptr, id)); });
}

int main() {
  unseenCodeHandlesTheError();
  neverWiped();
  structureIsZeroed();
  bytesAreZeroed();
  arrayIsFilled();
  rangeIsFilled();
  arrayFillsItself();
  dataIsZeroed();
  vectorIsFilled();
  blankIsCopied();
  stringIsErased();
  stringIsErasedToItsEnd();
  vectorIsErased();
  swappedWithAnEmptyOne();
  givenAway();
  bitsAreReset();
  lineIsRead();
  tied();
  pairIsConverted();
  roundingStaysBehind();
  newThreadsCopyTheRounding();
  deviceStaysBehind();
  errorsStayInTheQueue();
  queueIsClearedFirst();
}
