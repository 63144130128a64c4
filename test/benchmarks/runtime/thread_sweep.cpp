// Checks the sizing advice against reality. It runs tasks that compute and then
// wait on pools of many sizes, and compares the throughput at the recommended
// sizes with the best of all.
//
// Usage: thread-sweep COMPUTE_MS WAIT_MS [PLOT.svg]
// It fails if the pool's own advice reaches less than 90% of the best. The bare
// formula has no margin, so its share is reported but not required.

#include "workload.h"

#include <pooltidy/runtime.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <functional>
#include <map>
#include <sstream>
#include <string>
#include <thread>

namespace {

using seconds = std::chrono::duration<double>;
using milliseconds = std::chrono::duration<double, std::milli>;

constexpr double required_share = 0.9;

struct workload {
  milliseconds compute_time, wait_time;
  computation compute{compute_time};

  milliseconds response() const { return compute_time + wait_time; }
};

/// Tasks a second, by number of threads.
using sweep = std::map<std::size_t, double>;

/// Keeps the pool saturated, and counts the tasks that end in a fixed window
/// after it has warmed up.
double throughput(pooltidy::thread_pool &pool, const workload &work) {
  std::atomic<long> ended = 0;
  std::function<void()> request = [&] {
    work.compute();
    std::this_thread::sleep_for(work.wait_time);
    ++ended;
    if (!pool.stopping())
      pool.post(request);
  };
  for (std::size_t i = 0; i < 2 * pool.size(); ++i)
    pool.post(request);
  std::this_thread::sleep_for(10 * work.response());
  const auto start = std::chrono::steady_clock::now();
  const long before = ended;
  std::this_thread::sleep_for(40 * work.response());
  const auto tasks = static_cast<double>(ended - before);
  const seconds elapsed = std::chrono::steady_clock::now() - start;
  pool.shutdown();
  return tasks / elapsed.count();
}

/// What a pool of the wrong size recommends after measuring itself.
std::size_t advice_from(std::size_t threads, const workload &work) {
  pooltidy::thread_pool pool(threads, {.measure = true});
  throughput(pool, work);
  return pool.measured().recommended_threads().value();
}

/// Takes the median of three passes over all the sizes.
void run(sweep &sizes, const workload &work) {
  std::map<std::size_t, std::array<double, 3>> samples;
  for (std::size_t pass = 0; pass < 3; ++pass)
    for (const auto &size : sizes) {
      pooltidy::thread_pool pool(size.first);
      samples[size.first][pass] = throughput(pool, work);
    }
  for (auto &[threads, passes] : samples) {
    std::ranges::sort(passes);
    sizes[threads] = passes[1];
  }
}

struct advice {
  std::string source;
  std::size_t threads;
};

std::string plot(const workload &work, const sweep &results, double best,
                 const advice &formula, const advice &measured) {
  const auto widest = static_cast<double>(results.rbegin()->first);
  const auto x = [&](std::size_t threads) {
    return 60 + static_cast<int>(550 * static_cast<double>(threads) / widest);
  };
  const auto y = [&](double rate) {
    return 250 - static_cast<int>(210 * rate / best);
  };
  std::ostringstream svg;
  const auto text = [&](int at_x, int at_y, const char *anchor, auto... parts) {
    svg << "<text x='" << at_x << "' y='" << at_y << "' text-anchor='" << anchor
        << "'>";
    (svg << ... << parts) << "</text>\n";
  };
  const auto line = [&](int x1, int y1, int x2, int y2, const char *style) {
    svg << "<path d='M" << x1 << ' ' << y1 << 'L' << x2 << ' ' << y2 << "' "
        << style << "/>\n";
  };
  svg << "<svg xmlns='http://www.w3.org/2000/svg' width='640' height='300' "
         "font-family='sans-serif' font-size='13'>\n"
         "<rect width='640' height='300' fill='white'/>\n";
  text(60, 22, "start", "Tasks a second, each computing ",
       work.compute_time.count(), " ms and waiting ", work.wait_time.count(),
       " ms");
  text(335, 290, "middle", "threads");
  line(x(0), y(0), 610, y(0), "stroke='#555'");
  for (const double share : {0.0, 0.5, required_share, 1.0}) {
    line(x(0), y(share * best), 610, y(share * best), "stroke='#ccc'");
    text(x(0) - 8, y(share * best) + 4, "end", std::lround(share * best));
  }
  text(610, y(required_share * best) + 16, "end", 100 * required_share,
       "% of the best");
  const std::size_t tick =
      std::max<std::size_t>(results.rbegin()->first / 8, 1);
  for (std::size_t threads = 0; x(threads) <= 610; threads += tick)
    text(x(threads), 268, "middle", threads);
  int label_y = 170;
  for (const advice &each : {formula, measured}) {
    line(x(each.threads), y(0), x(each.threads), y(results.at(each.threads)),
         "stroke='#c2410c' stroke-dasharray='4 3'");
    text(x(std::max(formula.threads, measured.threads)) + 10, label_y += 20,
         "start", each.source, ": ", each.threads, " threads, ",
         std::lround(100 * results.at(each.threads) / best), "%");
  }
  std::pair last{x(0), y(0)};
  for (const auto &[threads, rate] : results) {
    line(last.first, last.second, x(threads), y(rate),
         "stroke='#1d4ed8' stroke-width='2'");
    last = {x(threads), y(rate)};
    svg << "<circle cx='" << last.first << "' cy='" << last.second
        << "' r='3.5' fill='#1d4ed8'/>\n";
  }
  svg << "</svg>\n";
  return svg.str();
}

} // namespace

int main(int argc, char **argv) {
  const milliseconds compute(argc > 2 ? std::strtod(argv[1], nullptr) : 0);
  const milliseconds wait(argc > 2 ? std::strtod(argv[2], nullptr) : 0);
  const std::size_t cores = std::thread::hardware_concurrency();
  const auto optimum =
      pooltidy::threads_for_mixed_work(cores, compute.count(), wait.count());
  if (!optimum || wait <= wait.zero() || argc > 4) {
    std::fputs("usage: thread-sweep COMPUTE_MS WAIT_MS [PLOT.svg]\n", stderr);
    return 2;
  }
  const workload work{compute, wait};
  const advice formula{"formula", pooltidy::whole_threads(*optimum).value()};
  const advice from_few{"measured", advice_from(cores, work)};
  const advice from_many{"measured when too large",
                         advice_from(4 * formula.threads, work)};

  sweep results{{from_few.threads, 0}, {from_many.threads, 0}};
  for (const double scale : {0.2, 0.4, 0.6, 0.8, 1.0, 1.2, 1.6, 2.0, 3.0, 4.0})
    results[*pooltidy::whole_threads(scale * *optimum)];
  run(results, work);

  double best = 0;
  for (const auto &[threads, rate] : results) {
    std::printf("%4zu threads %7.0f tasks/s\n", threads, rate);
    best = std::max(best, rate);
  }
  for (const auto &[source, threads] : {formula, from_few, from_many})
    std::printf("%s: %zu threads, %.1f%% of the best\n", source.c_str(),
                threads, 100 * results[threads] / best);
  if (argc > 3 &&
      !(std::ofstream(argv[3])
        << plot(work, results, best, formula, from_few) << std::flush)) {
    std::fprintf(stderr, "cannot write %s\n", argv[3]);
    return 2;
  }
  const double worst =
      std::min(results[from_few.threads], results[from_many.threads]);
  return worst >= required_share * best ? 0 : 1;
}
