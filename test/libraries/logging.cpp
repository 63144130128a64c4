// A log line reads the diagnostic contexts of spdlog and log4cxx unasked.
// RUN: %check_pooltidy %s --check-prefixes=LEAK -- -I%S/Inputs -DLEAKS
// RUN: %check_pooltidy %s -- -I%S/Inputs

#include <log4cxx/logger.h>
#include <log4cxx/mdc.h>
#include <log4cxx/ndc.h>
#include <spdlog.h>
#include <thread_pool/thread_pool.h>

using log4cxx::MDC;
using log4cxx::NDC;

#ifdef LEAKS
void spdlogKeyIsLeft() {
  dp::thread_pool pool(2);
  pool.enqueue_detach([] {
    spdlog::mdc::put("user", "ada");
    // LEAK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'mdc{{.*}} [pool-thread-local-leak]
  });
  pool.enqueue_detach([] { spdlog::info("tick"); });
}

void log4cxxKeyIsLeft(log4cxx::LoggerPtr log) {
  dp::thread_pool pool(2);
  pool.enqueue_detach([] {
    MDC::put("user", "ada");
    // LEAK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'MDC{{.*}} [pool-thread-local-leak]
  });
  pool.enqueue_detach([&] { LOG4CXX_INFO(log, "tick"); });
}

void pushIsNotPopped(log4cxx::LoggerPtr log) {
  dp::thread_pool pool(2);
  for (int i = 0; i < 8; ++i)
    pool.enqueue_detach([&] {
      NDC::push("request");
      // LEAK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'NDC{{.*}} [pool-thread-local-leak]
      LOG4CXX_INFO(log, "start");
    });
}
#else
void spdlogKeysAreRemoved() {
  dp::thread_pool pool(2);
  pool.enqueue_detach([] {
    spdlog::mdc::put("user", "ada");
    spdlog::info("start");
    spdlog::mdc::remove("user");
  });
  pool.enqueue_detach([] {
    spdlog::mdc::put("job", "sweep");
    spdlog::info("start");
    spdlog::mdc::clear();
  });
  pool.enqueue_detach([] { spdlog::info("tick"); });
}

void log4cxxGuards(log4cxx::LoggerPtr log) {
  dp::thread_pool pool(2);
  for (int i = 0; i < 8; ++i)
    pool.enqueue_detach([&] {
      MDC user("user", "ada");
      NDC request("request");
      LOG4CXX_INFO(log, "start");
    });
  pool.enqueue_detach([&] { LOG4CXX_INFO(log, "tick"); });
}

void keyStaysWithTheSubmitter(log4cxx::LoggerPtr log) {
  dp::thread_pool pool(2);
  MDC order("order", "17");
  pool.enqueue_detach([&] { LOG4CXX_INFO(log, "ship"); });
  // CHECK: :[[@LINE-1]]:{{.*}} warning: {{.*}}'MDC{{.*}} [pool-thread-local-lost]
}
#endif
