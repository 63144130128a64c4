// Runs the benchmarks in random order, and prints the time for each task with
// pooltidy's speed against the best of the others. It takes Google Benchmark's
// options, such as --benchmark_filter=lease.
//
// Wall time is what matters, but means little on a busy host. The fastest batch
// and the processor time suffer less there.

#include <benchmark/benchmark.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <map>
#include <string>
#include <vector>

namespace {

class comparison final : public benchmark::BenchmarkReporter {
public:
  bool ReportContext(const Context &) override { return true; }

  void ReportRuns(const std::vector<Run> &runs) override {
    for (const Run &run : runs) {
      if (run.run_type != Run::RT_Iteration)
        continue;
      const std::string &name = run.run_name.function_name;
      const std::size_t slash = name.find('/');
      if (run.counters.empty()) {
        std::fprintf(stderr, "%s gave a wrong answer\n", name.c_str());
        failed = true;
      }
      for (const auto &[measure, seconds] : run.counters)
        measures_[measure][name.substr(0, slash)][name.substr(slash + 1)]
            .push_back(seconds * 1e9);
    }
  }

  void Finalize() override {
    for (auto &[measure, shapes] : measures_) {
      const bool least = measure == "fastest";
      std::printf("\n%s, in nanoseconds (the %s of the repetitions)\n",
                  measure.c_str(), least ? "least" : "median");
      for (auto &[shape, libraries] : shapes)
        print_row(shape, libraries, least);
    }
  }

  bool failed = false;

private:
  using row = std::map<std::string, std::vector<double>>;

  static void print_row(const std::string &shape, row &libraries, bool least) {
    double ours = NAN, best = NAN;
    std::printf("%-25s", shape.c_str());
    for (auto &[library, times] : libraries) {
      std::ranges::sort(times);
      const double time = times[least ? 0 : times.size() / 2];
      std::printf(" %s %.*f,", library.c_str(), time < 10 ? 2 : 0, time);
      if (library == "pooltidy")
        ours = time;
      else
        best = std::fmin(best, time);
    }
    std::printf(" ratio %.2f\n", best / ours);
  }

  std::map<std::string, std::map<std::string, row>> measures_;
};

} // namespace

int main(int argc, char **argv) {
  std::string defaults[] = {"--benchmark_min_time=0.08",
                            "--benchmark_repetitions=5",
                            "--benchmark_enable_random_interleaving=true"};
  std::vector<char *> arguments(argv, argv + argc);
  for (std::string &each : defaults)
    arguments.insert(arguments.begin() + 1, each.data());
  argc = static_cast<int>(arguments.size());
  benchmark::Initialize(&argc, arguments.data());
  if (benchmark::ReportUnrecognizedArguments(argc, arguments.data()))
    return 2;
  comparison table;
  benchmark::RunSpecifiedBenchmarks(&table);
  return table.failed;
}
