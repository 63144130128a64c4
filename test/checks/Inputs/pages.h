// What the examples in docs/checks and docs/annotations.md take for granted.
#pragma once

#include "connections.h"
#include "pool.h"
#include <atomic>
#include <barrier>
#include <boost/asio/co_spawn.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <cstdio>
#include <latch>
#include <pooltidy/annotations.h>

namespace asio = boost::asio;

inline int read_number() { return std::getchar(); }
inline void wait_for_shutdown() { std::getchar(); }
inline void answer_request() { std::puts("answer"); }
inline void compute() { std::puts("compute"); }
inline void render_footer() { std::puts("footer"); }
inline void render_header() { std::puts("header"); }
inline void report_timeout() { std::puts("timeout"); }
inline void show_account(int user) { std::printf("%d\n", user); }

inline void poll_for_changes() {
  std::puts("poll");
  std::this_thread::sleep_for(std::chrono::seconds(1));
}
