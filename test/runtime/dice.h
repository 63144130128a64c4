// Seeded choices for the stress tests. The seed fixes what is done; the
// interleaving is the system's. Each round of --gtest_repeat uses new seeds.

#ifndef POOLTIDY_TEST_RUNTIME_DICE_H
#define POOLTIDY_TEST_RUNTIME_DICE_H

#include "support.h"

#include <random>

class dice {
public:
  explicit dice(std::size_t seed) : engine_(static_cast<unsigned>(seed)) {}

  /// From 0 to `sides` - 1.
  std::size_t roll(std::size_t sides) { return engine_() % sides; }

  void dawdle() {
    if (roll(4) == 0)
      std::this_thread::sleep_for(std::chrono::microseconds(roll(100)));
  }

private:
  std::mt19937 engine_;
};

template <class Round> void for_seeds(std::size_t count, Round round) {
  static std::size_t seed = 0;
  for (const std::size_t end = seed + count; seed < end; ++seed) {
    SCOPED_TRACE("seed " + std::to_string(seed));
    dice random(seed);
    round(random);
  }
}

inline std::unique_ptr<thread_pool>
random_pool(dice &random, std::size_t threads,
            const pool_options &options = {}) {
  return random.roll(2)
             ? std::make_unique<thread_pool>(threads, options)
             : std::make_unique<thread_pool>(cached{threads, 0ms}, options);
}

#endif
